"""Building avatars, and the changes that their owners request."""
