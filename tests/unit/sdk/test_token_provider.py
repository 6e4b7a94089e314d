"""Tests of the token callback."""

import asyncio

import pytest

from egocast import DisconnectedError, GrantError, TokenError
from egocast.client.token_provider import TokenProvider


async def test_concurrent_rejections_share_one_renewal():
    provider = TokenProvider(iter(["first", "second", "third"]).__next__)
    assert await provider.get_token() == "first"
    assert await asyncio.gather(*(provider.get_token("first") for _ in range(5))) == ["second"] * 5


@pytest.mark.parametrize(("error", "expected_type"), [(OSError(), DisconnectedError), (GrantError(), GrantError)])
async def test_callback_exception_is_retryable_unless_it_is_an_egocast_error(error, expected_type):
    async def raise_error():
        raise error

    with pytest.raises(expected_type):
        await TokenProvider(raise_error).get_token()


async def test_callback_result_that_is_not_a_string_is_rejected():
    with pytest.raises(TokenError, match="returned dict"):
        await TokenProvider(lambda: {"token": "a"}).get_token()
