"""What holds on any stream."""

import pytest

from mbsum.testing import check_stage

pytestmark = pytest.mark.usefixtures("shallow_judge")


def test_both_stages_keep_their_contracts(chat):
    check_stage("llm")


def test_thirty_entries_of_long_posts_take_under_30000_tokens(run, chat):
    words = [f"{a}{b}{c}on" for a in "bcdfghklm" for b in "aeiou" for c in "nprstv"]
    texts = (" ".join(words[(n * k + k * k) % 269] for k in range(1, 90)) for n in range(1, 240))
    chat.relate = lambda earlier, later: "same"
    posts = [{"id": str(n), "text": text} for n, text in enumerate(texts)]
    summary = run(posts, budget="30posts", judge={"overview_in": "English"})
    assert len(summary.entries) == 30
    assert summary.tokens_used == chat.tokens < 30_000
