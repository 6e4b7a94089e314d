"""Tokens, signing keys and TURN credentials."""
