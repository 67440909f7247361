import pytest

from workbench.faithfulness import get_method
from workbench.records import Case, Input


@pytest.fixture(scope="session")
def judge(require_models):
    """Judges one text with the default method."""

    def run(triples, text, **options):
        method = get_method(**options)
        require_models(*method.models)
        (judgement,) = method.judge([Case(Input("", tuple(triples)), [text])])
        return judgement

    return run
