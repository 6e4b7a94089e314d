"""Calls between the nodes of a cluster, and the NATS connection that carries them."""
