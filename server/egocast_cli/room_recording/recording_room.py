"""The recorder's client, which also receives the voices as encoded packets."""

from collections import defaultdict, deque
from functools import partial

from egocast import Participant, PoseUpdate, Room, Signal
from egocast.webrtc.encoded_audio import VoicePacket

_LATENCY_SAMPLE_COUNT = 30


class RecordingRoom(Room):
    """A room in which every participant is shown that this client records, and whether it keeps the voices.

    Attributes:
        on_voice_packet: A participant's Opus packet has arrived, with an estimate of the time at which it was sent.
    """

    def __init__(self, url: str, token: str, *, records_audio: bool) -> None:
        super().__init__(
            url, token, recording=True, recording_audio=records_audio, voice=records_audio, expression=True
        )
        self._is_muted = True
        self.on_voice_packet = Signal[[Participant, VoicePacket, float]]()
        self._latencies_s: dict[str, deque[float]] = defaultdict(partial(deque, maxlen=_LATENCY_SAMPLE_COUNT))
        self.on_pose(self._measure_latency)

    def _measure_latency(self, participant: Participant, update: PoseUpdate) -> None:
        """A pose from tracking alone is delayed only by the network. One from video also waits for inference."""
        latencies_s = self._latencies_s[participant.identity]
        if update.from_video or not update.pose.confidence:
            latencies_s.clear()
        else:
            latencies_s.append(self.clock() - update.pose.time_s)

    def _handle_voice_packet(self, packet: VoicePacket) -> None:
        if not self.closed and (participant := self._roster.find_participant(packet.member_id)):
            # Without a measurement, the speaker is assumed to be as far from the server as the recorder is.
            latency_s = min(self._latencies_s[participant.identity], default=self.clock_sync.round_trip_s)
            self.on_voice_packet.emit(participant, packet, self.clock() - latency_s)
