"""What a request is about: the built-in domains, and whether it touches nothing but prose."""

from aunx.routing.domains import Match
from aunx.routing.intent import verb_of
from aunx.routing.request import Request

_PEOPLE = (
    "user/customer/people/person/member/employee/client/patient/subscriber/visitor/student/applicant/someone/stranger"
)
_DESTROY = "delete/deletion/drop/remove/removal/purge/wipe/erase/truncate/destroy/prune/overwrite/nuke/clear/expire/empty/decommission"
_STORES = (
    "table/column/database/db/bucket/volume/backup/snapshot/account/record/row/tenant/data/workspace/disk/cluster"
    "/partition/collection/upload/history/archive"
)
HIGH = {
    "auth": (
        "auth/authn/authz/authentication/authenticate/unauthenticated/authorization/authorisation/authorize/authorise"
        "/unauthorized/unauthorised/oauth/oauth2/oidc/openid/saml/sso/ldap/jwt/login/logout/signin/password/passwd/passphrase"
        "/passkey/passwordless/webauthn/credential/creds/totp/otp/mfa/2fa/rbac/abac/acl/iam/permission/privilege/impersonate"
        "/impersonation/superuser/sudo/keychain/keystore/bcrypt/argon/argon2/argon2id/scrypt/pbkdf2/auth0/okta/keycloak/cognito"
        "/jsonwebtoken/lockout/captcha/session"
        "|log/sign in/out/on $|logged/signed/sign/signing in/out|log/sign in/out/up with/as/to/using/via|each other ~ data/draft/file/document/order/message|second/two/multi factor|magic link"
        "|access/refresh/bearer/api/reset/expired/personal/bot/deploy/id/invite/github/npm/slack/service/verification token"
        "|token ~ expire/expiry/revoke/revocation/rotate/rotation/leak/lifetime|rotate/revoke/leak/hardcode/hardcoded ~ token/key"
        "|api/access/secret/private/signing/ssh/encryption/kms/gpg/deploy/master/aws/license key|apikey|access control/check/policy"
        "|read/write/admin/root/ssh/public access|admin/owner/editor/viewer/user/iam role/right|role based/check|service account"
        "|is/are an? admin|only admin/owner/staff|admin only|non admin|ownership check|viewer/guest/anonymous ~ admin/edit/delete"
        "|another/other/else/different tenant|else ~ document/account/data/order/file|cross/between tenant|tenant isolation"
        "|another/other user/customer ~ data/account/order/file/document/record/message|lock ~ account|failed attempt|only ~ owner/admin/staff/member/manager/moderator ~ can/able/allowed/may/should|who can/may see/access/edit/view/delete|invite/reset/share/signed link ~ expire/expiry/guess|revoke/grant/restrict/deny ~ access|account takeover/recovery|remember me|httponly/samesite|email verification"
    ),
    "security": (
        "security/secure/insecure/vulnerability/vulnerable/vuln/cve/exploit/exploitable/xss/csrf/xsrf/ssrf/xxe/rce/idor/sqli"
        "/redos/csp/hsts/cors/tls/ssl/mtls/hmac/encrypt/encryption/unencrypted/decrypt/decryption/cryptography/cryptographic"
        "/crypto/cipher/aes/rsa/kms/secret/pentest/owasp/attacker/malicious/malware/phishing/firewall/waf/sanitise/sanitize"
        "/unsanitised/unsanitized/untrusted/certificate/cert/clickjacking/spoof/ddos/bounty/hacked/breach/compromised/vault/plaintext"
        "|sql/command/shell/code/prompt/header/template/html injection|path/directory traversal|open redirect|cross site"
        "|brute force|buffer overflow|penetration test|threat model|supply chain|sandbox escape|denial of service"
        "|webhook/request/verify/check/validate/payload ~ signature|signature check/verification/validation|signed url/cookie"
        "|concatenate/interpolate/unescaped ~ sql/shell/html|parameterize/parameterise ~ query/sql|constant time|escape ~ html/sql/shell|user input ~ sql/shell/html/eval|prototype pollution|timing attack|security header"
        "|remove/disable/skip/bypass/relax/loosen/weaken/drop ~ validation/verification|turn off ~ validation/verification"
        "|bucket ~ public/publicly|publicly accessible/readable/exposed|open ~ to the internet|as root"
    ),
    "payments": (
        "payment/pay/payout/payroll/paywall/billing/billed/bill/invoice/refund/chargeback/charged/overcharge/overcharged/stripe"
        "/paypal/braintree/adyen/klarna/plaid/checkout/proration/prorate/vat/tax/wallet/ledger/money/pci/iban/sepa/ach/cvv/dunning"
        "/salary/coupon/discount/cent/payable/receivable/merchant/donation/escrow/settlement/reconciliation/bank/banking/fintech/purchase/loan/withdrawal/kyc"
        "|credit/debit/gift/saved card|card number/detail/data/holder|charge ~ twice/card/customer/user/fee|double/duplicate charge"
        "|subscription ~ renew/renewal/cancel/upgrade/downgrade/price/fee/plan|cancel/renew/paid ~ subscription"
        "|account/customer/credit balance|order/cart/basket total|discount/promo code|wire/fund transfer|interest rate/calculation"
        "|late/transaction/processing/platform fee|charge ~ fee|last four/4 digit|store credit|currency conversion"
    ),
    "privacy": (
        "pii/gdpr/ccpa/privacy/ssn/passport/anonymise/anonymize/anonymisation/anonymization/pseudonymise/pseudonymize/consent"
        "/biometric/dob/dsar/redact/coppa/ferpa/confidential"
        "|personal/sensitive/private data/information/info/detail/message|personally identifiable|date of birth|birth date"
        "|home address|social security|national id/insurance|data retention/protection/subject|retention policy|be forgotten"
        f"|{_PEOPLE}/log/store/keep/collect/retain ~ email/phone/ip address/number|{_PEOPLE} data/location/address/email|my data|hold on/about the? {_PEOPLE}"
        "|email/phone/ip/address/name ~ in/into/to/from the/our? log/analytics/sentry|log/logging/leak/scrub/mask ~ email/phone"
        "|location history/tracking|phone number ~ log/hide/mask/strip/expose|tracking pixel/cookie|cookie banner|right to erasure"
    ),
    "health": (
        "hipaa/phi/ehr/emr/fhir/hl7/patient/medical/clinical/clinic/prescription/medication/dosage/dose/baa/insulin/hospital"
        "|health record/data/information/insurance|lab result|diagnosis code"
    ),
    "schema": (
        "migration/alembic/flyway/liquibase/backfill/ddl|database/db/table/sql/postgres/prisma schema|schema change|alter table"
        "|primary/foreign key|not null|unique/check constraint|column/index ~ to/on/in/from the? *? *? table"
        "|add/rename/change/alter/split/widen ~ column ~ table/database/db|migrate ~ database/db/data/postgres/mysql/record/row"
        "|add/create/drop a/an/the *? index on/to|change/alter/redesign/design/normalise/normalize the/a/our *? schema|shard/reshard ~ database/db/table|nullable"
    ),
    "data-loss": (
        "irreversible/irreversibly/unrecoverable/destructive/permanently/backup/wipe/purge/failover"
        f"|data loss/corruption|lose/losing/lost/corrupt ~ data/record/row/write/work|disaster recovery|{_DESTROY} *? *? *? {_STORES}"
        f"|{_DESTROY}/restore ~ prod/production|{_STORES}/file ~ deleted/deletion/vanish/disappear/overwritten/corrupted/lost/wiped"
        "|rm rf/r/fr|force push|rewrite ~ git history|terraform destroy|hard delete|prod/production database/db/data/postgres/mysql"
        "|not be undone/recovered/reversed|for good $|restore ~ snapshot/dump|point in time"
    ),
    "contracts": "third party ~ contract|partner/external/vendor api? contract|breaking change ~ public/partner/external",
}
# Everyday senses of the words above.
_INNOCENT = (
    "git/sparse/actions/branch checkout|checkout the? *? branch/wrapper/commit/action/v3/v4|secret level/santa/door/room/ending/sauce"
    "|migration guide/note/doc|bird/animal migration|pay attention/off|bill of material|be patient|money quote|question/memory/sound/word bank"
    "|angular/angularjs/react/vue/typescript/framework/python/webpack/vite/jest/css/tailwind/ui/esm/swiftui/compose migration"
    "|tmux/terminal/debug/debugging/game/gaming/study/workout/training/pairing/conference/recording/jam/practice/focus/repl"
    "/pomodoro/editing/chat/requests/http/spark/shell/meditation/listening/planning/reading session|session length/duration/replay/timer"
    "|camera/microphone/notification/location/execute/executable permission|purge ~ css/cache/cdn|wipe transition/animation/effect"
    "|drop zone/shadow/down|drag and? drop|zebra stripe|backup singer|permanently visible/open/pinned|obsidian vault"
    f"|{_DESTROY} *? *? *? {_STORES} ~ ui/component/view/grid/css/chart/layout/page/readme/csv/dataframe/spreadsheet/report"
    f"|{_DESTROY} *? *? test/mock/sample/fixture/dummy/blank/empty/header/duplicate {_STORES}|clear *? *? history/row/table|drop/remove the? first/last/top/bottom/trailing/extra row/column/record"
    "|column ~ table ~ ui/component/view/page/readme/screen|function/method/type signature|crypto price/ticker"
)
_CONFIG = "env/yaml/yml/toml/ini/config/configuration/dotenv|version bump|bump ~ version|environment variable"

_PROSE = "@prose|release note|code of conduct|author/authors/license/licence file|copyright year/header/notice"
_PROSE_OF_A_PROGRAM = (
    "comment/doc/docs/blog/markdown/wiki/article/guide/manual/faq/tutorial/heading/sentence/paragraph/newsletter/changelog post?"
    " button/endpoint/api/route/component/widget/form/field/modal/model/table/parser/renderer/editor/generator/search/feature"
    "/system/thread/box/count/build/pipeline/server/app/service/engine/plugin/preview/screen/script/job/step/mode/testing/test"
    "/trigger/override/process/tokenizer/splitter/feed/card/list/view/title/id/notification/moderation/theme"
    "|described/documented/specified/explained/listed/shown/mentioned in the/our? *? @prose ~ implement/build"
    "|per/follow/following/see the/our @prose|according to the/our @prose|as described/documented/specified in the/our? @prose"
    "|@prose says/said/claims|design/architecture doc/document for|comment out/only|commented|left ~ comment|user/people/reader/visitor ~ comment|support/render/parse/nested/threaded/strip/export/import markdown/comment/md"
    "|guide me/us|review/pr/reviewer comment|each/every/published article"
)
_CODE_WORK = "implement/build/refactor/parse/render/deploy/cache/migrate/integrate/wire/support/enable/allow/let/display/automate"
_PRONOUN = "it/them/one/that/this/those/each/with/without"


def domains_of(request: Request, prose: set[int]) -> list[Match]:
    """`prose` holds the clauses that are about pages or comments: writing about passwords changes none."""
    innocent = {place for span in request.spans(_INNOCENT) for place in span}
    matches = []
    for domain, patterns in HIGH.items():
        for span in request.spans(patterns):
            if request.words[span.start].clause not in prose and not innocent.issuperset(span):
                matches.append(Match(domain, "high", f'"{request.quote(span)}"'))
                break
    if not prose and (config := request.find(_CONFIG)):
        matches.append(Match("config", "low", f'"{config}"', one_shot=True))
    return matches


def prose_clauses(request: Request, role: str | None) -> tuple[set[int], str | None]:
    """The clauses that are about prose, and the words that show it if the request is about nothing else."""
    if role is None:
        return set(), None
    if role == "research":
        # Here documentation is where the answer is, not what it is for.
        cue = request.find("style guide|@slip|writing/wording/prose/readme|technical writer")
        return set(), cue
    features = {place for span in request.spans(_PROSE_OF_A_PROGRAM) for place in span}
    pages = [
        span
        for span in request.spans(f"{_PROSE}|^ document")
        if span.start not in features and not request.has(span.start, "PART")
    ]
    trivia = list(
        request.spans(
            "@slip/@layout|tab to space|line ending|blank line|trailing newline/space|^ run/format ~ black/isort/fmt|^ format the? code"
        )
    )
    if role not in ("bulk", "review", "verify") and request.find(
        "date/number/currency/price/time/duration/output/string/input/add/implement/helper/function/parser/trim"
    ):
        trivia = [span for span in trivia if request.has(span.start, "typo/reword/rephrase")]
    if request.find(
        "typo/misspelt/misspelled ~ variable/function/method/class/column/key/url/config/query/import/env/flag/name"
    ):
        trivia = []
    if not pages and not trivia:
        return set(), None
    about_pages = {request.words[span.start].clause for span in pages}
    about_either = about_pages | {request.words[span.start].clause for span in trivia}
    # "Add a diagram and some text to the wiki": the place at the end of an order holds all its objects.
    about_either |= {
        request.words[span.start].clause for span in request.spans("^ add/write/put ~ and some/a/an ~ to/in the @prose")
    }
    others = {
        number
        for number, clause in enumerate(request.clauses)
        if _is_other_work(request, number, number in about_either, verb_of(request, clause))
    }
    if others:
        return about_pages - others, None
    # What is said around the order, such as the topic of a page, is about the page as well.
    return set(range(len(request.clauses))) if pages else set(), request.quote((pages or trivia)[0])


def _is_other_work(request: Request, number: int, about_prose: bool, verb: str | None) -> bool:
    clause = request.clauses[number]
    if request.has(clause.head, f"{_CODE_WORK}/rotate/revoke") and verb:
        return True
    if about_prose:
        return verb is not None and bool(
            request.find("real/live/actual/leaked/hardcoded/committed *? key/token/password/secret/credential")
        )
    if verb is None:
        # "Fix the README and the login check": the second object shares the verb.
        follows_order = number > 0 and verb_of(request, request.clauses[number - 1]) in ("build", "bulk")
        return (
            follows_order
            and request.has(clause.places.start, "and")
            and request.has(clause.head, "the")
            and bool(request.find("@thing/check/code/logic", clause.places))
        )
    edits_text = request.has(
        clause.head,
        "cut/trim/shorten/expand/reword/rephrase/polish/lead/mention/cover/include/explain/describe/swap/say/note/link",
    )
    return (
        verb in ("build", "bulk")
        and not edits_text
        and not request.has(clause.head + 1, _PRONOUN)
        and (clause.opens_sentence or request.has(clause.head + 1, "@det"))
    )
