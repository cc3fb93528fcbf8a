"""The built-in domains of requests, as patterns. See `request` for how a pattern reads."""

HIGH = {
    "auth": (
        "auth/authn/authz/authentication/authenticate/unauthenticated/authorization/authorisation/authorize/authorise"
        "/unauthorized/unauthorised/oauth/oauth2/oidc/openid/saml/sso/ldap/jwt/login/logout/signin/password/passwd"
        "/passphrase/passkey/passwordless/webauthn/credential/creds/totp/otp/mfa/2fa/rbac/abac/acl/iam/permission"
        "/privilege/impersonate/impersonation/superuser/sudo/keychain/keystore/bcrypt/argon/argon2/argon2id/scrypt"
        "/pbkdf2/auth0/okta/keycloak/cognito/jsonwebtoken/lockout/captcha/session | log/sign in/out/on $"
        " | logged/signed/sign/signing in/out | log/sign in/out/up with/as/to/using/via"
        " | each other ~ data/draft/file/document/order/message | second/two/multi factor | magic link"
        " | take away ~ access | lose/keep/remove ~ access to | admin/root account"
        " | moderator/member/guest/viewer/editor ~ not be able | ban/suspend ~ user/account/admin"
        " | other company/org/organisation/organization/team/workspace ~ row/data/record"
        " | scope ~ by org/tenant/user/owner/account | without logging/signing | got into ~ account"
        " | ownership/entitlement | device/session fingerprint"
        " | access/refresh/bearer/api/reset/expired/personal/bot/deploy/id/invite/github/npm/slack/service"
        "/verification token | token ~ expire/expiry/revoke/revocation/rotate/rotation/leak/lifetime"
        " | rotate/revoke/leak/hardcode/hardcoded ~ token/key"
        " | api/access/secret/private/signing/ssh/encryption/kms/gpg/deploy/master/aws/license key | apikey"
        " | access control/check/policy | read/write/admin/root/ssh/public access"
        " | admin/owner/editor/viewer/user/iam role/right | role based/check | service account | is/are an? admin"
        " | only admin/owner/staff | admin only | non admin | ownership check"
        " | viewer/guest/anonymous ~ admin/edit/delete | another/other/else/different tenant"
        " | else ~ document/account/data/order/file | cross/between tenant | tenant isolation"
        " | another/other user/customer ~ data/account/order/file/document/record/message | log/sign * out"
        " | role change | other people/user/customer ~ data/order/account/file/message/document/record/detail"
        " | anyone/anybody ~ can hit/access/call/see/read/open/download/edit/delete"
        " | admin right/access/panel/route/endpoint/api | lock ~ account | failed attempt"
        " | only ~ owner/admin/staff/member/manager/moderator ~ can/able/allowed/may/should"
        " | who can/may see/access/edit/view/delete | invite/reset/share/signed link ~ expire/expiry/guess"
        " | revoke/grant/restrict/deny ~ access | account takeover/recovery | remember me | httponly/samesite"
        " | email verification"
    ),
    "security": (
        "security/secure/insecure/vulnerability/vulnerable/vuln/cve/exploit/exploitable/xss/csrf/xsrf/ssrf/xxe/rce"
        "/idor/sqli/redos/csp/hsts/cors/tls/ssl/mtls/hmac/encrypt/encryption/unencrypted/decrypt/decryption"
        "/cryptography/cryptographic/crypto/cipher/aes/rsa/kms/secret/pentest/owasp/attacker/malicious/malware"
        "/phishing/firewall/waf/sanitise/sanitize/unsanitised/unsanitized/untrusted/certificate/cert/clickjacking"
        "/spoof/ddos/bounty/hacked/breach/compromised/vault/plaintext"
        " | sql/command/shell/code/prompt/header/template/html injection | path/directory traversal | open redirect"
        " | cross site | brute force | buffer overflow | penetration test | threat model"
        " | injection bug/flaw/attack/risk"
        " | innerhtml/dangerouslysetinnerhtml/unescaped/deserialization/hijack/exfiltrate/tamper/infosec | inner html"
        " | internal/private ip/ips | commit/committing ~ env | arbitrary file/code/command | zip bomb/slip"
        " | csrf/auth bypass | attack surface/vector | supply chain | sandbox escape | denial of service"
        " | webhook/request/verify/check/validate/payload ~ signature | signature check/verification/validation"
        " | signed url/cookie | concatenate/interpolate/unescaped ~ sql/shell/html"
        " | parameterize/parameterise ~ query/sql | constant time | escape ~ html/sql/shell"
        " | user input ~ sql/shell/html/eval | prototype pollution | connection string | csprng/prng/entropy/nonce"
        " | reset/recovery/backup/verification code | hash/salt ~ email/password/pin/token"
        " | backdoor/ransomware/trojan | sign ~ url/cookie/request/payload | upload ~ any file type"
        " | exposed/open/reachable ~ internet/public | timing attack | security header"
        " | remove/disable/skip/bypass/relax/loosen/weaken/drop ~ validation/verification"
        " | turn off ~ validation/verification | bucket ~ public/publicly | bucket/network policy | security group"
        " | publicly accessible/readable/exposed | open ~ to the internet | as root"
    ),
    "payments": (
        "payment/pay/payout/payroll/paywall/billing/billed/bill/invoice/refund/chargeback/charged/overcharge"
        "/overcharged/stripe/paypal/braintree/adyen/klarna/plaid/checkout/proration/prorate/vat/tax/wallet/ledger"
        "/money/pci/iban/sepa/ach/cvv/dunning/salary/wage/commission/royalty/gratuity/accounting/bitcoin/forex/trading"
        "/coupon/discount/cent/payable/receivable/merchant/donation/escrow/settlement/reconciliation/bank/banking"
        "/fintech/purchase/loan/withdrawal/kyc | credit/debit/gift/saved card | card number/detail/data/holder"
        " | charge ~ twice/card/customer/user/fee | double/duplicate charge"
        " | subscription ~ renew/renewal/cancel/upgrade/downgrade/price/fee/plan | cancel/renew/paid ~ subscription"
        " | account/customer/credit balance | order/cart/basket total | discount/promo code | wire/fund transfer"
        " | interest rate/calculation | late/transaction/processing/platform fee | charge ~ fee | last four/4 digit"
        " | store credit | currency conversion"
    ),
    "privacy": (
        "pii/gdpr/ccpa/privacy/ssn/passport/anonymise/anonymize/anonymisation/anonymization/pseudonymise/pseudonymize"
        "/consent/biometric/dob/dsar/redact/coppa/ferpa/confidential"
        " | personal/sensitive/private data/information/info/detail/message | personally identifiable | date of birth"
        " | birth date | home address | social security | national id/insurance | data retention/protection/subject"
        " | retention policy | be forgotten | @people/log/store/keep/collect/retain ~ email/phone/ip address/number"
        " | @people data/location/address/email | my data | hold on/about the? @people"
        " | email/phone/ip/address/name ~ in/into/to/from the/our? log/analytics/sentry"
        " | log/logging/leak/scrub/mask ~ email/phone | location history/tracking"
        " | store/hold/collect/know/keep about/on them/him/her/@people | data ~ about our? @people | ad network"
        " | opt out | @people ~ to the/a/an? analytics/vendor/third/advertiser | fingerprinting/doxxing/surveillance"
        " | face/voice recognition/print | parental control | driver licence/license"
        " | unsubscribe/deleted ~ marketing email | browsing/search history | gps trace/history/track"
        " | exif/gps location/coordinate | phone number ~ log/hide/mask/strip/expose | tracking pixel/cookie"
        " | cookie banner | right to erasure"
    ),
    "health": (
        "hipaa/phi/ehr/emr/fhir/hl7/patient/medical/clinical/clinic/prescription/medication/dosage/dose/baa/insulin"
        "/copay/insurer/hospital/vaccination/vaccine/allergy/therapist/pharmacy/doctor/physician"
        " | health record/data/information/insurance | lab result | blood pressure/sugar/type/test/glucose"
        " | mental health | heart rate | therapy note | diagnosis code"
    ),
    "schema": (
        "migration/alembic/flyway/liquibase/backfill/ddl | database/db/table/sql/postgres/prisma schema"
        " | schema change | alter table | primary/foreign key | not null"
        " | column ~ to decimal/uuid/bigint/text/jsonb/timestamptz | database/db/table ~ new column"
        " | unique/check constraint | column/index ~ to/on/in/from the? *? *? table"
        " | add/rename/change/alter/split/widen ~ column ~ table/database/db"
        " | migrate ~ database/db/data/postgres/mysql/record/row | add/create/drop a/an/the *? index on/to"
        " | int/integer/varchar/text to uuid/bigint/jsonb/text"
        " | change/alter/redesign/design/normalise/normalize the/a/our *? schema | shard/reshard ~ database/db/table"
        " | nullable"
    ),
    "data-loss": (
        "irreversible/irreversibly/unrecoverable/destructive/permanently/backup/wipe/purge/failover/cutover"
        " | data loss/corruption | lose/losing/lost/corrupt ~ data/record/row/write/work | disaster recovery"
        " | @destroy *? *? *? @store | @destroy/restore ~ prod/production"
        " | @store/file ~ deleted/deletion/vanish/disappear/overwritten/corrupted/lost/wiped | rm rf/r/fr | force push"
        " | @destroy ~ s3 | offsite/nightly/database dump/copy | restore test/drill/script/procedure"
        " | delete/cleanup script/job/task/cron | overwrite/replace the live | no undo | point of no return"
        " | rewrite ~ git history | terraform destroy | hard delete | prod/production database/db/data/postgres/mysql"
        " | auto/automatically delete/purge | delete/remove ~ after/older NUMBER/than ~ day/week/month/year"
        " | merge ~ duplicate *? record/account | not be undone/recovered/reversed | for good $"
        " | restore ~ snapshot/dump | point in time"
    ),
    """contracts""": (
        "third party ~ contract | partner/external/vendor api? contract | breaking change ~ public/partner/external"
    ),
}
# Everyday senses of the words above.
INNOCENT = (
    "git/sparse/actions/branch checkout | checkout the? *? branch/wrapper/commit/action/v3/v4"
    " | secret level/santa/door/room/ending/sauce | migration guide/note/doc | migration path/plan from/to/off"
    " | bird/animal migration | pay attention/off | bill of material | be patient | cloud/aws/ci/hosting bill"
    " | tool/flutter/brew doctor | sticky session | are/is/gets truncated | greek ~ phi | money quote"
    " | question/memory/sound/word bank"
    " | angular/angularjs/react/vue/typescript/framework/python/webpack/vite/jest/css/tailwind/ui/esm/swiftui"
    "/compose migration"
    " | tmux/terminal/debug/debugging/game/gaming/study/workout/training/pairing/conference/recording/jam/practice"
    "/focus/repl/pomodoro/editing/chat/requests/http/spark/shell/meditation/listening/planning/reading session"
    " | session length/duration/replay/timer | camera/microphone/notification/location/execute/executable permission"
    " | purge ~ css/cache/cdn | wipe transition/animation/effect | drop zone/shadow/down | drag and? drop"
    " | zebra stripe | backup singer | permanently visible/open/pinned | obsidian vault"
    " | @destroy *? *? *? @store ~ ui/component/view/grid/css/chart/layout/page/readme/csv/dataframe/spreadsheet"
    "/report | @destroy *? *? test/mock/sample/fixture/dummy/blank/empty/header/duplicate @store"
    " | clear *? *? history/row/table | drop/remove the? first/last/top/bottom/trailing/extra row/column/record"
    " | column ~ table ~ ui/component/view/page/readme/screen | function/method/type signature | crypto price/ticker"
)
CONFIG = "env/yaml/yml/toml/ini/config/configuration/dotenv | version bump | bump ~ version | environment variable"

PROSE = (
    "@prose | release note | cheat sheet | a how to | api reference | help article/center/centre/page | style guide"
    " | write up | code of conduct | author/authors/license/licence file | copyright year/header/notice | ^ document"
)
NOT_PROSE = (
    "comment/doc/docs/blog/markdown/wiki/article/guide/manual/faq/tutorial/heading/sentence/paragraph/newsletter"
    "/changelog post? button/endpoint/api/route/component/widget/form/field/modal/model/table/parser/renderer/editor"
    "/generator/search/feature/system/thread/box/count/build/pipeline/server/app/service/engine/plugin/preview/screen"
    "/script/job/step/mode/testing/test/trigger/override/process/tokenizer/splitter/feed/card/list/view/title/id"
    "/notification/moderation/theme"
    " | described/documented/specified/explained/listed/shown/mentioned/outlined/reported in the/our? *? @prose"
    " | see/per PAGE | a/an manual * | to/for/on the/our/my blog $ | docs/documentation site/website"
    " | per/follow/following/see the/our @prose | according to the/our @prose"
    " | as described/documented/specified in the/our? @prose | @prose says/said/claims"
    " | design/architecture doc/document for | comment out/only | commented | left ~ comment"
    " | user/people/reader/visitor ~ comment"
    " | support/render/parse/nested/threaded/strip/export/import markdown/comment/md | guide me/us | ^ comment on"
    " | NAME/its docs/documentation ~ for/say | to its docs/documentation | handle/skip/ignore/keep/preserve comment"
    " | review/pr/reviewer comment | each/every/published article"
)
TRIVIA = (
    "@slip/@layout | tab to space | line ending | blank line | trailing newline/space"
    " | ^ run/format/apply ~ black/isort/fmt/formatter | clang format | spell check"
    " | ^ format the/these/this/all? code/file/codebase/repo $"
)
# With one of these, formatting is something that a program does.
FORMATTED_VALUES = (
    "date/number/currency/price/time/duration/output/string/input/add/implement/helper/function/parser/trim"
)
TYPO_IN_CODE = (
    "typo/misspelt/misspelled ~ variable/function/method/class/column/key/url/config/query/import/env/flag/name"
)
# Only with one of these is a sensitive word surely the topic of a page: "add a password to the wiki" has none.
WRITING = (
    "readme/changelog/docstring/documentation/docs/doc/PAGE/@slip/write/draft/document/explain/describe/mention/note"
    "/section/paragraph/sentence/wording/page/post/entry/tutorial/glossary/guide/rewrite"
    " | a/the/code/header comment above/on/in/explaining/about/that"
)
CODE_VERBS = (
    "implement/build/refactor/parse/render/deploy/cache/migrate/integrate/wire/support/enable/allow/let/display"
    "/automate/rotate/revoke"
)
EDITS_TEXT = (
    "^ cut/trim/shorten/expand/reword/rephrase/polish/lead/mention/cover/include/explain/describe/swap/say/note/link"
    " | ^ add/put/write a/an/some *? line/note/section/example/link/mention/word/bit/warning"
    " | ^ * it/them/one/that/this/those/each/with/without"
)
REAL_SECRET = "real/live/actual/leaked/hardcoded/committed *? key/token/password/secret/credential"
