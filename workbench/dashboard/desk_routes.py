"""The addresses that the tagging component talks to. An annotator's page is one of them, with no Streamlit in it."""

import secrets
from collections.abc import Callable
from functools import cache
from pathlib import Path
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from workbench.annotation.assigned_desk import AssignedDesk
from workbench.annotation.desk import Desk
from workbench.api.workbench import store_path
from workbench.dashboard.guard import ANNOTATOR_PATH
from workbench.errors import WorkbenchError
from workbench.store import people
from workbench.store.database import Database, open_database
from workbench.views.html import render, stylesheet
from workbench.views.tagger_source import tagger_script

_PRIVATE = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "frame-ancestors 'none'; connect-src 'self'",
}
_MOST_ANNOTATOR_BYTES = 4_000_000
# The sessions that show them keep them alive.
_DESKS: WeakValueDictionary[str, Desk] = WeakValueDictionary()


def register(desk: Desk) -> str:
    """The id under which the browser can reach a desk of the dashboard."""
    identifier = secrets.token_urlsafe(16)
    _DESKS[identifier] = desk
    return identifier


@cache
def _database(path: Path) -> Database:
    return open_database(path)


def _assigned_desk(token: str) -> Desk | None:
    database = _database(store_path(None))
    with database.read():
        holder = people.token_holder(database, token)
        return AssignedDesk(database, *holder) if holder else None


async def _respond(answer: Callable[[], Response]) -> Response:
    try:
        return await run_in_threadpool(answer)
    except WorkbenchError as error:
        return PlainTextResponse(str(error), 409, _PRIVATE)


async def _talk(request: Request, find: Callable[[], Desk | None], unknown: str) -> Response:
    try:
        message = await request.json() if request.method == "POST" else None
    except (ValueError, RecursionError, ClientDisconnect):
        return PlainTextResponse("The request is not JSON.", 400, _PRIVATE)

    def answer() -> Response:
        desk = find()
        if desk is None:
            return PlainTextResponse(unknown, 403, _PRIVATE)
        if request.method == "POST":
            return JSONResponse(desk.answer(message), headers=_PRIVATE)
        page = render(
            "annotator", outbox=desk.outbox, stylesheet=stylesheet(), script=tagger_script("annotator")
        )
        return HTMLResponse(page, headers=_PRIVATE)

    return await _respond(answer)


async def _annotator(request: Request) -> Response:
    size = request.headers.get("content-length", "")
    if request.method == "POST" and not (size.isdecimal() and int(size) <= _MOST_ANNOTATOR_BYTES):
        return PlainTextResponse("The request is too large, or does not say its size.", 413, _PRIVATE)
    unknown = "This link is not valid. Ask the organiser for a new one."
    return await _talk(request, lambda: _assigned_desk(request.path_params["token"]), unknown)


async def _dashboard(request: Request) -> Response:
    return await _talk(request, lambda: _DESKS.get(request.path_params["desk"]), "Reload the page to go on.")


ROUTES = [
    Route(ANNOTATOR_PATH + "{token}", _annotator, methods=["GET", "POST"]),
    Route("/desk/{desk}", _dashboard, methods=["POST"]),
]
