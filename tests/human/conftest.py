import pytest
from annotating import small_dataset


@pytest.fixture
def ds(wb):
    return small_dataset(wb)
