"""Hands, face and gaze: their data types, the conversions from devices, and retargeting to an avatar."""
