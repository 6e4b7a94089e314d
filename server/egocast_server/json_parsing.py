"""Parsing of JSON that comes from a client."""

import json
from typing import Any

from egocast.errors import InputError

MAX_NESTING_DEPTH = 32


def parse_json_object(text: bytes, description: str = "the request's body") -> dict[str, Any]:
    """Return the object in `text`, or raise an `InputError` that names it by `description`.

    The nesting depth is limited, so that later recursive code, such as msgpack's encoder, cannot overflow.
    """
    depth_message = f"{description} must be a JSON object that is nested at most {MAX_NESTING_DEPTH} levels deep"
    try:
        document = json.loads(text)
    except RecursionError:
        raise InputError(depth_message) from None
    except json.JSONDecodeError as error:
        raise InputError(f"{description} must be a JSON object: {error}") from None
    except ValueError:
        raise InputError(f"{description} must be a JSON object, in UTF-8 and without oversized integers") from None
    if not isinstance(document, dict):
        raise InputError(f"{description} must be a JSON object")
    if _is_nested_too_deeply(document, MAX_NESTING_DEPTH):
        raise InputError(depth_message)
    return document


def _is_nested_too_deeply(value: object, remaining_depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return remaining_depth == 0 or any(_is_nested_too_deeply(child, remaining_depth - 1) for child in children)
