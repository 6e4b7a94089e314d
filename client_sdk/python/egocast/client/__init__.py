"""The public client classes, and the connection, roster and buffers that they use."""
