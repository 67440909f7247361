"""Content keys. They are stored, so changing how they are made needs a migration."""

import json
from hashlib import blake2b


def text_key(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)


def content_key(value: object) -> int:
    """The key of any JSON value."""
    return text_key(json.dumps(value, sort_keys=True))
