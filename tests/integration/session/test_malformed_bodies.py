"""A JSON body of any shape gets status 400 and a specific message, on every route that reads one."""

import pytest

from egocast import Rig

ROUTES = {
    "POST /v1/join": '{"offer": "", "rig": %s}',
    "PUT /v1/place": '{"identity": "wearer", "place": %s}',
    "PUT /v1/avatar/placeholder": '{"enabled": %s}',
    "PUT /v1/rig": '{"cameras": {"front": %s}}',
    "POST /v1/tracking": '{"head": %s}',
    "POST /v1/tickets/redeem": '{"ticket": %s}',
}


@pytest.mark.parametrize(
    ("value", "expected_message"),
    [
        ("[" * 40 + "]" * 40, "at most 32 levels"),
        ('{"a":' * 2000 + "1" + "}" * 2000, "at most 32 levels"),
        ("[" * 30_000 + "]" * 30_000, "at most 32 levels"),
        ("9" * 5000, "oversized integers"),
        ("[1,]", "line 1 column"),
        (f"[{10**400}, 0, 0, 0]", ""),
        ('[{"\\ud800": NaN}, "\\ud800", null, [1]]', ""),
    ],
    ids=["deep", "deep-objects", "very-deep", "long-integer", "syntax", "float-overflow", "mixed"],
)
async def test_malformed_value_gives_400(server, value, expected_message):
    await server.connect_headset("wearer", Rig())
    token = server.create_token("wearer", roles=("headset", "viewer", "host"))
    for route, template in ROUTES.items():
        response = await server.send_request(*route.split(), token, content=template % value)
        assert response.status_code == 400, (route, response.text)
        assert expected_message in response.json()["message"], route
