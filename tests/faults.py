"""Processes that share a store, or are killed while they use it. For tests and benchmarks.

Run as a script, it does one kind of work and prints a line for each step that the store has acknowledged.
"""

import itertools
import random
import signal
import subprocess
import sys
import time

from workbench import Workbench
from workbench.records import Case

KINDS = ("import", "score", "flag", "tag")


def texts_of(name, dataset):
    return [f"{references[0]} ({name})" for references in dataset.inputs()["references"]]


def work(store, kind, label, steps=None):
    dataset = Workbench(store)["demo"]
    metric = {"score": "chrf++", "flag": "omission-rate"}.get(kind)
    if metric:
        # Loads the model or the compiled code, so that a kill meets the work itself.
        scorer = dataset.metric(metric).scorer
        scorer.measure([Case(dataset.example("1").input, ["ready"])])
        type(scorer).batch_size = 4
    print("ready", flush=True)
    for step in itertools.islice(itertools.count(), int(steps) if steps else None):
        name, start = f"{label}-{step}", time.perf_counter()
        if kind == "tag":
            name = dataset.tag("terse", str(step % 84 + 1), "disfluency", annotator=label, note=name)
        else:
            dataset.add_system(name, texts_of(name, dataset))
        print(name, time.perf_counter() - start, flush=True)
        if metric:
            dataset.scores(metric, systems=[name], resamples=0)


def start(store, kind, label, steps=""):
    command = [sys.executable, "-W", "ignore", __file__, str(store), kind, label, str(steps)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def kill_once(store, kind, label, chance: random.Random):
    """Kills a process at a random moment, checks the store, and returns how many steps it had acknowledged."""
    process = start(store, kind, label)
    assert process.stdout.readline() == "ready\n", process.communicate()[1]
    time.sleep(chance.uniform(0.05, 0.9))
    process.send_signal(signal.SIGKILL)
    acknowledged = {line.split()[0] for line in process.stdout.readlines() if line.endswith("\n")}
    process.communicate()
    assert process.returncode == -signal.SIGKILL

    dataset = Workbench(store)["demo"]
    assert acknowledged <= set(dataset.tags()["id"] if kind == "tag" else dataset.systems)
    added = [name for name in dataset.systems if name.startswith(f"{label}-")]
    assert len(added) <= len(acknowledged) + 1
    for name in added[-2:]:
        assert dataset.outputs(systems=[name])["text"].tolist() == texts_of(name, dataset)
    if added and kind in ("score", "flag"):
        metric, few = "chrf++" if kind == "score" else "omission-rate", {"size": [1, 2]}
        assert dataset.scores(metric, where=few, systems=added[-1:])["score"].notna().all()
        assert dataset.progress(metric, few, added[-1:]) == (24, 24)
    return len(acknowledged)


if __name__ == "__main__":
    work(*sys.argv[1:])
