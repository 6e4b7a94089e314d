"""Conversion of a sender's timestamps to the server's clock."""

import pytest

from egocast_server.media.clock_mapper import ClockMapper


def test_measured_offset_keeps_uplink_delay():
    clock_mapper = ClockMapper()
    clock_mapper.measured_offset_s = 100
    assert clock_mapper.convert_to_server_time(1.0, 101.08) == 101.0


@pytest.mark.parametrize("measured_offset_s", [None, -1e6])
def test_minimum_lag_is_used_without_matching_offset(measured_offset_s):
    clock_mapper = ClockMapper()
    clock_mapper.measured_offset_s = measured_offset_s
    delays_s = {0: 0.03, 1: 0.01, 2: 0.3}
    times_s = [
        clock_mapper.convert_to_server_time(sent_s, 100 + sent_s + delay_s) for sent_s, delay_s in delays_s.items()
    ]
    assert times_s == pytest.approx([100.03, 101.01, 102.01])


def test_outlier_timestamp_expires():
    clock_mapper = ClockMapper()
    clock_mapper.convert_to_server_time(1e6, 0)
    times_s = [clock_mapper.convert_to_server_time(index / 10, index / 10) for index in range(1, 60)]
    assert times_s[-1] == 5.9


def convert_stream(clock_mapper, timestamps_s, delay_s=0.02):
    """Return the error of each converted time, for frames captured at 30 fps from server time 100."""
    errors_s = []
    for index, timestamp_s in enumerate(timestamps_s):
        capture_time_s = 100 + index / 30
        clock_mapper.convert_to_server_time(capture_time_s, capture_time_s + delay_s, "tracking")
        time_s = clock_mapper.convert_to_server_time(timestamp_s, capture_time_s + delay_s, "video")
        errors_s.append(time_s - capture_time_s)
    return errors_s


@pytest.mark.parametrize("measured_offset_s", [None, 0])
@pytest.mark.parametrize(
    "get_timestamp_s",
    [
        pytest.param(lambda index: index / 30, id="from-zero"),
        pytest.param(lambda index: 97 + index / 30, id="3-s-behind"),
        pytest.param(lambda index: 1.7e9 + index / 30, id="unix-time"),
        pytest.param(lambda index: 100 + index / 30 + 60 * (index == 50), id="one-frame-60-s-ahead"),
        pytest.param(lambda index: 100 + index / 30 - 60 * (index == 50), id="one-frame-60-s-behind"),
        pytest.param(lambda index: 100 + index / 30 - 5 * (index >= 50), id="step-back-5-s"),
        pytest.param(lambda index: 100 + index / 30 + 3600 * (index >= 50), id="step-ahead-1-h"),
        pytest.param(lambda index: 0, id="constant"),
        pytest.param(lambda index: 1000 * (100 + index / 30), id="milliseconds"),
    ],
)
def test_video_on_another_clock_is_resynchronized_at_once(measured_offset_s, get_timestamp_s):
    clock_mapper = ClockMapper()
    clock_mapper.measured_offset_s = measured_offset_s
    errors_s = convert_stream(clock_mapper, map(get_timestamp_s, range(200)))
    assert max(map(abs, errors_s)) < 0.021


def test_streams_on_one_unmeasured_clock_share_an_offset():
    clock_mapper = ClockMapper()
    front_time_s = clock_mapper.convert_to_server_time(7.0, 100.0, "front")
    assert clock_mapper.convert_to_server_time(7.0, 100.1, "back") == front_time_s


@pytest.mark.parametrize("measured_offset_s", [None, 100])
def test_network_stall_is_not_taken_for_a_clock_step(measured_offset_s):
    clock_mapper = ClockMapper()
    clock_mapper.measured_offset_s = measured_offset_s
    clock_mapper.convert_to_server_time(0.0, 100.0)
    assert clock_mapper.convert_to_server_time(0.1, 103.0) == pytest.approx(100.1)
