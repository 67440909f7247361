"""The manual's examples run, its links lead somewhere, and it leaves out no command."""

import re
from pathlib import Path

import click
import nbclient
import nbformat
import pytest

from workbench import metrics
from workbench.cli import main
from workbench.faithfulness import get_method

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "data" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


def examples_of(page):
    return re.findall(r"(?<!<!-- not run -->\n)^```python\n(.*?)^```", text_of(page), re.M | re.S)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands_of(group, prefix="workbench"):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands_of(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


@pytest.mark.filterwarnings("ignore::workbench.WorkbenchWarning")
@pytest.mark.parametrize("page", [page for page in PAGES if examples_of(page)], ids=lambda page: page.name)
def test_examples_run(page, wb, demo, tmp_path, monkeypatch, require_models):
    if re.search(r"flag|estimator", "".join(examples_of(page))):
        require_models(*get_method().models)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(metrics, "_registered", {})
    names = {"wb": wb, "ds": demo, "__name__": "__main__"}
    for number, example in enumerate(examples_of(page), 1):
        exec(compile(example, f"{page.name}, example {number}", "exec"), names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[2:] if f"(docs/{page.name})" not in text_of(PAGES[0])] == []


def test_every_command_is_documented():
    reference = text_of(ROOT / "docs" / "cli.md")
    assert [name for name, _ in commands_of(main) if not re.search(rf"`{name}[ `]", reference)] == []


def test_documented_commands_and_options_exist():
    commands = dict(commands_of(main))
    for page in PAGES:
        for line in re.findall(r"(?:^|`|\$ )(workbench [a-z][^`#|\n]*)", text_of(page), re.M):
            if "-" not in line and not any(line.startswith(name) for name in commands):
                continue  # prose
            name = max(
                (name for name in commands if f"{line} ".startswith(f"{name} ")), key=len, default=None
            )
            assert name, f"{page.name}: {line}"
            known = {
                option for each in commands[name].params for option in [*each.opts, *each.secondary_opts]
            }
            assert set(re.findall(r"(?<=[ \[])--?[a-z][\w-]*", line)) <= known | {"--help"}, (
                f"{page.name}: {line}"
            )


def test_the_notebook_runs(tmp_path, require_models):
    require_models(*get_method().models)
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=tmp_path)
    shown = [
        output["data"] for cell in notebook.cells for output in cell.get("outputs", []) if "data" in output
    ]
    markup = "".join(data.get("text/html", "") for data in shown)
    assert '<article class="wb-example"' in markup
    assert "terse" in markup
    assert {path.name for path in tmp_path.iterdir()} >= {"leaderboard.tex", "report.html"}
