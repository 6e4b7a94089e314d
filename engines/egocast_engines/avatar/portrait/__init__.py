"""Measures the head's part of an appearance from a face in a photo."""
