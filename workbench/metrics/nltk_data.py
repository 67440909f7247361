"""NLTK's data files, which its package does not include."""

from workbench.errors import WorkbenchError

PUNKT = "tokenizers/punkt_tab/english/"
WORDNET = "corpora/wordnet/"


def is_installed(resource: str) -> bool:
    import nltk

    # NLTK's downloader leaves WordNet zipped.
    folder, package, rest = resource.split("/", 2)
    for name in (resource, f"{folder}/{package}.zip/{package}/{rest}"):
        try:
            nltk.data.find(name)
        except LookupError:
            continue
        return True
    return False


def require(resource: str) -> None:
    if not is_installed(resource):
        raise WorkbenchError(
            f"This metric needs NLTK's {resource.split('/')[1]} data. Install it with "
            "`python -m nltk.downloader punkt_tab wordnet` (15 MB) or, where NLTK's server is out of reach, "
            "from conda-forge with `python -m workbench.metrics.install_nltk_data` (500 MB)."
        )
