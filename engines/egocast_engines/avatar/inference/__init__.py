"""Inputs and inference for the six avatar networks."""
