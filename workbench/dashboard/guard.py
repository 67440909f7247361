"""Who may talk to the server: this machine's user or, when it is shared, whoever holds a token."""

import os
import secrets
from hashlib import sha256
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")
ANNOTATOR_PATH = "/annotate/"
# Set by `serve --share` alone.
TOKEN_VARIABLE = "_WORKBENCH_OWNER_TOKEN"


class Guard:
    """Streamlit checks the Host of WebSockets only, and meets a foreign Origin by looking up its own address.

    An annotator's token is good for one route, which checks it. Nothing of Streamlit's ever answers to it.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._token = os.environ.get(TOKEN_VARIABLE, "")
        # Browsers send a host's cookies to all of its ports.
        self._cookie = f"workbench-{sha256(self._token.encode()).hexdigest()[:8]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None if scope["type"] == "lifespan" else self._intercept(HTTPConnection(scope))
        if refusal is None:
            await self._app(scope, receive, send)
        else:
            await (WebSocketClose() if scope["type"] == "websocket" else refusal)(scope, receive, send)

    def _intercept(self, request: HTTPConnection) -> Response | None:
        try:
            is_same_site = "origin" not in request.headers or (
                urlsplit(request.headers["origin"]).netloc == request.headers.get("host")
            )
            is_allowed = is_same_site and (bool(self._token) or _is_local(request))
        except ValueError:
            is_allowed = False
        if not is_allowed:
            where = "only to its own pages" if self._token else "only at localhost"
            return PlainTextResponse(f"The workbench answers {where}.", 403)
        if not self._token or _is_annotators(request):
            return None
        # From loopback too: a tunnel or a proxy makes everyone look local.
        if self._is_token(request.query_params.get("token", "")):
            rest = request.url.remove_query_params("token").query
            response = RedirectResponse(f"/{request.scope['path'].lstrip('/')}?{rest}".rstrip("?"))
            response.set_cookie(self._cookie, self._token, httponly=True, samesite="lax")
            return response
        if self._is_token(request.cookies.get(self._cookie, "")):
            return None
        return PlainTextResponse(
            "This address needs the organiser's link. Annotators: use your own link.", 403
        )

    def _is_token(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(), self._token.encode())


def _is_annotators(request: HTTPConnection) -> bool:
    """Exactly what the annotator's route answers, so that nothing falls through to Streamlit's."""
    scope = request.scope
    token = scope["path"].removeprefix(ANNOTATOR_PATH)
    is_token = token.isascii() and token.replace("-", "").replace("_", "").isalnum()
    return scope["path"].startswith(ANNOTATOR_PATH) and is_token and scope.get("method") in ("GET", "POST")


def _is_local(request: HTTPConnection) -> bool:
    # The peer matters too: run from another folder, Streamlit misses our settings and listens everywhere.
    peer = request.client.host if request.client else ""
    is_loopback = peer.removeprefix("::ffff:").startswith("127.") or peer == "::1"
    return is_loopback and urlsplit(f"//{request.headers.get('host', '')}").hostname in LOCAL_HOSTS
