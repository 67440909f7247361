"""Altair charts and Plotly figures as SVG, PDF or PNG."""

from typing import Any

from workbench.errors import WorkbenchError, unknown

FORMATS = ("svg", "pdf", "png")


def render(figure: Any, format: str) -> str | bytes:
    if format not in FORMATS:
        raise unknown("figure format", format, FORMATS)
    if type(figure).__module__.startswith("plotly"):
        return _plotly(figure, format)
    import vl_convert

    return getattr(vl_convert, f"vegalite_to_{format}")(figure.to_dict(), allowed_base_urls=[])


def _plotly(figure: Any, format: str) -> bytes:
    import kaleido
    import plotly.graph_objects as go
    from kaleido.errors import ChromeNotFoundError

    # The dashboard's template holds placeholder colours that only Streamlit's own page can fill in.
    printable = go.Figure(figure).update_layout(template="plotly_white")
    options = {"format": format, "width": 1000, "height": figure.layout.height or 500}
    try:
        # MathJax would be fetched from the web.
        return kaleido.calc_fig_sync(printable, opts=options, kopts={"mathjax": False})
    except ChromeNotFoundError as error:
        raise WorkbenchError(
            "Saving a heat map or scatter plot needs Chrome or Chromium. Install one."
        ) from error
