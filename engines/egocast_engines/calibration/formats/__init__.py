"""Readers for the calibration files that other tools write. `parsers.read_calibrations` is the entry point."""
