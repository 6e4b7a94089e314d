"""The HTTP API and the static pages."""
