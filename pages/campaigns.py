"""Setting up and running blind human evaluations, and exchanging judgements."""

from workbench.dashboard import state
from workbench.dashboard.campaign_form import campaign_form
from workbench.dashboard.campaign_views import exchange, running
from workbench.dashboard.context import open_page
from workbench.dashboard.uploads import show_outcome

context = open_page()
views = {"New campaign": campaign_form, "Import and export": exchange}
if context.dataset.campaigns:
    views = {"Running": running, **views}
shown = state.tabs("campaigns", "View", list(views))
show_outcome()
views[shown](context)
state.write_address()
