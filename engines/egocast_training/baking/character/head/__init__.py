"""Bakes the head, and the other meshes of the face."""
