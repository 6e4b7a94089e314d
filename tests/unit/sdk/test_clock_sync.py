"""Tests of the clock offset estimate."""

import pytest

from egocast import ClockSync


def test_offset_comes_from_shortest_round_trip():
    clock_sync = ClockSync()
    for sent_s, uplink_s, downlink_s in [(0, 0.3, 0.01), (1, 0.01, 0.01), (2, 0.01, 0.2)]:
        clock_sync.add_sample(sent_s, sent_s + uplink_s + 100, sent_s + uplink_s + downlink_s)
    assert (clock_sync.offset_s, clock_sync.round_trip_s) == pytest.approx((100, 0.02))
