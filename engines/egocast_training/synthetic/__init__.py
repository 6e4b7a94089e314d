"""Generates labeled synthetic datasets and recordings of clothed subjects, as seen by headset cameras."""
