"""Synthetic frames, tracking samples and audio. It imports only the SDK and its dependencies."""

import itertools
import math
import time
from collections import defaultdict

import av
import numpy as np

from egocast import REFERENCE_RIG, Placement, Rig, Tracking
from support.waiting import wait_until

SAMPLE_RATE_HZ = 48_000
SAMPLES_PER_CHUNK = SAMPLE_RATE_HZ // 30
SMALL_RIG = Rig(**{name: camera.scale_to_size(64, 64) for name, camera in REFERENCE_RIG.cameras.items()})


def make_head_sample(x, time_s=None):
    return Tracking(time.monotonic() if time_s is None else time_s, Placement((x, 1.6, 0), (0, 0, 0, 1)))


def make_solid_frames(rig, front=(200, 40, 40), back=(40, 40, 200)):
    colors = {"front": front, "back": back}
    return {name: np.full((*camera.size[::-1], 3), colors[name], np.uint8) for name, camera in rig.cameras.items()}


def make_gray_frames(rig, level=0):
    """Return uniform `av.VideoFrame`s, the input type of `H264Encoder`."""
    shapes = {name: camera.size[::-1] for name, camera in rig.cameras.items()}
    return {name: av.VideoFrame.from_ndarray(np.full(shape, level, np.uint8), "gray") for name, shape in shapes.items()}


def create_sine_generator(hz, amplitude=0.3):
    """Return a function that generates the next 1/30 s of a sine wave, at 48 kHz."""
    chunk_offsets = itertools.count(step=SAMPLES_PER_CHUNK)
    return lambda: (
        amplitude * np.sin(math.tau * hz * (next(chunk_offsets) + np.arange(SAMPLES_PER_CHUNK)) / SAMPLE_RATE_HZ)
    )


def collect_audio(room):
    """Return a dict that collects the audio packets that `room` receives, by identity."""
    packets = defaultdict(list)
    room.on_audio(lambda participant, samples: packets[participant.identity].append(samples))
    return packets


async def measure_pitch_hz(packets, on_poll=lambda: None):
    """Return the dominant frequency of the next 0.5 s of audio that is appended to `packets`."""
    packets.clear()
    await wait_until(lambda: len(packets) >= 25, on_poll)
    samples = np.concatenate(packets)
    assert samples.std() > 0.005
    return np.abs(np.fft.rfft(samples)).argmax() * SAMPLE_RATE_HZ / len(samples)
