"""A frozen evaluation, as users hold it."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.errors import WorkbenchError, unknown
from workbench.export import tables
from workbench.readers.files import read_bytes
from workbench.saving import write_file
from workbench.snapshots.parts import canonical, checksum
from workbench.store.snapshots import SnapshotRow

FORMAT = 1
SUFFIXES = {".jsonld": "json-ld", ".ttl": "turtle", ".json": "json"}
_ID_DIGITS = 24
_STYLE = ("label", "higher_is_better", "decimals")


def identifier_of(content: dict[str, Any]) -> str:
    return checksum(canonical(content))[:_ID_DIGITS]


def as_content(table: pd.DataFrame) -> dict[str, Any]:
    """Rounded, so that the last bits of a sum, which differ between machines, do not change the identifier."""
    rows = json.loads(table.to_json(orient="values", double_precision=10))
    return {"columns": list(table.columns), "rows": rows, "notes": table.attrs.get("notes", [])}


@dataclass(frozen=True)
class Snapshot:
    """It needs nothing else in the store to be read."""

    id: str
    # All that the identifier is derived from: checksums, signatures, models, settings, licence and results.
    content: dict[str, Any]
    # Versions by package.
    software: dict[str, str]
    time: datetime

    @classmethod
    def from_row(cls, row: SnapshotRow) -> "Snapshot":
        identifier, content, software, time = row
        return cls(identifier, json.loads(content), json.loads(software), time.replace(tzinfo=UTC))

    @classmethod
    def from_file(cls, path: Path) -> "Snapshot":
        try:
            record = json.loads(read_bytes(path))
            found = cls(
                record["id"], record["content"], record["software"], datetime.fromisoformat(record["time"])
            )
            version = found.content["format"]
        except (ValueError, KeyError, TypeError, RecursionError):
            raise WorkbenchError(f"{path} is not a snapshot that was exported as .json.") from None
        if version != FORMAT:
            raise WorkbenchError(f"{path} was written by a newer workbench. Upgrade the workbench.")
        return found

    @property
    def title(self) -> str:
        return self.content["title"] or f"Evaluation on {self.content['dataset']['name']}"

    @property
    def iri(self) -> str:
        return f"urn:d2t-workbench:snapshot:{self.id}"

    @property
    def address(self) -> str:
        """Its page, relative to the dashboard's address."""
        return f"snapshots?snapshot={self.id}"

    @property
    def citation(self) -> str:
        """A BibTeX entry."""
        return (
            f"@misc{{snapshot-{self.id[:8]},\n  title = {{{{{tables.latex_text(self.title)}}}}},\n"
            f"  year = {{{self.time.year}}},\n  howpublished = {{Snapshot \\texttt{{{self.iri}}}}}\n}}\n"
        )

    def leaderboard(self) -> pd.DataFrame:
        """What `Dataset.leaderboard` gave."""
        return self._table("leaderboard").astype({"rank": "Int64"})

    def scores(self) -> pd.DataFrame:
        """What `Dataset.scores` gave, by the fields that the snapshot was taken with."""
        if self.content["slices"]:
            return self._table("slices")
        return self._table("leaderboard").drop(columns=["rank", "group"])

    def render(self, format: str) -> str:
        """`json-ld`, `turtle`, or `json`, which is the record itself and can be verified elsewhere."""
        if format not in SUFFIXES.values():
            raise unknown("snapshot format", format, SUFFIXES.values())
        if format == "json":
            record = {
                "id": self.id,
                "time": self.time.isoformat(),
                "software": self.software,
                "content": self.content,
            }
            return json.dumps(record, indent=1, ensure_ascii=False) + "\n"
        from workbench.export.rdf import serialise

        return serialise(self, format)

    def export(self, path: str | PathLike[str]) -> None:
        """Saves it as .jsonld, .ttl or .json. None of them holds an input or an output."""
        suffix = Path(path).suffix.lower()
        if suffix not in SUFFIXES:
            raise unknown("snapshot format", suffix, SUFFIXES)
        write_file(self.render(SUFFIXES[suffix]), Path(path).expanduser())

    def _table(self, name: str) -> pd.DataFrame:
        frozen = self.content[name]
        table = pd.DataFrame(frozen["rows"], columns=frozen["columns"])
        table = table.astype(dict.fromkeys(("score", "low", "high"), float))
        table.attrs["notes"] = [*frozen["notes"], f"Snapshot {self.id}."]
        table.attrs["metrics"] = {
            each["name"]: {key: each[key] for key in _STYLE} for each in self.content["metrics"]
        }
        return table

    def _repr_html_(self) -> str:
        from workbench.views.html import standalone
        from workbench.views.snapshot import snapshot_html

        return standalone(snapshot_html(self))

    def __repr__(self) -> str:
        return f"<Snapshot {self.id}: {self.title}, {len(self.content['systems'])} systems>"
