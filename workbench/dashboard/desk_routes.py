"""The addresses that the tagging component talks to. An annotator's page is one of them, with no Streamlit in it."""

import asyncio
import json
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from workbench.annotation.assigned_desk import AssignedDesk
from workbench.annotation.desk import Desk, Message
from workbench.annotation.saving import save_together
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
    holder = people.token_holder(database, token)
    return AssignedDesk(database, *holder) if holder else None


@dataclass(eq=False)
class _Call:
    find: Callable[[], Desk | None]
    message: Any
    # None where there is no such desk. If a fault leaves it as it is, the browser tries again.
    answer: Message | WorkbenchError | None = field(default_factory=lambda: WorkbenchError("Saving failed."))


_waiting: list[_Call] = []
_turn = asyncio.Lock()


async def _save(call: _Call) -> None:
    """Changes that arrive while the store is busy are saved together, so that a crowd builds up no queue."""
    _waiting.append(call)
    async with _turn:
        if call in _waiting:
            batch, _waiting[:] = _waiting[:], []
            await run_in_threadpool(_answer, batch)


def _answer(calls: list[_Call]) -> None:
    try:
        with _database(store_path(None)).read():
            desks = {call: call.find() for call in calls}
        saving = {}
        for call, desk in desks.items():
            if desk and (events := desk.events(call.message)) is not None:
                saving[call] = desk, events
            else:
                call.answer = _reply(desk, call.message) if desk else None
        for (call, (desk, events)), refused in zip(
            saving.items(), save_together([*saving.values()]), strict=True
        ):
            call.answer = desk.receipt(events, refused)
    except WorkbenchError as error:
        for call in calls:
            call.answer = error


def _reply(desk: Desk, message: Any) -> Message | WorkbenchError:
    try:
        return desk.answer(message)
    except WorkbenchError as error:
        return error


async def _talk(request: Request, find: Callable[[], Desk | None], unknown: str) -> Response:
    try:
        call = _Call(find, await request.json() if request.method == "POST" else {"op": "outbox"})
    except (ValueError, RecursionError, ClientDisconnect):
        return PlainTextResponse("The request is not JSON.", 400, _PRIVATE)
    is_saving = isinstance(call.message, dict) and call.message.get("op") == "save"
    await (_save(call) if is_saving else run_in_threadpool(_answer, [call]))
    if call.answer is None:
        return PlainTextResponse(unknown, 403, _PRIVATE)
    if isinstance(call.answer, WorkbenchError):
        return PlainTextResponse(str(call.answer), 409, _PRIVATE)
    if request.method == "POST":
        return Response(json.dumps(call.answer), headers=_PRIVATE, media_type="application/json")
    page = render("annotator", **call.answer, stylesheet=stylesheet(), script=tagger_script("annotator"))
    return HTMLResponse(page, headers=_PRIVATE)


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
