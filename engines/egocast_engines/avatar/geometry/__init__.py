"""Meshes, point sets, UV coordinates and virtual cameras that the avatar builder works with."""
