"""The level that `AudioLevelMeter` measures in real Opus packets."""

import av
import numpy as np
import pytest

from egocast.webrtc.encoded_audio import SILENT_DBOV
from egocast_server.media.audio_level_meter import AudioLevelMeter


def encode_sine(level_dbov, layout):
    """Return the Opus packets of 0.2 s of a sine wave whose RMS level is `level_dbov`."""
    encoder = av.CodecContext.create("libopus", "w")
    encoder.sample_rate = 48_000
    encoder.layout = layout
    encoder.format = "flt"
    amplitude = np.sqrt(2) * 10 ** (level_dbov / 20)
    samples = amplitude * np.sin(2 * np.pi * 440 * np.arange(9600) / 48_000)
    interleaved_samples = np.repeat(samples, encoder.layout.nb_channels).astype(np.float32)
    frame = av.AudioFrame.from_ndarray(interleaved_samples[None], "flt", layout)
    frame.sample_rate = 48_000
    return [bytes(packet) for packet in encoder.encode(frame)]


@pytest.mark.parametrize("layout", ["mono", "stereo"])
@pytest.mark.parametrize("level_dbov", [-10, -40, -60])
def test_level_of_sine_is_measured(layout, level_dbov):
    meter = AudioLevelMeter()
    levels_dbov = [meter.measure_level_dbov(packet) for packet in encode_sine(level_dbov, layout)]
    assert levels_dbov[-1] == pytest.approx(level_dbov, abs=1)


def test_invalid_packet_counts_as_silence():
    assert AudioLevelMeter().measure_level_dbov(b"\xff" * 3) == SILENT_DBOV
