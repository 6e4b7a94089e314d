"""The limits on retransmission requests, and the log of arrivals for transport-wide feedback."""

import pytest
from aiortc.rtp import RtpPacket

from egocast.protocol.transport_feedback import encode_feedback
from egocast_server.media.feedback_reporter import MAX_REPORTED_PACKETS, ArrivalLog
from egocast_server.media.loss_recovery import BoundedNackGenerator


@pytest.mark.parametrize(("loss_period", "min_count", "max_count"), [(20, 199, 200), (4, 0, 64)])
def test_retransmission_requests_stop_under_congestive_loss(loss_period, min_count, max_count):
    generator = BoundedNackGenerator()
    request_count = 0
    for sequence in range(4000):
        if sequence % loss_period != 1:
            generator.add(RtpPacket(sequence_number=sequence))
            request_count += len(generator.select_requests(now_s=0))
    assert min_count <= request_count <= max_count


def test_repair_is_not_expected_from_sender_that_never_retransmits():
    generator = BoundedNackGenerator()
    expectations = []
    for sequence in range(0, 40, 2):
        generator.add(RtpPacket(sequence_number=sequence))
        generator.select_requests(now_s=0)
        expectations.append(generator.is_repair_expected)
    assert expectations[1]
    assert not expectations[-1]


def test_feedback_reports_gaps_across_wraparound():
    log = ArrivalLog()
    log.record_arrival(65_534, 1.0)
    assert log.pop_feedback() == (65_534, [1.0])
    for sequence, arrival_s in ((1, 2.0), (0, 3.0), (65_534, 4.0)):
        log.record_arrival(sequence, arrival_s)
    assert log.pop_feedback() == (65_535, [None, 3.0, 2.0])
    assert log.pop_feedback() is None


def test_full_feedback_is_returned_and_fits_one_datagram():
    log = ArrivalLog()
    *pending, full_feedback = (log.record_arrival(index, index / 10) for index in range(MAX_REPORTED_PACKETS + 1))
    assert not any(pending)
    assert len(encode_feedback(full_feedback, 1, 0)) < 1100
    assert log.pop_feedback() == (MAX_REPORTED_PACKETS, [MAX_REPORTED_PACKETS / 10])


def test_sequence_jump_starts_new_feedback():
    log = ArrivalLog()
    log.record_arrival(0, 1.0)
    assert log.record_arrival(40_000, 2.0) == (0, [1.0])
    assert log.pop_feedback() == (40_000, [2.0])
