"""Frozen, citable results, and the archive of the whole study."""

from workbench.dashboard import citing, state, uploads
from workbench.dashboard.context import open_page, open_store

STORED, TAKE, ARCHIVE = TABS = ("Snapshots", "Take a snapshot", "Archive")

# A snapshot outlives its dataset, so only taking one needs a dataset.
store = open_store()
tab = state.tabs("citing", "Section", TABS)
uploads.show_outcome()
if tab == STORED:
    citing.browse(store)
elif tab == TAKE:
    citing.take(open_page())
else:
    citing.archive(store)
state.write_address()
