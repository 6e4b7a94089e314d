"""A client of the server's HTTP API."""

import re
from collections.abc import Sequence
from contextlib import suppress

import httpx

from egocast.client.token_provider import TokenCallback, TokenProvider
from egocast.errors import DisconnectedError, FullError, InputError, TokenError, create_error_from_code

_REQUEST_TIMEOUT_S = 20.0
_FAILOVER_CONNECT_TIMEOUT_S = 2.0
_FAILOVER_TIMEOUT = httpx.Timeout(_REQUEST_TIMEOUT_S, connect=_FAILOVER_CONNECT_TIMEOUT_S)
_UPLOAD_TIMEOUT = httpx.Timeout(180.0, connect=_FAILOVER_CONNECT_TIMEOUT_S)


class HttpClient:
    """Sends authenticated requests, with failover between the nodes of one service."""

    def __init__(self, urls: str | Sequence[str], token: str | TokenCallback) -> None:
        """Validate `urls`, which are the nodes' base URLs in order of priority."""
        url_list = urls.split(",") if isinstance(urls, str) else urls
        self._urls = [url.strip().rstrip("/") for url in url_list]
        for url in self._urls or [""]:
            if not re.match(r"https?://[^/]", url):
                raise InputError(f"{url!r} is not a server's address; it looks like http://127.0.0.1:8470")
        self.token_provider = TokenProvider(token)
        self._client = httpx.AsyncClient(timeout=_FAILOVER_TIMEOUT if len(self._urls) > 1 else _REQUEST_TIMEOUT_S)

    @property
    def token(self) -> str:
        """The current access token. Assign a new token, or a callback that returns one."""
        return self.token_provider.token

    @token.setter
    def token(self, token: str | TokenCallback) -> None:
        self.token_provider.set_token(token)

    @property
    def url(self) -> str:
        """The base URL that is tried first."""
        return self._urls[0]

    def deprioritize_url(self, url: str) -> None:
        """Try `url` last in later requests."""
        self._urls.sort(key=lambda other: other == url)

    async def send_request(
        self, method: str, path: str, json: object = None, content: bytes | None = None
    ) -> httpx.Response:
        """Send a request to the first node that is reachable and has capacity.

        If the token is rejected and a different one is available, the request is repeated once with that token.

        Args:
            method: The HTTP method.
            path: The path after `/v1/`.
            json: A body to send as JSON.
            content: A file to upload.

        Returns:
            The successful response.

        Raises:
            EgocastError: The server's error, or `DisconnectedError` after a network failure or a timeout.
        """
        token = await self.token_provider.get_token()
        try:
            return await self._send_with_failover(token, method, path, json, content)
        except TokenError:
            new_token = await self.token_provider.get_token(rejected_token=token)
            if new_token == token:
                raise
        return await self._send_with_failover(new_token, method, path, json, content)

    async def _send_with_failover(
        self, token: str, method: str, path: str, json: object, content: bytes | None
    ) -> httpx.Response:
        if not re.fullmatch(r"[!-~]+", token.strip()):
            raise TokenError("that is not a token; create one with `egocast token`")
        *preferred_urls, last_url = self._urls
        for url in preferred_urls:
            with suppress(DisconnectedError, FullError):
                return await self._send_to_node(url, token, method, path, json, content)
            self.deprioritize_url(url)
        return await self._send_to_node(last_url, token, method, path, json, content)

    async def _send_to_node(
        self, url: str, token: str, method: str, path: str, json: object, content: bytes | None
    ) -> httpx.Response:
        headers = {"Authorization": f"Bearer {token.strip()}"}
        timeout = self._client.timeout if content is None else _UPLOAD_TIMEOUT
        try:
            response = await self._client.request(
                method, f"{url}/v1/{path}", json=json, content=content, headers=headers, timeout=timeout
            )
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise DisconnectedError(f"cannot reach {url}: {str(error) or type(error).__name__}") from None
        if response.is_success:
            return response
        try:
            error_body = response.json()
            code = error_body["code"]
            message = error_body["message"]
        except (ValueError, LookupError, TypeError):
            raise DisconnectedError(f"{url} answered {response.status_code}; is it an egocast server?") from None
        raise create_error_from_code(code, message)

    async def close(self) -> None:
        """Close the HTTP connections."""
        await self._client.aclose()
