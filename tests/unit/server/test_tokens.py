"""Creating and verifying tokens."""

import sys
import time

import jwt
import pytest

from egocast import TokenError
from egocast_cli.main import main
from egocast_server.auth.tokens import TokenClaims, create_access_token, verify_access_token
from support.processes import run_checked

SECRET = "s" * 64
CLAIMS = {"iss": "app", "sub": "a", "room": "r", "roles": ["viewer"], "exp": time.time() + 86400}


def encode_jwt(claims, secret, algorithm="HS256"):
    return jwt.encode(claims, jwt.Key.from_secret(secret, algorithm))


def test_token_carries_claims_for_six_hours():
    claims = TokenClaims("r/../*", "a\nb", "<b>Å</b>", ("viewer",), "app")
    token = create_access_token(claims, SECRET)
    assert verify_access_token(token, SECRET) == claims
    assert jwt.decode(token, jwt.Key.from_secret(SECRET, "HS256"))["exp"] - time.time() == pytest.approx(
        6 * 3600, abs=600
    )


@pytest.mark.parametrize(
    ("token", "expected_message"),
    [
        (encode_jwt({**CLAIMS, "exp": 1}, SECRET), "expired"),
        (encode_jwt(CLAIMS, "t" * 64), "not signed with this server's secret"),
        (jwt.encode(CLAIMS, None, "none"), "malformed"),
        (encode_jwt(CLAIMS, SECRET, "HS512"), "malformed"),
        (encode_jwt({key: value for key, value in CLAIMS.items() if key != "exp"}, SECRET), "exp"),
        (encode_jwt({**CLAIMS, "roles": "viewer"}, SECRET), "roles"),
        (encode_jwt({**CLAIMS, "room": 7}, SECRET), "room must be text"),
        (encode_jwt({**CLAIMS, "name": []}, SECRET), "name must be text"),
        (encode_jwt({**CLAIMS, "name": "\ud800"}, SECRET), "Unicode"),
        (encode_jwt({**CLAIMS, "sub": "a" * 129}, SECRET), "128"),
        ("nonsense", "malformed"),
    ],
    ids=lambda value: value[:24],
)
def test_invalid_token_error_names_cause(token, expected_message):
    with pytest.raises(TokenError, match=expected_message):
        verify_access_token(token, SECRET)


@pytest.mark.parametrize(("options", "expected_key"), [([], SECRET), (["--secret", "t" * 32], "t" * 32)])
def test_token_command_prefers_option_to_environment(monkeypatch, capsys, options, expected_key):
    monkeypatch.setenv("EGOCAST_SECRET", SECRET)
    assert main(["token", "--room", "r", "--identity", "a", "--role", "viewer", "--issuer", "app", *options]) == 0
    token = capsys.readouterr().out.strip()
    assert verify_access_token(token, expected_key) == TokenClaims("r", "a", "", ("viewer",), "app")


async def test_token_command_does_not_import_pydantic():
    script = "import sys; from egocast_cli.main import main; main(sys.argv[1:]); assert 'pydantic' not in sys.modules"
    await run_checked(sys.executable, "-c", script, "token", "--ops", "view", "--secret", SECRET)
