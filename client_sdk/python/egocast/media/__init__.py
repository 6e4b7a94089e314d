"""Video and audio encoding for a client."""
