"""SCTP timers for a steady stream of small, short-lived messages."""

import asyncio
from contextlib import suppress

from aiortc import RTCSctpTransport
from aiortc.rtcsctptransport import USERDATA_MAX_LENGTH

# aiortc's minimum is 1 s, for which one lost packet can stall every channel. Browsers delay a SACK by up to 0.2 s.
MIN_RETRANSMIT_TIMEOUT_S = 0.25
SACK_DELAY_S = 0.07
_MAX_BACKOFF_FACTOR = 2


def tune_sctp_transport(sctp: RTCSctpTransport) -> None:
    """Shorten the retransmission timeout and delay acknowledgements. Call before the connection starts."""
    _limit_retransmit_timeout(sctp)
    _enable_delayed_sack(sctp)


def has_free_window(sctp: RTCSctpTransport) -> bool:
    """Return whether the congestion window exceeds the bytes that are in flight or queued, on all channels."""
    queued_bytes = sum(len(message.user_data) for message in sctp._data_channel_queue)
    return not sctp._outbound_queue and sctp._flight_size + queued_bytes < sctp._cwnd


def _limit_retransmit_timeout(sctp: RTCSctpTransport) -> None:
    update_rto = sctp._update_rto
    handle_t3_expiry = sctp._t3_expired

    def clamp_rto(backoff_factor: float) -> None:
        if sctp._srtt is not None and sctp._rttvar is not None:
            base_rto_s = sctp._srtt + max(4 * sctp._rttvar, SACK_DELAY_S)
            sctp._rto = min(sctp._rto, backoff_factor * max(MIN_RETRANSMIT_TIMEOUT_S, base_rto_s))

    def update_and_clamp_rto(round_trip_s: float) -> None:
        update_rto(round_trip_s)
        clamp_rto(1)

    def handle_expiry_and_clamp_rto() -> None:
        """Limit the exponential backoff, which would delay recovery from an outage by seconds."""
        handle_t3_expiry()
        clamp_rto(_MAX_BACKOFF_FACTOR)

    sctp._update_rto = update_and_clamp_rto  # type: ignore[method-assign, assignment]
    sctp._t3_expired = handle_expiry_and_clamp_rto  # type: ignore[method-assign]


def _enable_delayed_sack(sctp: RTCSctpTransport) -> None:
    """Acknowledge several packets at once. aiortc acknowledges each, and a SACK costs as much CPU time as a message.

    A SACK is delayed only while packets arrive in order and total less than the minimum congestion window, so the
    sender is never blocked.
    """
    handle_data = sctp._handle_data
    send_sack = sctp._send_sack
    unacknowledged_bytes = 0
    had_gaps = False
    timer: asyncio.TimerHandle | None = None

    async def count_and_handle_data(packet: bytes) -> None:
        nonlocal unacknowledged_bytes, had_gaps
        unacknowledged_bytes += len(packet)
        had_gaps = bool(sctp._sack_ranges)
        await handle_data(packet)

    async def flush_sack() -> None:
        nonlocal unacknowledged_bytes, timer
        if timer:
            timer.cancel()
        timer = None
        unacknowledged_bytes = 0
        if sctp.state == "connected":
            with suppress(ConnectionError):  # DTLS can close before the SCTP state changes.
                await send_sack()

    async def schedule_sack() -> None:
        nonlocal timer
        sctp._sack_needed = False
        has_loss = had_gaps or sctp._sack_ranges or sctp._sack_duplicates
        if has_loss or unacknowledged_bytes >= USERDATA_MAX_LENGTH:
            await flush_sack()
        elif not timer:
            timer = asyncio.get_running_loop().call_later(SACK_DELAY_S, lambda: asyncio.create_task(flush_sack()))

    sctp._handle_data = count_and_handle_data  # type: ignore[method-assign, assignment]
    sctp._send_sack = schedule_sack  # type: ignore[method-assign]
