"""Refusing requests that other web sites make through the user's browser."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")


class LocalOnly:
    """Streamlit checks the Host of WebSockets only, and meets a foreign Origin by looking up its own address."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _is_local(scope):
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await PlainTextResponse("The workbench answers only at localhost.", 403)(scope, receive, send)


def _is_local(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    try:
        same_site = "origin" not in headers or urlsplit(headers["origin"]).netloc == host
        # The peer matters too: run from another folder, Streamlit misses our settings and listens everywhere.
        return (
            same_site and urlsplit(f"//{host}").hostname in LOCAL_HOSTS and _is_loopback(scope["client"][0])
        )
    except ValueError:
        return False


def _is_loopback(address: str) -> bool:
    return address.removeprefix("::ffff:").startswith("127.") or address == "::1"
