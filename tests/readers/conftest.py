import pytest


@pytest.fixture
def write(tmp_path):
    """Writes text or bytes exactly as given, and returns the path."""

    def save(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save
