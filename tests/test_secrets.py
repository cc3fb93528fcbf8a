import pytest
from hypothesis import given
from hypothesis import strategies as st

from aunx import secrets
from tests.support import fake_key

KEYS = [
    fake_key(prefix, length)
    for prefix, length in {
        "sk-ant-api03-": 90,
        "sk-proj-": 60,
        "ghp_": 36,
        "github_pat_": 82,
        "glpat-": 20,
        "AIza": 35,
        "xai-": 80,
        "xoxb-1": 40,
        "sk_live_": 24,
    }.items()
] + ["AKIA" + "QWERTYUIOPASDF23", "sk-or-v1-" + "0123456789abcdef" * 4]


@pytest.mark.parametrize("key", KEYS, ids=range(len(KEYS)))
@pytest.mark.parametrize("place", ["{}", "KEY = '{}'", "export K={}\r\n", '"a\\n{}"', "?q=a%20{}&b"])
def test_keys_are_found_and_masked(key, place):
    text = place.format(key)
    assert [text[start:end] for _, start, end in secrets.find(text)] == [key]
    assert secrets.mask(text) == place.format(secrets.MASK)


@pytest.mark.parametrize("footer", ["-----END RSA PRIVATE KEY-----\n", ""])
def test_a_private_key_is_masked_line_by_line(footer):
    lines = [fake_key("", 64), fake_key("", 63) + "+", "Zm9vYg=="]
    text = f"-----BEGIN RSA PRIVATE {'KEY'}-----\n" + "\n".join(lines) + "\n" + footer
    masked = secrets.mask(text)
    assert not any(line in masked for line in lines)
    assert masked.count("\n") == text.count("\n")


@pytest.mark.parametrize(
    "text",
    [
        *("postgres://app:{}@db/main", "redis://:{}@cache", '{{"api_key": "{}"}}', "DB_PASSWORD={}\n"),
        *('password = "{}"', 'API_KEY: str = "{}"', "SECRET_KEY = '{}$(x'", '{{"Authorization": "Bearer {}-abcd"}}'),
        *("db:\n  password: {}y\r\n", "[default]\naws_secret_access_key = {}/+\n"),
        *('environ.get("DB_PASSWORD", "{}")', "env('API_TOKEN', default='{}')", 'environ["API_TOKEN"] = "{}"'),
        *('SECRET = b"{}"', 'API_KEY = (\n    "{}"\n)', 'DB_PASS = "{}"', "postgres://app:a%40{}@db"),
        *('"user=app password={}y dbname=x"', '"AccountKey={}==;"', "token: {}y  # prod", "password: Z_{}!\n"),
    ],
)
def test_likely_credentials_are_masked_but_block_nothing(text):
    text = text.format("hunter2hunter2x")
    assert "hunter2" not in secrets.mask(text)
    assert not list(secrets.find(text))


def test_ordinary_code_is_left_alone():
    code = 'token = read_token(path)\nheaders = {"Authorization": f"Bearer {token}"}\nsha = "%s"\n' % ("ab12" * 10)
    code += 'secret = derive_sha256_secret\ntoken = "$DEPLOY_TOKEN_2"\n'
    code += 'fields = ("password", "address_line_1")\ntoken = OAUTH2_ACCESS_TOKEN\nsecret = Sha256_Hash(key)\n'
    code += "token = get_OAuth2Token\n"
    code += 'url = "postgres://%s:%(password)s@db"\nbypass = "some-value-1234"\n'
    assert secrets.mask(code) == code


@pytest.mark.parametrize("value", [fake_key("", 40), "correcthorsebatterystaple7"], ids=["random", "words"])
def test_a_known_value_is_masked_bare_and_in_part_but_a_word_is_not(value):
    known = secrets.Known(secrets.values_in(f'SECRET = "{value}"\nURL = "db://app:password@db"\n'))
    output = f"password {value[:12]}...{value[-13:]} + {value}"
    assert known.mask(output) == "password #...# + #".replace("#", secrets.MASK)


def test_output_loses_headers_parameters_and_our_own_variables(monkeypatch):
    monkeypatch.setenv("DEPLOY_TOKEN", "plain-words-only")
    output = 'Authorization: Basic dXNlcg== GET /?token=abc&x=1 {"secret": "s"} plain-words-only sk-short123'
    assert secrets.redact(output) == 'Authorization: Basic # GET /?token=#&x=1 {"secret": "#"} # #'.replace(
        "#", secrets.MASK
    )


@given(st.lists(st.one_of(st.sampled_from([*KEYS, "\n", "password='", "://a:b"]), st.text(max_size=5))).map(" ".join))
def test_masking_keeps_line_numbers_and_leaves_nothing_to_find(text):
    masked = secrets.mask(text)
    assert masked.count("\n") == text.count("\n")
    assert not list(secrets.find(masked))
