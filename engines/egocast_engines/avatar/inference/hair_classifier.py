"""Decides from the back camera's view of the nape how long the wearer's hair is, and whether it is tied."""

from enum import IntEnum

import numpy as np

from egocast_engines.avatar.inference.networks import AvatarNetworks, run_single_example
from egocast_engines.avatar.observation.measurements import WearerMeasurements


class HairClass(IntEnum):
    """The channel indices of the hair classifier's output."""

    NONE = 0
    SHORT = 1
    MEDIUM = 2
    LONG = 3
    TIED = 4


_LOGIT_OFFSETS = np.array([-1.0, 0, 0.9, 0, 0])
"""Showing a person as bald is the worst error, and medium hair is rarer in the dataset than among people."""


def classify_hair(measurements: WearerMeasurements, networks: AvatarNetworks) -> HairClass:
    """Return the likeliest class, or `SHORT` if there is no back view."""
    if not measurements.nape_map.any():
        return HairClass.SHORT
    logits = run_single_example(networks.hair_classifier, "logits", **vars(measurements))
    return HairClass((logits + _LOGIT_OFFSETS).argmax())
