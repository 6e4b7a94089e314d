"""Renders hands with moving fingers, and trains and evaluates the network that estimates them."""
