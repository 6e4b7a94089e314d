"""Signed notifications of room and avatar events, for an application's backend."""
