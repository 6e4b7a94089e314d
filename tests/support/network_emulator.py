"""Packet loss, delay and a bandwidth limit for a server in this process."""

import asyncio
import math
import random
import time

UDP_HEADER_BYTES = 28
"""The IPv4 and UDP headers."""


class Bottleneck:
    """A link of `bitrate` bits per second with a drop-tail queue of `queue_s`. The bitrate may change at any time."""

    def __init__(self, bitrate=math.inf, queue_s=0.15):
        self.bitrate = bitrate
        self.queue_s = queue_s
        self.offered_bits = 0
        self._idle_at_s = -math.inf

    def transmit_datagram(self, byte_count, now_s):
        """Return the time until the datagram has crossed the link, or None if the queue is full."""
        bit_count = 8 * (byte_count + UDP_HEADER_BYTES)
        self.offered_bits += bit_count
        if self._idle_at_s - now_s > self.queue_s:
            return None
        self._idle_at_s = max(self._idle_at_s, now_s) + bit_count / self.bitrate
        return self._idle_at_s - now_s


class NetworkEmulator:
    """Drops and delays the datagrams that pass through `udp_mux`, in both directions.

    Args:
        udp_mux: The server's `UdpMux`.
        loss: The probability that a datagram is dropped. Tests may change the attribute at any time.
        one_way_s: The delay in each direction.
        uplink: A `Bottleneck` that the datagrams to the server share.
    """

    def __init__(self, udp_mux, loss=0, one_way_s=0, uplink=None):
        self.loss = loss
        self.lost_count = 0
        self.blocked_ports = set()
        self._unimpaired_ports = set()
        self._one_way_s = one_way_s
        self._random = random.Random(0)
        self._socket = udp_mux.socket
        self._socket.send_datagram = self._wrap_with_impairment(self._socket.send_datagram, None)
        udp_mux.datagram_received = self._wrap_with_impairment(udp_mux.datagram_received, uplink)

    def block_client(self, client):
        """Drop every datagram to or from the current connection of `client`."""
        self.blocked_ports |= _get_ports(client)

    def exempt_client(self, client):
        """Deliver every datagram to or from the current connection of `client` at once."""
        self._unimpaired_ports |= _get_ports(client)

    def _wrap_with_impairment(self, deliver, bottleneck):
        def deliver_if_open(*arguments):
            if not self._socket.is_closed:
                deliver(*arguments)

        def deliver_with_impairment(data, address, *arguments):
            client_port = address[1]
            if client_port in self._unimpaired_ports:
                deliver(data, address, *arguments)
                return
            queue_delay_s = bottleneck.transmit_datagram(len(data), time.monotonic()) if bottleneck else 0
            if queue_delay_s is None or client_port in self.blocked_ports or self._random.random() < self.loss:
                self.lost_count += 1
            else:
                delay_s = queue_delay_s + self._one_way_s
                asyncio.get_running_loop().call_later(delay_s, deliver_if_open, data, address, *arguments)

        return deliver_with_impairment


def _get_ports(client):
    return {candidate.port for candidate in client._connection.peer.ice.iceGatherer.getLocalCandidates()}
