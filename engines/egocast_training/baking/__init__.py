"""Builds the shipped body model from MakeHuman's CC0 data."""
