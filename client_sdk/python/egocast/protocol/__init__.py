"""The wire formats, which docs/protocol.md specifies."""
