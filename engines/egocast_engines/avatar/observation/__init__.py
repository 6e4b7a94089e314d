"""Selects keyframes from a headset's video, and measures what they show of the tracked body."""
