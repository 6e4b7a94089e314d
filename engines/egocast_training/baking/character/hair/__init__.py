"""Generates the hairstyles and the head coverings."""
