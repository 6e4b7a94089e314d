"""The exception hierarchy. The `code` of each class identifies it in the protocol."""

from typing import ClassVar


class EgocastError(Exception):
    """The base class of all egocast errors. The message gives the cause and, where there is one, the remedy."""

    code: ClassVar[str] = "internal"


class InputError(EgocastError, ValueError):
    """A rig, recording, frame, tracking sample or other input is invalid."""

    code = "bad_input"


class TokenError(EgocastError):
    """The token is missing, expired, revoked or signed with an unknown key."""

    code = "bad_token"


class GrantError(EgocastError):
    """The token is valid, but lacks the role that the operation requires."""

    code = "not_granted"


class NotFoundError(EgocastError):
    """The resource does not exist, or is not visible to this token."""

    code = "not_found"


class LimitError(EgocastError):
    """An input exceeds one of the server's limits, which the message names."""

    code = "over_limit"


class FullError(EgocastError):
    """The room or the service has no free capacity. A retry may succeed."""

    code = "full"


class DisconnectedError(EgocastError):
    """The server cannot be reached, or the connection to it has ended."""

    code = "disconnected"


class ReplacedError(DisconnectedError):
    """The same identity joined the room from another client. Rejoining would disconnect that client."""

    code = "replaced"


def create_error_from_code(code: object, message: object) -> EgocastError:
    """Create the exception for an error from the server. An unknown `code` gives an `EgocastError`."""
    error_types: list[type[EgocastError]] = [*EgocastError.__subclasses__(), ReplacedError]
    for error_type in error_types:
        if error_type.code == code:
            return error_type(message)
    return EgocastError(message)
