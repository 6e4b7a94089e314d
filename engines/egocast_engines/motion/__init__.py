"""Pose sequences, and their export to .npz, BVH, glTF animation and VMC."""

from egocast_engines.motion.sequence import MotionSequence, MotionStream

__all__ = ["MotionSequence", "MotionStream"]
