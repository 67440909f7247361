"""Installs NLTK's data from conda-forge, for machines that cannot reach NLTK's own server.

Run it as `python -m workbench.metrics.install_nltk_data`.
"""

import os
import pickle
import shutil
import subprocess
import tempfile
from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.metrics.nltk_data import PUNKT, WORDNET, is_installed, require

_CONDA_PACKAGE = "nltk_data=2022.05.27"


def install_from_conda_forge(target: Path) -> None:
    program = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if program is None:
        raise WorkbenchError("Installing from conda-forge needs micromamba, mamba or conda.")
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "env")
        options = ["--yes", "--quiet", "--no-deps", "--override-channels", "--channel", "conda-forge"]
        if subprocess.run([program, "create", "--prefix", str(prefix), *options, _CONDA_PACKAGE]).returncode:
            raise WorkbenchError(f"{program} could not install {_CONDA_PACKAGE}.")
        _copy_data(next(prefix.rglob("tokenizers/punkt")).parents[1], target)


def _copy_data(source: Path, target: Path) -> None:
    from nltk.tokenize.punkt import save_punkt_params

    # NLTK refuses files that other accounts can write to, as the package's own are.
    os.umask(0o022)
    for resource in (WORDNET, PUNKT):
        (target / resource).mkdir(parents=True, exist_ok=True)
    for file in (source / WORDNET).iterdir():
        shutil.copyfile(file, target / WORDNET / file.name)
    # The package predates punkt_tab, which is the same model written as text.
    tokenizer = pickle.loads((source / "tokenizers/punkt/PY3/english.pickle").read_bytes())
    save_punkt_params(tokenizer._params, dir=str(target / PUNKT))


def main() -> None:
    import nltk

    if not (is_installed(PUNKT) and is_installed(WORDNET)):
        try:
            # The first folder that NLTK searches: NLTK_DATA if that is set, or else ~/nltk_data.
            install_from_conda_forge(Path(nltk.data.path[0]))
            require(PUNKT)
            require(WORDNET)
        except WorkbenchError as error:
            raise SystemExit(str(error)) from error
    print("NLTK's punkt_tab and wordnet are installed.")


if __name__ == "__main__":
    main()
