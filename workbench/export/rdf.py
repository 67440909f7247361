"""A snapshot as linked data: its results as an RDF Data Cube, and where they came from in PROV."""

import re
from decimal import Decimal
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import pandas as pd
from rdflib import DCTERMS, PROV, QB, RDF, RDFS, XSD, Graph, Literal, Namespace, URIRef

from workbench.analysis.fields import spelling

if TYPE_CHECKING:
    from workbench.snapshots.snapshot import Snapshot

WB = Namespace("urn:d2t-workbench:vocabulary#")
_PREFIXES = {"wb": WB, "qb": QB, "prov": PROV, "dcterms": DCTERMS, "rdfs": RDFS, "xsd": XSD}
_MEASURE = "score"
# Optional, since a small slice has no interval, and only a leaderboard has ranks.
_ATTRIBUTES = {
    "n": "number of inputs",
    "low": "lower end of the 95% interval",
    "high": "upper end of the 95% interval",
    "rank": "rank",
    "group": "letters shared by systems that cannot be told apart",
    "signature": "the metric's signature",
}


def serialise(snapshot: "Snapshot", format: str) -> str:
    graph = _Description(snapshot).graph
    if format == "turtle":
        return graph.serialize(format="turtle")
    # The context is in the document, so that reading it needs no network.
    return (
        graph.serialize(format="json-ld", context={name: str(iri) for name, iri in _PREFIXES.items()}) + "\n"
    )


class _Description:
    def __init__(self, snapshot: "Snapshot") -> None:
        self.graph = Graph(bind_namespaces="core")
        for prefix, namespace in _PREFIXES.items():
            self.graph.bind(prefix, namespace)
        self.root = URIRef(snapshot.iri)
        self.evaluation = self._node("evaluation")
        content, settings = snapshot.content, snapshot.content["settings"]
        licence = content["licence"]
        is_address = licence and re.fullmatch(r"https?://[\w./#%~+-]+", licence, re.ASCII)
        self.terms = {DCTERMS.license: URIRef(licence) if is_address else licence}
        self._describe(
            self.root,
            [WB.Snapshot, PROV.Entity],
            {DCTERMS.identifier: snapshot.id, DCTERMS.title: snapshot.title, **self.terms}
            | {PROV.generatedAtTime: snapshot.time, PROV.wasGeneratedBy: self.evaluation},
        )
        self._provenance(snapshot)
        self._cube("leaderboard", snapshot.leaderboard(), [])
        if settings["by"]:
            self._cube("slices", snapshot.scores(), settings["by"])

    def _provenance(self, snapshot: "Snapshot") -> None:
        content, settings = snapshot.content, snapshot.content["settings"]
        dataset = content["dataset"]
        used = [
            self._describe(
                self._node("inputs"),
                [WB.TestSet, PROV.Entity],
                {RDFS.label: dataset["name"], DCTERMS.language: dataset["lang"]}
                | {WB[key]: dataset[key] for key in ("task", "inputs", "sha256")},
            )
        ]
        for system in content["systems"]:
            values = {RDFS.label: system["name"], WB.outputs: system["outputs"], WB.sha256: system["sha256"]}
            used.append(
                self._describe(self._node("system", system["name"]), [WB.System, PROV.Entity], values)
            )
        for metric in content["metrics"]:
            models = [
                self._describe(
                    self._node("model", identity),
                    [WB.Model, PROV.Entity],
                    dict(zip((RDFS.label, WB.revision), identity.rsplit("@", 1), strict=False)),
                )
                for identity in metric["models"]
            ]
            values = {RDFS.label: metric["name"], DCTERMS.title: metric["label"], WB.sha256: metric["sha256"]}
            values |= {WB.higherIsBetter: metric["higher_is_better"], WB.model: models}
            used += [
                self._describe(self._node("metric", metric["name"]), [WB.Metric, PROV.Plan], values),
                *models,
            ]
        agents = [
            self._describe(
                self._node("software", name), [PROV.SoftwareAgent], {RDFS.label: name, WB.version: version}
            )
            for name, version in snapshot.software.items()
        ]
        filters = [f"{key} = {', '.join(values)}" for key, values in settings["where"].items()]
        self._describe(
            self.evaluation,
            [PROV.Activity],
            {
                PROV.used: used,
                PROV.wasAssociatedWith: agents,
                PROV.endedAtTime: snapshot.time,
                WB.filter: filters,
            }
            | {WB[key]: value for key, value in settings["options"].items()},
        )

    def _cube(self, name: str, table: pd.DataFrame, fields: list[str]) -> None:
        cube = self._node(name)
        dimensions = {"system": WB.system, "metric": WB.metric} | {
            each: self._node("field", each) for each in fields
        }
        attributes = [column for column in _ATTRIBUTES if column in table and column not in fields]
        ranges = {"system": WB.System, "metric": WB.Metric}
        for column, term in dimensions.items():
            values = {RDFS.label: column, RDFS.range: ranges.get(column, XSD.string)}
            self._describe(term, [QB.DimensionProperty, RDF.Property], values)
        self._describe(
            WB[_MEASURE], [QB.MeasureProperty, RDF.Property], {RDFS.label: _MEASURE, RDFS.range: XSD.decimal}
        )
        for column in attributes:
            self._describe(
                WB[column], [QB.AttributeProperty, RDF.Property], {RDFS.label: _ATTRIBUTES[column]}
            )
        roles = [(QB.dimension, term) for term in dimensions.values()] + [(QB.measure, WB[_MEASURE])]
        components = [
            self._describe(self._node(name, "component", number), [QB.ComponentSpecification], {role: term})
            for number, (role, term) in enumerate(
                [*roles, *((QB.attribute, WB[each]) for each in attributes)]
            )
        ]
        structure = self._describe(
            self._node(name, "structure"), [QB.DataStructureDefinition], {QB.component: components}
        )
        self._describe(
            cube,
            [QB.DataSet, PROV.Entity, WB[name.capitalize()]],
            {QB.structure: structure, DCTERMS.isPartOf: self.root, PROV.wasGeneratedBy: self.evaluation}
            | {RDFS.label: name, RDFS.comment: table.attrs["notes"], **self.terms},
        )
        for number, row in enumerate(table[table[_MEASURE].notna()].to_dict("records")):
            place = {
                term: self._node(column, row[column]) if column in ranges else spelling(row[column])
                for column, term in dimensions.items()
            }
            measured = {
                WB[column]: row[column] for column in (_MEASURE, *attributes) if pd.notna(row[column])
            }
            self._describe(
                self._node(name, number), [QB.Observation], {QB.dataSet: cube, **place, **measured}
            )

    def _node(self, *path: object) -> URIRef:
        return URIRef(f"{self.root}#{'/'.join(quote(str(part), safe='') for part in path)}")

    def _describe(self, subject: URIRef, types: list[URIRef], properties: dict[URIRef, Any]) -> URIRef:
        for predicate, values in {RDF.type: types, **properties}.items():
            for value in values if isinstance(values, list) else [values]:
                if value is not None:
                    self.graph.add((subject, predicate, _term(value)))
        return subject


def _term(value: Any) -> URIRef | Literal:
    if isinstance(value, URIRef):
        return value
    # Turtle would write a double with only seven digits.
    return Literal(Decimal(repr(value)) if isinstance(value, float) else value)
