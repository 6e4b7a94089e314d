"""The lifetime of a client connection, from its join request until it leaves."""
