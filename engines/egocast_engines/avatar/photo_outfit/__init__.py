"""Chooses garments, their colors and their prints from a photo."""
