"""Omission and hallucination flags, and the templates that they test."""

from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Unpack

import numpy as np
import pandas as pd

from workbench.analysis.intervals import rate_interval
from workbench.api.base import Names, Options, Selection, Where
from workbench.api.filtering import Filtering
from workbench.errors import WorkbenchError
from workbench.faithfulness import STATISTICS, Judgement, Method, check_template, verbalise
from workbench.readers.templates import read_templates
from workbench.store import catalog


class Flagging(Filtering):
    def flags(self, where: Where = None, systems: Names = None, **options: Unpack[Options]) -> pd.DataFrame:
        """system, input_id, omission, hallucination, omission_score, hallucination_score."""
        return self._flag_table(*self._flagged(where, systems, options))

    def fact_flags(
        self, where: Where = None, systems: Names = None, **options: Unpack[Options]
    ) -> pd.DataFrame:
        """system, input_id, fact, predicate, status, probability, repeated, words, evidence."""
        selection, method = self._flagged(where, systems, options)
        rows = [
            (
                *(
                    system,
                    item.id,
                    index,
                    item.triples[index][1],
                    fact.status,
                    fact.probability,
                    fact.repeated,
                ),
                " … ".join(text[start:end] for start, end in fact.spans),
                fact.evidence,
            )
            for system, position, text, judgement in self._judgements(selection, method)
            for item in [selection.study.inputs[position]]
            for index, fact in enumerate(judgement.facts)
        ]
        columns = [
            "system",
            "input_id",
            "fact",
            "predicate",
            "status",
            "probability",
            "repeated",
            "words",
            "evidence",
        ]
        return selection.finish(pd.DataFrame(rows, columns=columns))

    def unsupported_spans(
        self, where: Where = None, systems: Names = None, **options: Unpack[Options]
    ) -> pd.DataFrame:
        """system, input_id, start, end, words, kind, evidence."""
        selection, method = self._flagged(where, systems, options)
        inputs = selection.study.inputs
        rows = [
            (
                system,
                inputs[position].id,
                span.start,
                span.end,
                text[span.start : span.end],
                span.kind,
                span.evidence,
            )
            for system, position, text, judgement in self._judgements(selection, method)
            for span in judgement.unsupported
        ]
        columns = ["system", "input_id", "start", "end", "words", "kind", "evidence"]
        return selection.finish(pd.DataFrame(rows, columns=columns))

    def omissions_by_predicate(
        self, where: Where = None, systems: Names = None, **options: Unpack[Options]
    ) -> pd.DataFrame:
        """How often each predicate's own facts are not said: system, predicate, n, facts, omitted, rate, low, high.

        `scores("omission-rate", by="predicate")` counts every fact of the inputs that have the predicate.
        """
        selection = self._select(where, systems, options)
        study, names = selection.study, selection.systems
        method = self._method(study, options)
        shared = study.scorable(method, names).all(axis=0) & selection.inputs
        if (left_out := int((selection.inputs & ~shared).sum())) and names:
            selection.warn(
                f"{left_out:,} inputs are left out, since not every system has an output with facts."
            )
        self._ensure(selection, method, study.present(names) & shared, "Flags", options)
        positions = np.flatnonzero(shared)
        predicates = [
            [predicate for _, predicate, _ in study.inputs[position].triples] for position in positions
        ]
        facts = pd.DataFrame(
            {
                "predicate": [predicate for each in predicates for predicate in each],
                "position": np.repeat(positions, study.sizes[positions]),
            }
        )
        not_said = study.facts_not_said(method, names, positions)
        counts = pd.concat([facts.assign(facts=1.0), pd.DataFrame(not_said.T)], axis=1)
        rows = []
        for predicate, group in (
            counts.groupby(["predicate", "position"]).sum(skipna=False).groupby("predicate")
        ):
            events, trials = group.drop(columns="facts").to_numpy(), group[["facts"]].to_numpy()
            total = int(trials.sum())
            for name, omitted, low, high in zip(
                names, events.sum(axis=0), *rate_interval(events, trials), strict=True
            ):
                rows.append((name, predicate, len(group), total, omitted, omitted / total, low, high))
        table = pd.DataFrame(
            rows, columns=["system", "predicate", "n", "facts", "omitted", "rate", "low", "high"]
        )
        return selection.finish(table.astype({"omitted": "Int64"}))

    def flagging_method(self, **options: Unpack[Options]) -> Method:
        """The method, with its models, signature and any caveat for this dataset's language."""
        return self._method(self._study(), options)

    def templates(self) -> pd.DataFrame:
        """How each predicate is put into words: predicate, inputs, template (empty if automatic), example."""
        study = self._study()
        templates = study.setting("templates", {})
        examples = {triple[1]: triple for item in reversed(study.inputs) for triple in item.triples}
        rows = [
            (
                predicate,
                len(positions),
                templates.get(predicate, ""),
                verbalise(examples[predicate], templates),
            )
            for predicate, positions in (study.fields.slices("predicate") if examples else {}).items()
            if predicate in examples
        ]
        return pd.DataFrame(rows, columns=["predicate", "inputs", "template", "example"])

    def set_templates(self, templates: Mapping[str, str | None] | str | PathLike[str]) -> None:
        """Adds templates such as `<s> plays <o>.`, by predicate or from a file. None restores the automatic one.

        Only the inputs whose sentences change are flagged again.
        """
        changes = (
            templates if isinstance(templates, Mapping) else read_templates(Path(templates), check_template)
        )
        for template in filter(None, changes.values()):
            check_template(template)
        with self._database.write():
            study = self._study()
            if changes and not changes.keys() & study.fields.slices("predicate").keys():
                raise WorkbenchError(
                    f"None of these predicates is in the dataset: {', '.join(list(changes)[:5])}."
                )
            merged = {**study.setting("templates", {}), **changes}
            kept = {predicate: template for predicate, template in merged.items() if template}
            catalog.set_setting(self._database, study.row.id, "templates", kept)

    def _flagged(self, where: Where, systems: Names, options: Options) -> tuple[Selection, Method]:
        selection = self._select(where, systems, options)
        method = self._method(selection.study, options)
        self._ensure(selection, method, selection.outputs, "Flags", options)
        return selection, method

    def _flag_table(self, selection: Selection, method: Method, grade: str = "score") -> pd.DataFrame:
        study = selection.study
        rows, positions = selection.cells(study.measured(method, selection.systems))
        everything = np.reshape(
            study.statistics(method, selection.systems), (-1, len(study.inputs), method.width)
        )
        values = dict(zip(STATISTICS, everything[rows, positions].T, strict=True))
        table = selection.table(
            rows,
            positions,
            omission=values["omission"] > 0,
            hallucination=values["hallucination"] > 0,
            **{name: values[name] for name in (f"omission_{grade}", f"hallucination_{grade}")},
        )
        table.attrs["signature"] = method.signature([])
        return selection.finish(table)

    def _judgements(self, selection: Selection, method: Method) -> Iterator[tuple[str, int, str, Judgement]]:
        rows, positions = selection.cells()
        details = selection.study.details(method, selection.systems, rows, positions)
        texts = self._texts_of(selection, rows, positions)
        for row, position, text, detail in zip(rows, positions, texts, details, strict=True):
            if detail:
                yield selection.systems[row], position, text, Judgement.from_json(detail)
