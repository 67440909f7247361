import pytest
from conftest import unavailable

from workbench.errors import WorkbenchError
from workbench.metrics import nltk_data


@pytest.fixture(scope="session")
def nltk_files():
    try:
        nltk_data.require(nltk_data.PUNKT)
        nltk_data.require(nltk_data.WORDNET)
    except WorkbenchError as error:
        unavailable(str(error))
