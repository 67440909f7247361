"""A snapshot, with all that it was made from."""

from typing import TYPE_CHECKING

from workbench.views.html import render
from workbench.views.leaderboard import leaderboard_html
from workbench.views.links import Links

if TYPE_CHECKING:
    from workbench.snapshots.snapshot import Snapshot


def snapshot_html(
    snapshot: "Snapshot", colours: dict[str, int] | None = None, links: Links | None = None
) -> str:
    table = snapshot.leaderboard()
    return render(
        "snapshot",
        snapshot=snapshot,
        content=snapshot.content,
        leaderboard=leaderboard_html(table, colours or {}, links),
        notes=snapshot.content["leaderboard"]["notes"],
        signatures=table.groupby("metric")["signature"].first(),
    )
