"""A real Dask scheduler with two worker processes on loopback."""

import os
import time
from collections import Counter

import pandas as pd
import pytest
from browsing import free_port
from distributed import LocalCluster

from workbench import Workbench, WorkbenchError, cluster, metrics, register_metric
from workbench.faithfulness import get_method
from workbench.quickstart import load_demo


@pytest.fixture(scope="module")
def scheduler():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as started:
        yield started.scheduler_address


@pytest.fixture
def local(tmp_path, monkeypatch):
    monkeypatch.setattr(metrics, "_registered", {})
    return load_demo(Workbench(tmp_path / "local.duckdb"))


def test_metrics_and_flags_equal_local_ones(demo, local, scheduler, cli, require_models):
    require_models(*get_method().models)
    cli("scores", "demo", "--scheduler", scheduler)
    pd.testing.assert_frame_equal(demo.scores(by="size", compute=False), local.scores(by="size"))
    few = {"size": [2, 3]}
    pd.testing.assert_frame_equal(demo.flags(few, scheduler=scheduler), local.flags(few), atol=1e-4)


def test_a_killed_worker_changes_nothing(demo, local, scheduler, tmp_path, monkeypatch):
    log, killed, client = tmp_path / "calls", tmp_path / "killed", os.getpid()
    loads = []

    def letters(output, references, triples):
        if os.getpid() != client:
            time.sleep(0.01)
            loads.append(None)
            with log.open("a") as file:
                file.write(f"{os.getpid()} {len(loads)}\n")
            if len(loads) == 50 and not killed.exists():
                killed.touch()
                os.kill(os.getpid(), 9)
        return len(output)

    register_metric("letters", letters, version="1")
    monkeypatch.setattr(type(demo.metric("letters").scorer), "batch_size", 20)
    pd.testing.assert_frame_equal(
        demo.output_scores("letters", scheduler=scheduler), local.output_scores("letters")
    )
    calls = [line.split() for line in log.read_text().splitlines()]
    assert killed.exists()
    assert len({process for process, _ in calls}) >= 2
    # The count goes on across batches only if each worker keeps one scorer, and with it one model.
    assert set(Counter(process for process, count in calls if count == "1").values()) == {1}


def test_a_workers_error_reaches_the_user(demo, local, scheduler):
    register_metric("broken", lambda output, references, triples: 1 / 0)
    with pytest.raises(WorkbenchError, match="broken"):
        demo.scores("broken", scheduler=scheduler)


def test_no_scheduler_at_the_address(demo, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with pytest.raises(WorkbenchError, match=r"The cluster at tcp://127\.0\.0\.1"):
        demo.scores("bleu", scheduler=f"tcp://127.0.0.1:{free_port()}")
