"""The words by which code gives away what it guards or handles. A pair such as `api_key` is two adjacent words."""

from aunx.routing.words import word_set

# Code that is named for one of these is high stakes, whatever the edit.
SENSITIVE = {
    "auth": word_set(
        """auth authn authz authenticate authentication authenticator unauthenticated authorize authorise
        authorization authorisation authorizer unauthorized login logout signin signup log_out sign_in password
        passwd passphrase credential creds oauth oidc openid saml sso ldap kerberos jwt jws jwe jwk totp mfa otp
        permission privilege rbac acl iam superuser impersonate is_admin is_staff has_perm has_role access_control
        api_key apikey access_token refresh_token bearer session_id session_token session_key session_cookie"""
    ),
    "security": word_set(
        """security secure insecure unsafe csrf xsrf xss ssrf xxe csp hsts sanitize sanitise sanitizer sanitization
        untrusted trusted sandbox crypto cryptography encrypt decrypt encryption cipher hmac nonce secret
        private_key signing_key verify_signature compare_digest allowlist denylist whitelist blacklist safelist
        blocklist safe_join mark_safe autoescape cors allowed_host allow_origin same_origin cve ghsa"""
    ),
    "payments": word_set(
        """payment payout payroll billing invoice refund chargeback stripe paypal braintree adyen credit_card
        card_number cvv iban charge_card charge_customer wallet"""
    ),
    "privacy": word_set("pii gdpr ccpa ssn social_security date_of_birth anonymize pseudonymize redact personal_data"),
    "health": word_set("hipaa ehr fhir patient medical prescription"),
    "data-loss": word_set(
        "hard_delete delete_all delete_account delete_user drop_all drop_database flushall flushdb wipe"
    ),
}
# These have everyday senses too, or name large modules. They are enough in a changed line, and a hint around one.
AMBIGUOUS = word_set(
    """secure trusted sandbox allowlist denylist whitelist blacklist safelist blocklist access_control
    cors autoescape nonce wipe"""
)
SENSITIVE_IMPORTS = {
    **dict.fromkeys(word_set("jwt jose authlib oauthlib passlib bcrypt argon2 pyotp ldap3"), "auth"),
    **dict.fromkeys(word_set("cryptography nacl Crypto itsdangerous"), "security"),
    **dict.fromkeys(word_set("stripe braintree paypalrestsdk Adyen plaid"), "payments"),
}
SCHEMA_FOLDERS = {"migrations", "migrate", "alembic"}

# Statements that are high stakes wherever they come or go. Each pattern is tried only if one of its words is there.
HAZARDS = {
    "schema": (
        word_set("table column index constraint schema database migrations op"),
        r"(?i)\b(?:(?:create|alter|drop) +(?:table|schema|database)|(?:add|drop|rename) +(?:column|constraint))\b"
        r"|\bop\.(?:add|alter|drop|create|rename)_|\bmigrations\.[A-Z]",
    ),
    "data-loss": (
        word_set("rmtree rm drop truncate delete force"),
        r"(?i)\brmtree\(|\brm +-\w*r|\bdrop[ _](?:table|column|database)|\btruncate +table|\bdelete +from\b"
        r"|\.(?:all\(\)|objects\..{0,200})\.?delete\(\)|\bpush\b.{0,40}--force",
    ),
    "security": (
        word_set(
            """eval exec shell system popen pickle marshal yaml verify cert hostname extractall html safe execute
            chmod target commonpath commonprefix relative realpath abspath resolve"""
        ),
        r"(?<![\w.])(?:eval|exec)\(|shell *= *True|\bos\.(?:system|popen)\(|\b(?:pickle|marshal)\.loads?\("
        r"|\byaml\.load\(|allow_pickle *= *True"
        r"|verify\w* *[=:] *False|CERT_NONE|check_hostname|\.extractall\(|[iI]nnerHTML|\| *safe\b|\bchmod\b.{0,80}777"
        r"|\bexecute\w*\( *(?:f[\"']|[\"'].{0,300}[\"'] *(?:[%+]|\.format))|pull_request_target"
        r"|\b(?:commonpath|commonprefix|is_relative_to)\(|\b(?:realpath|abspath|resolve)\(.{0,200}startswith",
    ),
}

# What an author writes beside a fix. One of the first kind is enough.
ATTACKS = word_set("cve ghsa cwe vulnerability vulnerable exploit attacker malicious redos smuggle xss csrf ssrf")
THREATS = word_set("spoof forgery untrusted unsafe security secure sanitize malicious vulnerability redos smuggle")
# With the threats that have everyday senses: a tree's traversal, a case-sensitive name.
PRECAUTIONS = word_set(
    """prevent protect protection against reject refuse disallow allowed exceed limit harden restrict attack injection
    traversal dos denial backtracking quadratic bomb arbitrary bypass sensitive leak overflow crafted unbounded"""
)

# Where outside input arrives, or is passed on.
PROTOCOL = word_set(
    """header cookie redirect origin referer referrer multipart upload chunk chunked content_length content_type
    transfer_encoding forwarded boundary"""
)
FILE_PATHS = word_set(
    "symlink islink realpath abspath normpath isabs basename commonpath commonprefix relative_to pardir resolve"
)
INTERPRETERS = word_set("subprocess shell popen shlex exec pickle deserialize entity decompress tarfile zipfile")
SURFACES = (PROTOCOL | FILE_PATHS | INTERPRETERS) | word_set(
    """url uri http html xml svg markup javascript sql filename ssl tls cert certificate token signature session static
    tar zip archive traceback host hostname netloc scheme proxy urlparse urlsplit urljoin domain ip ipaddress
    localhost"""
)
PARSERS = word_set("parse parser lexer decode decoder unquote quote escape handler middleware request rfc template")

# What code does to keep bad input out.
REFUSALS = word_set("safe safer safely disallow deny denied forbid forbidden refuse dangerous")
PERMITS = word_set("allow allowed reject restrict protect abort")
LIMITS = word_set("max maximum limit exceed too depth recursion overflow visited cycle cyclic")
ESCAPES = word_set("escape unescape quote unquote format_html urlencode")
CHECKS = word_set("validate validator validation valid invalid verify check illegal malformed bad strict fullmatch")
CHARACTERS = word_set("char character digit isdigit isascii ascii newline crlf cr")

UPKEEP = word_set("deprecated deprecation version_info compat typing unicode warn")
