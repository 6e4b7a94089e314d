"""Single-use tickets, and the links that carry them."""

import asyncio

import pytest

from egocast_cli.main import main
from egocast_server.auth.tokens import TokenClaims, create_access_token, create_admin_token, verify_access_token
from egocast_server.cluster import tickets
from support.processes import find_free_port


async def create_ticket(server, token):
    response = await server.send_request("POST", "/v1/tickets", token)
    return response.raise_for_status().json()["ticket"]


async def redeem_ticket(server, ticket):
    return await server.send_request("POST", "/v1/tickets/redeem", json={"ticket": ticket})


@pytest.mark.parametrize("is_admin", [False, True])
async def test_ticket_yields_token_once(server, is_admin):
    token = create_admin_token("view", server.secret) if is_admin else server.create_token("viewer")
    ticket = await create_ticket(server, token)
    assert (await redeem_ticket(server, ticket)).json() == {"token": token}
    assert (await redeem_ticket(server, ticket)).status_code == 401


async def test_concurrent_redemptions_across_nodes_succeed_once(cluster):
    issuing_node = await cluster.start_node()
    other_node = await cluster.start_node()
    ticket = await create_ticket(issuing_node, issuing_node.create_token("viewer"))
    responses = await asyncio.gather(*(redeem_ticket(other_node, ticket) for _ in range(3)))
    assert sorted(response.status_code for response in responses) == [200, 401, 401]
    assert (await redeem_ticket(issuing_node, ticket)).status_code == 401


async def test_invalid_token_gets_no_ticket(server):
    claims = TokenClaims("lobby", "viewer")
    tokens = [
        None,
        "nonsense",
        create_access_token(claims, "f" * 64),
        create_access_token(claims, server.secret, -1),
        create_admin_token("admin", "f" * 64),
        create_admin_token("admin", server.secret, -1),
    ]
    statuses = [(await server.send_request("POST", "/v1/tickets", token)).status_code for token in tokens]
    assert statuses == [401] * len(tokens)


@pytest.mark.parametrize("ticket", ["", "*.>", "0" * 12 + "." + "0" * 48])
async def test_unknown_ticket_is_rejected(server, ticket):
    assert (await redeem_ticket(server, ticket)).status_code == 401


async def test_ticket_lifetime_is_limited_by_token(server):
    token = create_access_token(TokenClaims("lobby", "viewer"), server.secret, 600)
    response = await server.send_request("POST", "/v1/tickets", token)
    assert 500 < response.json()["expires_s"] <= 600


async def test_expired_ticket_is_rejected(server, monkeypatch):
    monkeypatch.setattr(tickets, "MAX_LIFETIME_S", 0)
    ticket = await create_ticket(server, server.create_token("viewer"))
    assert (await redeem_ticket(server, ticket)).status_code == 401


async def test_one_token_cannot_exhaust_ticket_limit(server, monkeypatch):
    monkeypatch.setattr(tickets, "MAX_TICKETS", 3)
    monkeypatch.setattr(tickets, "MAX_TICKETS_PER_TOKEN", 2)
    token = server.create_token("flooder")
    for _ in range(4):
        await create_ticket(server, token)
    ticket = await create_ticket(server, server.create_token("viewer"))
    assert (await redeem_ticket(server, ticket)).status_code == 200


async def test_token_command_prints_viewer_link(server, capsys):
    options = ["--room", "lobby", "--identity", "a", "--link", "--url", server.url, f"--secret={server.secret}"]
    assert await asyncio.to_thread(main, ["token", *options]) == 0
    page_url, ticket = capsys.readouterr().out.strip().split("#ticket=")
    assert page_url == f"{server.url}/"
    token = (await redeem_ticket(server, ticket)).json()["token"]
    assert verify_access_token(token, server.secret) == TokenClaims("lobby", "a")


async def test_token_command_prints_operations_link(server, capsys):
    options = ["--ops", "view", "--link", "--url", server.url, f"--secret={server.secret}"]
    assert await asyncio.to_thread(main, ["token", *options]) == 0
    assert capsys.readouterr().out.startswith(f"{server.url}/ops#ticket=")


def test_link_without_server_reports_url(capsys):
    url = f"http://127.0.0.1:{find_free_port()}"
    assert main(["token", "--ops", "view", "--link", "--url", url, "--secret", "s" * 64]) == 1
    assert f"running egocast server at --url {url}" in capsys.readouterr().err
