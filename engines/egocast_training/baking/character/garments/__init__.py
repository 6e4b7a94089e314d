"""Bakes the garments and the shoes."""
