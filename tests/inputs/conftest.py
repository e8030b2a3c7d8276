import json

import pytest


@pytest.fixture
def write(tmp_path):
    """Writes text, bytes, or a list of records as JSON Lines, and gives the path."""

    def write(name, content):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
