"""Pins and drops change only what they name."""

import json
import random
from dataclasses import replace

import pytest

import mbsum
from mbsum.core.budget import count_words
from mbsum.plugin.claims.support import supporting_texts


@pytest.fixture(scope="module")
def plain():
    return mbsum.run(mbsum.SAMPLE)


def edit(summary, pin=(), drop=()):
    config = replace(summary.config, pin=tuple(pin), drop=tuple(drop))
    return mbsum.Pipeline(config).edit(summary)


def ids(summary):
    return {entry.id for entry in summary.entries}


def words(entries):
    return sum(count_words(entry.text) for entry in entries)


@pytest.mark.parametrize("seed", range(2))
def test_each_of_many_edits_in_any_order_changes_only_what_it_names(plain, seed):
    luck, before, pins, drops = random.Random(seed), plain, [], []
    for _ in range(7):
        if luck.random() < 0.5:
            drops.append(luck.choice(sorted(ids(before) - {*pins})))
            after = edit(plain, pins, drops)
            uncorrected = {e.id for e in before.entries if e.superseded_by == drops[-1]}
            assert ids(before) - ids(after) - uncorrected == {drops[-1]}
        else:
            pins.append(luck.choice(sorted({*plain.corpus.posts["id"]} - ids(before) - {*drops})))
            after = edit(plain, pins, drops)
            assert ids(after) - ids(before) == {pins[-1]}
            for lost in (e for e in before.entries if e.id not in ids(after)):
                assert lost.superseded_by or words([*after.entries, lost]) > 250
        assert words(after.entries) <= 250
        assert {e.id for e in after.entries if e.pinned} == {*pins}
        assert not any(e.new for e in after.entries)
        assert {e.superseded_by for e in after.entries} <= {None, *ids(after)}
        before = after


@pytest.mark.parametrize("composer", ["coverage", "top"])
def test_a_drop_is_refilled_with_other_news(plain, composer):
    before = mbsum.run(plain.corpus, budget="6posts", composer=composer)
    dropped = max(before.entries, key=lambda entry: entry.support.posts)
    after, corpus = edit(before, drop=[dropped.id]), plain.corpus
    [added] = ids(after) - ids(before)
    text, other = (corpus.text_of[[corpus.posts["id"].index_of(i)]] for i in (dropped.id, added))
    assert len(after.entries) == 6
    assert other[0] not in supporting_texts(corpus, int(text[0]))


def test_edits_and_the_title_are_saved_and_later_ones_add_to_them(plain, tmp_path):
    first, second = (entry.id for entry in plain.entries[:2])
    edited = mbsum.run(plain.corpus, drop=first, pin=["s0486"], title="The *flood*")
    edited.save(saved := tmp_path / "saved.json")
    assert json.loads(saved.read_text())["config"]["drop"] == [first]
    assert str(edited).startswith("The *flood*\n")
    assert edited.render("markdown").startswith("# The \\*flood\\*\n")
    config = mbsum.Config.load(saved).updated({"drop": second, "pin": first})
    assert (config.pin, config.drop) == (("s0486", first), (second,))


@pytest.mark.parametrize("edits", [{"pin": "no"}, {"drop": 7}, {"pin": "s0486", "drop": "s0486"}])
@pytest.mark.parametrize("group_by", [None, "lang"])
def test_an_impossible_edit_is_refused(plain, edits, group_by):
    with pytest.raises(mbsum.OptionError, match=r"No post has|both pinned"):
        mbsum.run(plain.corpus, group_by=group_by, **edits)


def test_a_pin_holds_in_the_group_of_its_post():
    posts = [{"id": f"p{n}", "text": f"Road {n} is closed", "town": n % 2} for n in range(8)]
    groups = mbsum.run(posts, group_by="town", budget="1posts", pin="p5", jobs=1)
    assert [(e.id, e.pinned) for e in groups["1"].entries] == [("p5", True)]
    assert not groups["0"].entries[0].pinned


def test_a_pseudonymised_summary_is_edited_by_its_own_ids_and_saves_no_real_one(plain):
    before = plain.pseudonymised()
    dropped = before.entries[0].id
    after = mbsum.run(plain.corpus, config={"pseudonymise": True}, drop=dropped, pin="s0486")
    assert dropped not in ids(after)
    assert after.config.drop == (dropped,)
    assert "s0486" not in after.render("json")
