"""Finding metrics by name, and registering one's own."""

import os
import subprocess
import sys
import threading

import pytest
from metrics.metric_cases import case, corpus_score, text_scores

from workbench import Workbench, WorkbenchError, metrics
from workbench.metrics import get_metric, metric_names, register_metric


@pytest.fixture(autouse=True)
def empty_registry(monkeypatch):
    monkeypatch.setattr(metrics, "_registered", {})


def run_python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, check=True
    ).stdout


def test_every_name_finds_its_metric():
    assert [get_metric(name.upper()).name for name in metric_names()] == metric_names()
    assert get_metric("meteor").name == "meteor-nltk"
    with pytest.raises(WorkbenchError, match=r"'rouge'.*bleu, chrf\+\+, ter"):
        get_metric("rouge")


def test_looking_metrics_up_loads_nothing_heavy():
    code = """
import sys
from workbench.metrics import get_metric, metric_names
[get_metric(name, lang=lang).scorer.key for name in metric_names() for lang in ("en", "ru", "tr", "zh")]
print({"torch", "numba", "nltk", "transformers", "huggingface_hub"} & set(sys.modules))
"""
    assert run_python(code).strip() == "set()"


def test_options_that_change_statistics_change_the_key():
    settings = [{}, {"lowercase": True}, {"tokenize": "intl"}, {"lang": "zh"}]
    assert len({get_metric("bleu", **options).scorer.key for options in settings}) == 4
    assert get_metric("bleu", lang="de").scorer.key == get_metric("bleu").scorer.key


def test_a_function_becomes_a_mean():
    register_metric("Mine", lambda output, references, triples: len(output) + len(references) + len(triples))
    cases = [case(["a", "b"], "xy", "", triples=[("s", "p", "o")])]
    assert text_scores("Mine", cases) == [5, 3]
    assert corpus_score("Mine", cases) == 4
    assert metric_names()[-1] == "Mine"


def key_of(source):
    namespace = {"__name__": "__main__"}
    exec(source, namespace)
    register_metric("mine", namespace["f"])
    return get_metric("mine").scorer.key


@pytest.mark.parametrize(
    "source",
    [
        "f = lambda o, r, t: VALUE",
        "f = lambda o, r, t, k=VALUE: k",
        "K = {'a': [VALUE]}\nf = lambda o, r, t: sum(K[x][0] for x in 'a')",
        "f = (lambda k: lambda o, r, t: k)(VALUE)",
        "def g(n): return g(n - 1) if n else VALUE\nf = lambda o, r, t: g(2)",
        "import functools\nf = functools.partial(lambda k, o, r, t: k, VALUE)",
        "import functools\n@functools.cache\ndef g(): return VALUE\nf = lambda o, r, t: g()",
        "import re\nP = re.compile('VALUE')\nf = lambda o, r, t: len(P.findall(o))",
        "import numpy\nW = numpy.full(5000, 1.0)\nW[2500] = VALUE\nf = lambda o, r, t: W.sum()",
        "import pandas\nW = pandas.DataFrame({'a': [VALUE], 'b': 'x'})\nf = lambda o, r, t: W.a[0]",
        "import torch\nN = torch.nn.Linear(1, 1, False)\nN.weight.data[:] = VALUE\nf = lambda o, r, t: N.weight",
        "class C:\n  def __call__(self, o, r, t): return VALUE\nf = C()",
        "class C:\n  @staticmethod\n  def g(): return VALUE\nf = lambda o, r, t: C.g()",
        "import dataclasses\n@dataclasses.dataclass\nclass C:\n  k: int\n  def m(s, *a): return s.k\nf = C(VALUE).m",
        "import types\nm = types.ModuleType('m')\nexec('def g(): return VALUE', vars(m))\nf = lambda *a: m.g()",
        "import math\ng = [0, math.floor, math.ceil][VALUE]\nf = lambda o, r, t: g(0.5)",
    ],
)
def test_the_key_follows_all_that_the_function_refers_to(source):
    first, second = (source.replace("VALUE", value) for value in "12")
    assert key_of(first) == key_of(f"# moved down\n\n{first}") != key_of(second)


def test_the_key_is_the_same_in_another_process():
    code = """
from workbench.metrics import get_metric, register_metric
STOP = {"a", "an", "the", "of"}
register_metric("mine", lambda o, r, t: o in STOP or o in {"x", "y", "z"})
print(get_metric("mine").scorer.key)
"""
    assert run_python(code, PYTHONHASHSEED="1") == run_python(code, PYTHONHASHSEED="2")


def test_stored_values_are_reused_until_something_changes(tmp_path):
    dataset = Workbench(tmp_path / "store.duckdb").add_dataset(
        "d", [{"id": "1", "triples": [["s", "p", "o"]]}]
    )
    dataset.add_system("s", ["abc"])
    calls, factor = [], 1

    def scaled_length(output, references, triples):
        calls.append(output)
        return factor * len(output)

    register_metric("mine", scaled_length)
    assert [dataset.scores(["mine"])["score"].item() for _ in range(2)] == [3, 3]
    assert calls == ["abc"]
    factor = 2
    assert dataset.scores(["mine"])["score"].item() == 6


def test_a_function_that_changes_during_a_run_stores_nothing_more():
    factor = 1
    register_metric("mine", lambda output, references, triples: factor)
    scorer = get_metric("mine").scorer
    factor = 2
    with pytest.raises(WorkbenchError, match="changed while it ran"):
        scorer.measure([case([], "a")])


def test_a_version_stands_in_for_what_has_no_fingerprint():
    lock = threading.Lock()

    def locked(output, references, triples):
        return lock.locked()

    register_metric("mine", locked)
    with pytest.raises(WorkbenchError, match="version="):
        get_metric("mine")
    keys = set()
    for version in ("1", "2", "1"):
        register_metric("mine", locked, version=version)
        keys.add(get_metric("mine").scorer.key)
    assert len(keys) == 2


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda o, r, t: 1 / 0, "input 1, raised ZeroDivisionError"),
        (lambda o: 1, "raised TypeError"),
        (lambda o, r, t: float("nan"), "returned nan"),
        (lambda o, r, t: None, "returned None"),
        (lambda o, r, t: "1", "returned '1'"),
    ],
)
def test_a_failing_function_says_why(function, message):
    register_metric("mine", function)
    with pytest.raises(WorkbenchError, match=message):
        text_scores("mine", [case([], "a")])


@pytest.mark.parametrize(
    ("name", "function", "needs"),
    [("BLEU", len, ()), ("meteor", len, ()), ("a,b", len, ()), ("a", 3, ()), ("a", len, "references")],
)
def test_a_bad_registration_is_refused(name, function, needs):
    with pytest.raises(WorkbenchError):
        register_metric(name, function, needs=needs)
