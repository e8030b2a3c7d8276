import pytest

import mbsum
from mbsum.explorer.journal import Changes, Journal
from mbsum.explorer.session import Session
from mbsum.explorer.streams import Collection, View

pytestmark = pytest.mark.usefixtures("shallow_judge")


def test_it_goes_on_from_an_updated_summary(posts_file, tmp_path):
    stages = {"detector": "none", "ranker": "random", "budget": "2posts"}
    first = mbsum.run(posts_file, until="2024-11-07", **stages)
    updated = mbsum.run(update=first, until="2030-01")
    collection = Collection.read(posts_file, updated.config, updated)
    session = Session(collection, updated.config, Journal(tmp_path / "edits.json", Changes()))
    shown = [(entry.id, entry.new) for entry in session.exported(View(), Changes()).entries]
    assert shown == [(entry.id, entry.new) for entry in updated.entries]
    assert len(shown) > 2
