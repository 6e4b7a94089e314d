"""The causes of failures in the server. Clients receive only the error code of each base class."""

from egocast.errors import EgocastError, FullError


class CapacityError(FullError):
    """A room, a node or a queue is at its limit, or the node is shutting down."""


class StorageError(FullError):
    """A record could not be written to disk."""


class ClusterUnavailableError(FullError):
    """NATS or another node did not respond."""


class PeerFailureError(EgocastError):
    """Another node failed to handle a request, as it does if its version does not know the request's kind."""
