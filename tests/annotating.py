"""Scripted annotators, who send what the tagging component sends. Their judgements are made up."""

from uuid import uuid4

from workbench.annotation.assigned_desk import AssignedDesk


def event(reference, **change):
    return {"ref": reference, "change": uuid4().hex, **change}


def mark(reference, kind, **details):
    return event(reference, mark={"id": uuid4().hex, "kind": kind, **details})


def desk_of(dataset, campaign, annotator):
    return AssignedDesk(dataset._database, dataset.name, campaign, annotator)


def save(desk, *events):
    """The reasons for which events were refused."""
    return list(desk.answer({"op": "save", "events": list(events)})["refused"].values())


def complete(dataset, campaign, judge):
    """`judge` takes an assignment, and returns its tags and its ratings. Fluency is rated before the data."""
    for annotator, tasks in campaign.assignments().groupby("annotator"):
        events = []
        for task in tasks.itertuples():
            tags, ratings = judge(task)
            for name, value in ratings.items():
                events.append(event(task.place, criterion=name, value=value))
                events += [mark(task.place, "revealed")] if name == "fluency" else []
            events += [*(mark(task.place, "error", **tag) for tag in tags), mark(task.place, "reviewed")]
        assert save(desk_of(dataset, campaign.name, annotator), *events) == []


def small_dataset(wb, systems=("a", "b"), inputs=24, name="small"):
    """Model-written texts, with two categories of unequal size."""
    rows = [
        {
            "id": str(n),
            "triples": [[f"Town_{n}", "country", "Norway"], [f"Town_{n}", "rank", str(n)]][: 1 + n % 2],
            "references": [f"Town {n} is in Norway."],
            "category": "rare" if n < inputs / 4 else "common",
        }
        for n in range(inputs)
    ]
    dataset = wb.add_dataset(name, rows)
    for number, system in enumerate(systems):
        dataset.add_system(system, [f"Town {n} lies in Norway{' again' * number}." for n in range(inputs)])
    return dataset


def saved(page):
    page.locator('.wb-tagger[data-pending="0"]').wait_for()


def at_output(page, index):
    page.locator(f'.wb-tagger[data-index="{index}"]').wait_for()


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)
