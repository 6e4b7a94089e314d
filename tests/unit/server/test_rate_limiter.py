"""The sliding-window rate limiter."""

import pytest

from egocast import LimitError
from egocast_server.media.rate_limiter import RateLimiter


def test_rate_at_limit_is_permitted():
    limiter = RateLimiter(128, "events")
    assert all(limiter.try_acquire_permit(index / 128) for index in range(600))


def test_rate_over_limit_is_reduced_to_limit():
    limiter = RateLimiter(128, "events")
    assert sum(limiter.try_acquire_permit(index / 256) for index in range(4 * 256)) == 4 * 128


def test_longer_window_permits_longer_burst():
    limiter = RateLimiter(10, "events", window_s=3)
    assert sum(limiter.try_acquire_permit(0) for _ in range(100)) == 30


def test_acquire_permit_raises_error_that_states_limit():
    limiter = RateLimiter(1, "events")
    limiter.acquire_permit(0)
    with pytest.raises(LimitError, match="events are being dropped; the limit is 1 a second"):
        limiter.acquire_permit(0.9)
