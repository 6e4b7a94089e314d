"""The sensors of a headset: cameras, and head and wrist tracking."""
