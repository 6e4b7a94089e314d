"""Measures the level of Opus packets whose sender omits the RFC 6464 header, as FFmpeg and GStreamer do."""

import math
from functools import cached_property

import av
import numpy as np

from egocast.webrtc.encoded_audio import AUDIO_SAMPLE_RATE_HZ, SILENT_DBOV

_FULL_SCALE_INT16 = 32768


class AudioLevelMeter:
    """Decodes one stream's packets, and keeps no audio."""

    @cached_property
    def _decoder(self) -> av.AudioCodecContext:
        decoder = av.CodecContext.create("libopus", "r")
        decoder.sample_rate = AUDIO_SAMPLE_RATE_HZ
        decoder.layout = "mono"
        decoder.format = "s16"
        return decoder

    def measure_level_dbov(self, opus: bytes) -> int:
        """Return the RMS level of the packet `opus`, from -127 to 0. An invalid packet counts as silence."""
        try:
            frames = self._decoder.decode(av.Packet(opus))
        except av.FFmpegError:
            return SILENT_DBOV
        if not frames:
            return SILENT_DBOV
        samples = frames[0].to_ndarray() / _FULL_SCALE_INT16
        mean_power = float(np.mean(samples**2))
        return max(round(10 * math.log10(mean_power)), SILENT_DBOV) if mean_power else SILENT_DBOV
