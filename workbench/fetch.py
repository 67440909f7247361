"""Downloading a whole shared task: its test set, every system's outputs, and any human ratings."""

import json
import os
import warnings
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import quote, urlsplit

from workbench.api.dataset import Dataset
from workbench.api.workbench import Workbench
from workbench.errors import CoverageWarning, WorkbenchError, unknown
from workbench.quickstart import load_files

CACHE_VARIABLE = "WORKBENCH_CACHE"
# A server that holds the files under the same names as the cache does.
MIRROR_VARIABLE = "WORKBENCH_MIRROR"

_WEBNLG = "https://gitlab.com/shimorina/webnlg-dataset/-/raw/master/release_v3.0"
_CHALLENGE = (
    "https://raw.githubusercontent.com/WebNLG/challenge-2020/328b4c252abd9ca36471f390f9fcbd2650798088"
)
_E2E = "https://raw.githubusercontent.com/tuetschek/e2e-dataset/ab0d967dd5729ce455ef14ba9ffafc456a335264"
_E2E_EVAL = "https://raw.githubusercontent.com/tuetschek/e2e-eval/412dcfd59a6152161228077b351ec8eeed2b439e"
_RATINGS = "ratings-original"
_INSTANCE_TYPES = {"type1": "seen", "type2": "unseen entities", "type3": "unseen categories"}


@dataclass(frozen=True)
class SharedTask:
    title: str
    lang: str
    default_name: str
    licence: str
    # Its folder in the cache, and the addresses of its files there.
    folder: str
    test_set: tuple[str, str]
    outputs: str
    instance_types: str | None = None


@dataclass(frozen=True)
class TaskFiles:
    test_set: Path
    outputs: dict[str, Path]
    instance_types: Path | None
    # One file a system.
    ratings: Path | None


def _webnlg(lang: str, language: str) -> SharedTask:
    prefix = f"{_WEBNLG}/{lang}/test/rdf-to-text-generation-test"
    return SharedTask(
        f"WebNLG 2020 ({language})",
        lang,
        "webnlg2020" if lang == "en" else f"webnlg2020-{lang}",
        "WebNLG is licensed CC BY-NC-SA 4.0: credit it, use it non-commercially, and share alike. "
        "Cite Castro Ferreira et al. (2020).",
        f"webnlg2020/{lang}",
        ("test.xml", f"{prefix}-data-with-refs-{lang}.xml"),
        f"{_CHALLENGE}/submissions/rdf2text/{lang}/{{system}}/primary.{lang}",
        f"{prefix}-instance-types.json" if lang == "en" else None,
    )


TASKS = {
    "webnlg2020": {"en": _webnlg("en", "English"), "ru": _webnlg("ru", "Russian")},
    "e2e": {
        "en": SharedTask(
            "E2E NLG Challenge",
            "en",
            "e2e",
            "The E2E dataset is licensed CC BY-SA 4.0: credit it, and share alike. Cite Dušek et al. (2020).",
            "e2e",
            ("testset_w_refs.csv", f"{_E2E}/testset_w_refs.csv"),
            f"{_E2E_EVAL}/system_outputs/primary/{{system}}.tsv",
        )
    },
}


def find_task(name: str, lang: str = "en") -> SharedTask:
    if name not in TASKS:
        raise unknown("shared task", name, TASKS)
    if lang not in TASKS[name]:
        raise unknown(f"{name} language", lang, TASKS[name])
    return TASKS[name][lang]


def download(task: SharedTask) -> TaskFiles:
    """Files already in the cache with the right checksum are not downloaded again."""
    import pooch
    import requests
    from tqdm.auto import tqdm

    pooch.get_logger().setLevel("WARNING")
    cache = pooch.create(pooch.os_cache("d2t-workbench"), base_url="", env=CACHE_VARIABLE, registry={})
    cache.load_registry(Path(__file__).with_name("fetch_checksums.txt"))
    names = [PurePosixPath(name) for name in cache.registry if name.startswith(f"{task.folder}/")]
    cache.urls = {str(name): address(task, name) for name in names}
    for name, url in tqdm(
        cache.urls.items(), desc=task.title, unit=" files", leave=False, disable=None, delay=1
    ):
        try:
            cache.fetch(name)
        except requests.HTTPError as error:
            status = getattr(error.response, "status_code", "an error")
            raise WorkbenchError(f"Cannot download {url}: the server answered {status}.") from None
        except requests.RequestException:
            host = urlsplit(url).netloc
            raise WorkbenchError(
                f"Cannot reach {host} to download {task.title}. Check the network."
            ) from None
        except ValueError:
            raise WorkbenchError(
                f"{url} does not have the expected checksum, so it was not imported."
            ) from None
        except OSError as error:
            raise WorkbenchError(f"Cannot write to {cache.abspath} (set {CACHE_VARIABLE}): {error}") from None
    folder = cache.abspath / task.folder
    return TaskFiles(
        folder / task.test_set[0],
        {name.stem: cache.abspath / name for name in names if name.parent.name == "outputs"},
        folder / "instance-types.json" if task.instance_types else None,
        folder / _RATINGS if any(name.parent.name == _RATINGS for name in names) else None,
    )


def load(store: Workbench, task: SharedTask, files: TaskFiles, name: str | None = None) -> Dataset:
    """Imports what the store lacks of a downloaded task."""
    dataset = load_files(store, files.test_set, files.outputs, name=name or task.default_name, lang=task.lang)
    if files.instance_types and "instance_type" not in dataset.fields:
        types = json.loads(files.instance_types.read_bytes())
        dataset.add_fields({key: _INSTANCE_TYPES[kind] for key, kind in types.items()}, "instance_type")
    if files.ratings and not dataset.criteria:
        with warnings.catch_warnings():
            # The challenge also had a human text rated, which is no system's output.
            warnings.simplefilter("ignore", CoverageWarning)
            dataset.add_ratings(files.ratings)
    return dataset


def address(task: SharedTask, name: PurePosixPath) -> str:
    if mirror := os.environ.get(MIRROR_VARIABLE):
        return f"{mirror.rstrip('/')}/{quote(str(name))}"
    if name.parent.name == "outputs":
        return task.outputs.format(system=quote(name.stem))
    if name.parent.name == _RATINGS:
        return f"{_CHALLENGE}/evaluation/human-evaluation/results/{task.lang}/{quote(name.stem)}/primary.json"
    return task.test_set[1] if name.name == task.test_set[0] else task.instance_types or ""
