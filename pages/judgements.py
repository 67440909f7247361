"""The results of tagging and rating."""

from workbench.dashboard import rating_results, state, tag_results
from workbench.dashboard.context import open_page

VIEWS = {
    "Error rates": tag_results.error_rates,
    "Ratings": rating_results.means,
    "ANOVA and Tukey": rating_results.tests,
    "Correlations": rating_results.correlations,
    "Agreement": tag_results.agreement,
    "Settle": tag_results.settle,
    "Flags against tags": tag_results.flags_against_tags,
}

context = open_page()
if not state.get("results") and context.dataset.criteria and context.dataset.reviews().empty:
    state.put("results", "Ratings")
VIEWS[state.tabs("results", "View", list(VIEWS))](context)
state.write_address()
