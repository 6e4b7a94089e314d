"""Estimates the fingers from the front camera, in a view of each wrist that the body's tracker has found."""

from egocast_engines.hands.hand_tracker import HandTracker, compute_hand_video_scale
from egocast_engines.hands.network import load_hand_networks

__all__ = ["HandTracker", "compute_hand_video_scale", "load_hand_networks"]
