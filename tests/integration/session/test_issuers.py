"""An issuer's own keys and quotas."""

import time

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from egocast import FullError, InputError
from egocast_server.auth.issuers import IssuerRegistry
from egocast_server.auth.tokens import TokenClaims, create_access_token, create_admin_token
from support.server import start_in_process_server

APP_SECRET = "the key of one app " * 2
KEY_FACTORIES = {
    "EdDSA": ed25519.Ed25519PrivateKey.generate,
    "ES256": lambda: ec.generate_private_key(ec.SECP256R1()),
    "RS256": lambda: rsa.generate_private_key(65537, 2048),
}


@pytest.fixture
def issuers_file(tmp_path):
    path = tmp_path / "issuers.toml"
    path.write_text(f'[app]\nsecrets = ["{APP_SECRET}"]\n[small]\nmax_clients = 2\nmax_headsets = 1\n')
    return path


@pytest.fixture
async def server(tmp_path, issuers_file):
    async with start_in_process_server(tmp_path, issuers_file=issuers_file) as handle:
        yield handle


async def get_token_status(server, token):
    return (await server.send_request("GET", "/v1/token", token)).status_code


async def test_issuer_key_signs_only_for_its_issuer(server):
    statuses = {
        (issuer, key_name): await get_token_status(
            server, create_access_token(TokenClaims("a", "b", issuer=issuer), key)
        )
        for issuer in ("app", "other")
        for key_name, key in {"app": APP_SECRET, "server": server.secret}.items()
    }
    assert statuses == {("app", "app"): 200, ("app", "server"): 401, ("other", "app"): 401, ("other", "server"): 200}
    response = await server.send_request("GET", "/v1/admin/status", create_admin_token("admin", APP_SECRET))
    assert response.status_code == 401


@pytest.mark.parametrize("algorithm", KEY_FACTORIES)
async def test_added_public_key_verifies_without_restart(server, issuers_file, algorithm):
    private_key = KEY_FACTORIES[algorithm]()
    pem = private_key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo).decode()
    claims = {"iss": "app", "sub": "ann", "room": "lobby", "roles": ["viewer"], "exp": time.time() + 60}
    token = jwt.encode(claims, jwt.Key.load(private_key, algorithm))
    assert await get_token_status(server, token) == 401
    issuers_file.write_text(f'[app]\nsecrets = ["{APP_SECRET}"]\npublic_keys = ["""\n{pem}"""]\n')
    assert await get_token_status(server, token) == 200
    assert await get_token_status(server, jwt.encode(claims, jwt.Key.from_secret(pem))) == 401


async def test_quota_limits_only_its_issuer(server):
    await server.connect_headset("first", issuer="small")
    with pytest.raises(FullError, match="quota of 1 headsets"):
        await server.connect_headset("second", issuer="small", room="other")
    await server.connect_viewer(issuer="small")
    with pytest.raises(FullError, match="quota of 2 clients"):
        await server.connect_viewer("third", issuer="small")
    assert (await server.connect_headset("first", issuer="small")).connected
    assert (await server.connect_headset("second")).connected


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("", "it is empty"),
        ("[app", "unusable"),
        ('[app]\nsecrets = ["short"]', "32 characters"),
        ("[app]\nsecrets = []", "lists no key"),
        ('[app]\npublic_keys = ["app.pem"]', "must be PEM text"),
        ("[app]\nmax_client = 1", "max_client: Extra inputs"),
    ],
)
def test_invalid_file_fails_at_startup_and_is_ignored_later(issuers_file, text, expected_message):
    registry = IssuerRegistry(issuers_file)
    issuers_file.write_text(text)
    assert registry.get_config("app").verification_keys == [APP_SECRET]
    with pytest.raises(InputError, match=expected_message):
        IssuerRegistry(issuers_file)
