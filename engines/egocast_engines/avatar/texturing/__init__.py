"""Garment colors and boundaries, and the layers of an avatar's texture."""
