import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath

import pandas as pd
import pytest
from browsing import free_port

from workbench import fetch


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """Serves a folder on loopback as the mirror, and returns the list of paths asked for."""
    monkeypatch.setenv(fetch.CACHE_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    servers, asked = [], []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    def start(folder):
        if folder:
            servers.append(ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)))
            threading.Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        port = servers[-1].server_port if folder else free_port()
        monkeypatch.setenv(fetch.MIRROR_VARIABLE, f"http://127.0.0.1:{port}")
        return asked

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def test_webnlg(wb, cli, mirror, public_data):
    asked = mirror(public_data)
    assert "CC BY-NC-SA 4.0" in cli("fetch", "webnlg2020").stderr
    dataset = wb["webnlg2020"]
    assert dataset.list_systems()[["outputs", "note"]].values.tolist() == [[1779, ""]] * 16
    assert dataset.values("instance_type") == {"seen": 490, "unseen categories": 896, "unseen entities": 393}
    published = pd.read_csv(public_data / "webnlg2020/en/ratings.csv")
    fluency = dataset.ratings().query("criterion == 'Fluency'")["value"]
    assert (len(fluency), fluency.sum()) == (len(published), published["Fluency"].sum())
    asked.clear()
    cli("fetch", "webnlg2020")
    assert (asked, len(dataset.systems)) == ([], 16)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["webnlg2020", "--lang", "ru"], ["webnlg2020-ru", "rdf-to-text", "ru", 1102, 7]),
        (["e2e"], ["e2e", "rdf-to-text", "en", 630, 21]),
    ],
)
def test_other_tasks(wb, cli, mirror, public_data, arguments, expected):
    mirror(public_data)
    assert "Warning" not in cli("fetch", *arguments).stderr
    assert wb.list_datasets().values.tolist() == [expected]


def test_no_network_is_one_line(cli, mirror):
    mirror(None)
    (line,) = cli("fetch", "e2e", succeeds=False).output.splitlines()
    assert "Cannot reach 127.0.0.1" in line


def test_a_changed_or_missing_file_imports_nothing(wb, cli, mirror, public_data, tmp_path):
    folder = shutil.copytree(public_data / "e2e", tmp_path / "site" / "e2e", copy_function=shutil.copyfile)
    (folder / "outputs").chmod(0o755)
    mirror(folder.parent)
    (folder / "outputs/tgen.tsv").write_text("changed")
    assert "tgen.tsv does not have the expected checksum" in cli("fetch", "e2e", succeeds=False).stderr
    (folder / "outputs/tgen.tsv").unlink()
    assert "answered 404" in cli("fetch", "e2e", succeeds=False).stderr
    assert wb.datasets == []


def test_publishers_addresses(monkeypatch):
    monkeypatch.delenv(fetch.MIRROR_VARIABLE, raising=False)
    task = fetch.find_task("webnlg2020")
    endings = {
        "test.xml": "/en/test/rdf-to-text-generation-test-data-with-refs-en.xml",
        "instance-types.json": "/en/test/rdf-to-text-generation-test-instance-types.json",
        "outputs/bt5.txt": "/submissions/rdf2text/en/bt5/primary.en",
        "ratings-original/bt5.json": "/evaluation/human-evaluation/results/en/bt5/primary.json",
    }
    for name, ending in endings.items():
        assert fetch.address(task, PurePosixPath(task.folder, name)).endswith(ending)
