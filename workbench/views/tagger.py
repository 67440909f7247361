"""The tagging component as a notebook widget."""

from typing import Any

import anywidget
import traitlets

from workbench.annotation.desk import Desk
from workbench.errors import WorkbenchError
from workbench.views.html import stylesheet
from workbench.views.tagger_source import tagger_script


class Tagger(anywidget.AnyWidget):
    """Click it to give it the keyboard. Tags go to the store as they are made."""

    _esm = tagger_script("notebook")
    _css = stylesheet()
    outbox = traitlets.Unicode().tag(sync=True)

    def __init__(self, desk: Desk) -> None:
        super().__init__(outbox=desk.outbox)
        self._desk = desk
        self.on_msg(self._answer)

    def _answer(self, _: object, message: dict[str, Any], __: object) -> None:
        try:
            self.send({"id": message["id"], "answer": self._desk.answer(message["request"])})
        except WorkbenchError as error:
            self.send({"id": message["id"], "error": str(error)})
