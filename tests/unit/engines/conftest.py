"""Fixtures for the engines' tests."""

import numpy as np
import pytest

from egocast.recording.recording import Recording
from egocast_engines.samples import SAMPLES
from egocast_engines.tracker import Tracker


@pytest.fixture(scope="session")
def tracker():
    return Tracker()


@pytest.fixture(scope="session")
def sensor_frames():
    """The frames of the bundled `explaining`, whose subject has a yellow top, blue trousers and dark skin."""
    return list(Recording.open(SAMPLES["explaining"]).moments())


@pytest.fixture(scope="session")
def ground_truth_joints():
    """The joint positions (frames, 22, 3) of the bundled `explaining`."""
    with np.load(SAMPLES["explaining"] / "truth.npz") as arrays:
        return arrays["joints"].astype(float)
