"""Readers of request bodies, each with a size limit."""

import asyncio
from collections.abc import AsyncIterator

from fastapi import Request
from starlette.requests import ClientDisconnect

from egocast.errors import InputError, LimitError

UPLOAD_TIMEOUT_S = 120
_BODY_SIZE_FACTOR = 3  # A body may hold an offer and a rig, each up to the limit, plus JSON's escapes.


async def _iterate_chunks(request: Request) -> AsyncIterator[bytes]:
    try:
        async for chunk in request.stream():
            yield chunk
    except ClientDisconnect:
        raise InputError("the client disconnected before the request was complete") from None


async def _read_limited_body(request: Request, max_bytes: int, error_message: str) -> bytes:
    if int(request.headers.get("Content-Length", 0)) > max_bytes:
        raise LimitError(error_message)
    body = bytearray()
    async for chunk in _iterate_chunks(request):
        body += chunk
        if len(body) > max_bytes:
            raise LimitError(error_message)
    return bytes(body)


async def read_body(request: Request, max_bytes: int) -> bytes:
    """Return the body of a request whose offer and rig may each have `max_bytes`."""
    error_message = f"the request is too large; the limit is {max_bytes} bytes for an offer or a rig"
    return await _read_limited_body(request, _BODY_SIZE_FACTOR * max_bytes, error_message)


async def read_upload(request: Request, max_bytes: int, description: str) -> bytes:
    """Return a file, which errors name by `description`. It has a timeout, because an upload occupies a queue slot."""
    error_message = f"the {description} is too large; the limit is {max_bytes} bytes"
    try:
        async with asyncio.timeout(UPLOAD_TIMEOUT_S):
            content = await _read_limited_body(request, max_bytes, error_message)
    except TimeoutError:
        raise LimitError(f"the {description} is arriving too slowly; the limit is {UPLOAD_TIMEOUT_S} s") from None
    if not content:
        raise InputError(f"send the {description}'s file as the request's body")
    return content


async def read_lines(request: Request, max_bytes: int) -> AsyncIterator[bytes]:
    """Yield each non-blank line, of at most `max_bytes`, as soon as it has arrived."""
    partial_line = b""
    async for chunk in _iterate_chunks(request):
        *lines, partial_line = (partial_line + chunk).split(b"\n")
        if max(map(len, [partial_line, *lines])) > max_bytes:
            raise LimitError(f"a line is too long; the limit is {max_bytes} bytes")
        for line in filter(bytes.strip, lines):
            yield line
    if partial_line.strip():
        yield partial_line
