"""Generates and renders the tracker's training data while it trains, so that no image is seen twice."""
