"""The transport-wide feedback packet."""

import pytest

from egocast.protocol.transport_feedback import TransportFeedback, decode_feedback, encode_feedback

FEEDBACK = TransportFeedback(65_534, [64.001, None, 64.002, 64.102, 64.1, None, None, 64.11])


def test_encoding_follows_draft_layout():
    header = "8fcd0007 00000001 0000002a fffe0008 0003e807"
    chunks = "d1a0 d000"
    deltas = "04 04 0190 fff8 28"
    assert encode_feedback(FEEDBACK, media_ssrc=42, feedback_index=263) == bytes.fromhex(
        header + chunks + deltas + "00"
    )


def test_decoding_inverts_encoding():
    decoded = decode_feedback(encode_feedback(FEEDBACK, 42, 0))
    assert decoded.base_sequence == FEEDBACK.base_sequence
    assert decoded.arrivals_s == pytest.approx(FEEDBACK.arrivals_s)


@pytest.mark.parametrize("length", [0, 2, 19, 22, 27])
def test_truncated_packet_gives_none(length):
    assert decode_feedback(encode_feedback(FEEDBACK, 42, 0)[:length]) is None
