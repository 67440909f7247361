"""Several processes at once, kills, full and read-only disks, Ctrl-C, and a model that cannot be had."""

import os
import random
import resource
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import faults
import pytest
from browsing import free_port

from workbench import Workbench
from workbench.faithfulness import get_method


def command(wb, *arguments, **settings):
    words = [sys.executable, "-m", "workbench", "--store", wb.path, *arguments]
    return subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **settings)


def fails_with(process, message):
    error = process.communicate()[1]
    assert process.returncode != 0
    assert message in error
    assert "Traceback" not in error


def test_processes_and_threads_share_a_store(demo, wb, tmp_path):
    others = [faults.start(wb.path, kind, kind, steps) for kind, steps in [("tag", 60), ("score", 2)]]
    assert [process.stdout.readline() for process in others] == ["ready\n"] * 2

    def annotate(name):
        return [demo.tag("terse", str(number), "omission", annotator=name) for number in range(1, 7)]

    with ThreadPoolExecutor(10) as pool:
        saving = pool.map(annotate, "abcdefghij")
        wb.backup(tmp_path / "copy.duckdb")
        saved = {tag for own in saving for tag in own}
    errors = [process.communicate()[1] for process in others]
    assert [process.returncode for process in others] == [0, 0], errors
    assert saved < set(demo.tags()["id"])
    assert len(demo.tags()) == 120
    assert demo.progress("chrf++", systems=["score-0", "score-1"]) == (168, 168)
    assert set(Workbench(tmp_path / "copy.duckdb")["demo"].tags()["id"]) <= set(demo.tags()["id"])


@pytest.mark.parametrize("kind", faults.KINDS)
def test_a_kill_loses_nothing(demo, wb, kind, require_models):
    if kind == "flag":
        require_models(*get_method().models)
    faults.kill_once(wb.path, kind, "killed", random.Random(kind))


def test_a_full_disk(demo, wb, tmp_path):
    demo.tag("terse", "2", "omission", annotator="a")
    chance = random.Random(0)
    (outputs := tmp_path / "long.txt").write_text(
        "".join(f"{chance.randbytes(3000).hex()}\n" for _ in range(84))
    )

    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    fails_with(command(wb, "add-system", "demo", outputs, preexec_fn=fill_disk), "is full")
    fails_with(command(wb, "backup", tmp_path / "copy.duckdb", preexec_fn=fill_disk), "is full")
    assert not list(tmp_path.glob("copy*"))
    assert "long" not in demo.systems
    assert len(demo.tags()) == 1


@pytest.mark.parametrize("what", ["file", "folder"])
def test_a_read_only_store_can_be_read(demo, wb, what):
    demo.scores("bleu")
    before = wb.path.read_bytes()
    for path in [wb.path] if what == "file" else [*wb.path.parent.iterdir(), wb.path.parent]:
        path.chmod(0o555)
    # Root may write anywhere until it gives that up.
    powerless = ["setpriv", "--bounding-set", "-dac_override"] if os.geteuid() == 0 else []

    def scores(metric):
        words = [sys.executable, "-m", "workbench", "scores", "demo", "--metrics", metric, "--store", wb.path]
        return subprocess.Popen(
            [*powerless, *words], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )

    try:
        stored, missing = scores("bleu"), scores("length")
        assert "46.44" in stored.communicate()[0]
        fails_with(missing, "read-only")
    finally:
        wb.path.parent.chmod(0o755)
    assert wb.path.read_bytes() == before


def test_a_model_that_cannot_be_downloaded(demo, wb, tmp_path):
    nowhere = {"HF_ENDPOINT": f"http://127.0.0.1:{free_port()}", "HF_HUB_CACHE": str(tmp_path / "models")}
    fails_with(command(wb, "flags", "demo", env=os.environ | nowhere), "Cannot download the model")
    assert demo.progress("omission-rate")[0] == 0


def test_ctrl_c_keeps_what_was_done(demo, wb, require_models):
    require_models(*get_method().models)
    process = command(wb, "flags", "demo", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while not (done := demo.progress("omission-rate")[0]) and process.poll() is None:
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    fails_with(process, "Interrupted. What was finished is saved")
    assert done <= demo.progress("omission-rate")[0] < 420
