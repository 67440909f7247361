"""What the store of each format in tests/store/formats/ shows through the public API."""

import warnings


def contents(store):
    dataset = store["towns"]
    campaign = dataset.campaign("pilot")
    frozen = store.snapshot(store.snapshots()["id"][0])
    with warnings.catch_warnings(action="ignore"):
        tables = {
            "inputs": dataset.inputs(),
            "outputs": dataset.outputs()[["system", "input_id", "text"]],
            "scores": dataset.scores(
                ["bleu", "chrf++", "ter"], systems=["odd <b>"], compute=False, resamples=0
            ),
            "imported scores": dataset.output_scores("elsewhere", systems=["plain"]),
            "templates": dataset.templates()[["predicate", "template"]],
            "types": dataset.error_types(),
            "tags": dataset.tags(),
            "history": dataset.tag_history(dataset.tags()["id"][1]),
            "reviews": dataset.reviews(),
            "ratings": dataset.ratings(),
            "assignments": campaign.assignments(),
            "links": campaign.links("http://localhost"),
            "snapshot": frozen.scores(),
        }
    return {
        name: {column: " | ".join(map(_written, table[column])) for column in table}
        for name, table in tables.items()
    }


def _written(value):
    return f"{value:.6f}" if isinstance(value, float) else str(value)
