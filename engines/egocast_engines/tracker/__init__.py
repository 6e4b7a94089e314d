"""The body tracker: a keypoint detector for each camera, a causal pose fusion network, and inverse kinematics."""

from egocast_engines.tracker.tracker import Tracker
from egocast_engines.tracker.tracker_state import TrackerState

__all__ = ["Tracker", "TrackerState"]
