"""Bakes MakeHuman's assets into the parts from which avatars are built.

Regions are selected by their coordinates in meters on the mean body, in the T-pose.
"""
