"""The ASGI application: routers, CORS, static pages and error responses."""

import json

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from egocast.errors import EgocastError, InputError, NotFoundError
from egocast_server.api.routes import admin, avatars, headset, health, pages, rooms, tickets, whip
from egocast_server.api.schemas import ErrorResponse
from egocast_server.node import Node
from egocast_server.validation import convert_validation_errors

_STATUS_BY_ERROR_CODE = {
    "bad_input": 400,
    "bad_token": 401,
    "not_granted": 403,
    "not_found": 404,
    "replaced": 409,
    "over_limit": 413,
    "full": 503,
}
_HEADERS_BY_STATUS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "5"}}


def create_app(node: Node) -> FastAPI:
    """Return the application that serves the API and the pages of `node`."""
    # FastAPI's documentation pages load scripts from a CDN, so only the schema is served.
    app = FastAPI(
        title="egocast",
        version="1",
        docs_url=None,
        redoc_url=None,
        openapi_url="/v1/openapi.json",
        responses={"4XX": {"model": ErrorResponse}, "5XX": {"model": ErrorResponse}},
    )
    app.state.node = node
    # Every origin is allowed, because requests are authorized by a bearer token and never by a cookie.
    app.add_middleware(
        CORSMiddleware,
        allow_origins=["*"],
        allow_methods=["*"],
        allow_headers=["*"],
        expose_headers=["Location", "Link", "Retry-After", "Accept-Post"],
    )
    for module in (health, rooms, avatars, whip, headset, tickets, admin, pages):
        app.include_router(module.router)
    for exception_type in (EgocastError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(exception_type, _handle_exception)
    app.mount("/", StaticFiles(directory=pages.STATIC_DIRECTORY, html=True))
    return app


async def _handle_exception(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        code = NotFoundError.code if error.status_code == 404 else InputError.code
        return Response(_encode_error(code, error.detail), error.status_code, error.headers, "application/json")
    if isinstance(error, RequestValidationError):
        error = convert_validation_errors(error.errors())
    if not isinstance(error, EgocastError):
        error = EgocastError("internal server error; the server's log has the details")
    status = _STATUS_BY_ERROR_CODE.get(error.code, 500)
    return Response(_encode_error(error.code, str(error)), status, _HEADERS_BY_STATUS.get(status), "application/json")


def _encode_error(code: str, message: str) -> str:
    """Return an `ErrorResponse` as ASCII, because `message` may quote client text that is not valid Unicode."""
    return json.dumps({"code": code, "message": message})
