"""Setting up campaigns."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Any, TypedDict, Unpack

import numpy as np

from workbench.annotation import assignment, taxonomies
from workbench.annotation.assignment import Task
from workbench.annotation.criteria import checked_criteria, checked_questions
from workbench.annotation.marks import judged_outputs
from workbench.annotation.sampling import Sample
from workbench.annotation.work import CASUAL, FLAG_REVIEW, IMPORTED, MAIN, TRAINING
from workbench.api.base import warn
from workbench.api.campaign import Campaign
from workbench.api.sampling import Sampling
from workbench.api.taxonomy import Taxonomy
from workbench.arguments import as_list, checked_name, is_whole_number
from workbench.errors import WorkbenchError, unknown
from workbench.store import people
from workbench.store.people import Row
from workbench.study import Study


class Design(TypedDict, total=False):
    # The error types to tag: the dataset's by default, a built-in taxonomy's name, or [] for ratings alone.
    types: Any
    # "webnlg2023", or records of name, kind, question, low, high, labels and before_data.
    criteria: Any
    # How many of the sample everyone judges: a number, or a share below 1.
    overlap: float
    # How many outputs from outside the sample everyone judges first.
    training: int
    # Records of question, options and answer.
    screening: Any
    instructions: str
    blind: bool


class Campaigning(Sampling, Taxonomy):
    @property
    def campaigns(self) -> list[str]:
        """The campaigns that have assignments."""
        work = self._work()
        return [name for name in work.designs if work.is_sample(name)]

    def campaign(self, name: str) -> Campaign:
        if name not in self.campaigns:
            raise unknown("campaign", name, self.campaigns)
        return Campaign(self, name)

    def create_campaign(
        self, name: str, sample: Sample, annotators: Iterable[str], **design: Unpack[Design]
    ) -> Campaign:
        """Assigns a `sample` or `sample_by_flag` to the annotators, who judge it blind through their own links."""
        if unexpected := design.keys() - Design.__annotations__.keys():
            raise unknown("option", min(unexpected), Design.__annotations__)
        if not isinstance(sample, Sample) or sample.dataset != self.name:
            raise WorkbenchError(
                "A campaign takes what this dataset's `sample` or `sample_by_flag` returned."
            )
        people_named = [checked_name("annotator", each).strip() for each in as_list(annotators)]
        if not people_named or len(set(people_named)) < len(people_named):
            raise WorkbenchError("Name at least one annotator, and each only once.")
        record: dict[str, Any] = {
            "sample": sample.method,
            "overlap": _overlap(design.get("overlap", 0), len(sample), len(people_named)),
            "criteria": checked_criteria(design.get("criteria")),
            "screening": checked_questions(design.get("screening")),
            "instructions": str(design.get("instructions") or ""),
            "blind": bool(design.get("blind", True)),
        }
        rows = _assignments(self._study(), sample, people_named, record["overlap"], design.get("training", 0))
        with self._database.write():
            self._check_free(checked_name("campaign", name))
            record["types"] = self._offered_types(design.get("types"))
            if not record["types"] and not record["criteria"]:
                raise WorkbenchError("A campaign needs error types to tag, criteria to rate, or both.")
            campaign = {"campaign": name, "design": json.dumps(record), "frame": json.dumps(sample.frame)}
            people.append(self._database, "campaign", self.name, [campaign])
            people.append(self._database, "assignment", self.name, [row | {"campaign": name} for row in rows])
        return Campaign(self, name)

    def _check_free(self, name: str) -> None:
        work = self._work()
        if name in (CASUAL, FLAG_REVIEW, IMPORTED):
            raise WorkbenchError(f"The name '{name}' is kept for work outside campaigns.")
        if name in work.designs or (work.ratings["campaign"] == name).any():
            raise WorkbenchError(f"The dataset '{self.name}' already has a campaign named '{name}'.")

    def _offered_types(self, types: Any) -> list[str]:
        if types is None:
            return list(self.taxonomy)
        if isinstance(types, str) and types in taxonomies.BUILT_IN:
            return self._add_types(taxonomies.built_in(types))
        return list(dict.fromkeys(self._tag_type(name, self._study()) for name in as_list(types)))


def _overlap(given: Any, size: int, annotators: int) -> int:
    is_share = isinstance(given, float) and 0 <= given <= 1
    count = max(round(given * size), int(given > 0)) if is_share else given
    if not is_whole_number(count) or not 0 <= count <= size:
        raise WorkbenchError(
            f"The overlap is a share, or a number up to the sample's {size:,}; got {given!r}."
        )
    if count and annotators < 2:
        raise WorkbenchError("An overlap takes at least two annotators.")
    return int(count)


def _assignments(
    study: Study, sample: Sample, annotators: list[str], overlap: int, training: int
) -> list[Row]:
    random = np.random.default_rng([sample.method["seed"], 1])
    systems, units = sample.systems, sample.table.to_dict("records")
    tasks, chance = _tasks(sample, len(annotators), overlap, random)
    if idle := [
        name for index, name in enumerate(annotators) if index not in {task.annotator for task in tasks}
    ]:
        raise WorkbenchError(f"The sample is too small to give {', '.join(idle)} anything to judge.")
    unsampled = sorted(set(sample.frame) - set(sample.table["input_id"]))
    if not is_whole_number(training) or not 0 <= training <= len(unsampled):
        raise WorkbenchError(
            f"Training takes inputs from outside the sample: up to {len(unsampled):,}, not {training!r}."
        )
    practice = [
        (systems[index % len(systems)], study.position(unsampled[picked]), {"stage": TRAINING})
        for index, picked in enumerate(random.choice(len(unsampled), training, replace=False))
    ]
    planned = []
    for index, annotator in enumerate(annotators):
        own = [
            (systems[task.system], study.position(unit["input_id"]), details)
            for task in tasks
            if task.annotator == index
            for unit in [units[task.unit]]
            for details in [
                {"stage": MAIN, "stratum": unit["stratum"], "probability": unit["probability"] * chance}
            ]
        ]
        # Shuffled, so that a text's place says nothing of its system.
        order = [part[at] for part in (practice, own) for at in random.permutation(len(part))]
        planned += [
            ((system, position), details | {"annotator": annotator, "place": place})
            for place, (system, position, details) in enumerate(order)
        ]
    judged = judged_outputs(study, (output for output, _ in planned))
    if any(row["text"] is None for row in judged.values()):
        raise WorkbenchError("The systems have changed since the sample was drawn. Draw it again.")
    return [judged[output] | details for output, details in planned]


def _tasks(
    sample: Sample, annotators: int, overlap: int, random: np.random.Generator
) -> tuple[list[Task], float]:
    """The tasks, and the chance that an output of the sample is among them."""
    table, systems = sample.table, len(sample.systems)
    if "system" in table:
        outputs = list(zip(map(sample.systems.index, table["system"]), table["input_id"], strict=True))
        tasks = list(assignment.deal(outputs, annotators, overlap, random))
        if max(Counter((task.annotator, outputs[task.unit][1]) for task in tasks).values()) > 1:
            warn(
                "The sample holds more outputs for some input than there are free annotators, who meet it again."
            )
        return tasks, 1.0
    side = max(systems, annotators)
    if systems > 1 and ((len(table) - overlap) % side or overlap % systems):
        warn(
            "Annotators meet the systems only nearly equally often. For complete Latin squares, make the overlap "
            f"a multiple of {systems}, and the rest of the sample a multiple of {side}."
        )
    shape = (len(table), systems, annotators, overlap)
    return assignment.latin_squares(*shape, random), assignment.chance_of_being_judged(*shape)
