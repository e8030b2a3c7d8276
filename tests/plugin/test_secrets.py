"""A stage gets its secret options, and no output does."""

import pytest

import mbsum
from judged import write_town

PLUGIN = """
from dataclasses import dataclass
import mbsum

@dataclass(frozen=True)
class Hosted:
    api_key: str = ""
    pin_code: int = mbsum.option(0, "", secret=True)
    sort_key: str = mbsum.option("shown-1", "", secret=False)
    max_tokens: int = 4242
    headers: dict[str, str] = mbsum.option({}, "")

    def rank(self, corpus, episodes, rng):
        assert (self.api_key, self.pin_code) == ("hidden-1", 987123)
        return mbsum.Scores(rng.random(len(corpus)))

@mbsum.hookimpl
def mbsum_rankers():
    return [mbsum.Stage("hosted", "", Hosted)]
"""
SECRETS = ["api_key=hidden-1", "pin_code=987123", "headers.Authorization=hidden-2"]


@pytest.fixture
def with_secrets(command, tmp_path):
    (tmp_path / "hosted.py").write_text(PLUGIN)
    write_town(tmp_path, "Tolby")

    def run(*words, under="ranker"):
        options = [word for each in SECRETS for word in ("--set", f"{under}.{each}")]
        done = command(*words, "--plugin", "hosted.py", *options)
        assert done.returncode == 0, done.stderr
        assert "hidden-" not in done.stdout
        assert "987123" not in done.stdout
        return done.stdout

    return run


@pytest.mark.parametrize(
    "words",
    [
        "run Tolby/posts.jsonl --ranker hosted --format html",
        "run Tolby/posts.jsonl --ranker hosted --format json",
        "run Tolby/posts.jsonl --ranker hosted --format json --group-by file --jobs 1",
        "config --ranker hosted",
        "compare Tolby -p hosted --format json",
    ],
)
def test_only_the_other_options_are_shown(with_secrets, words):
    shown = with_secrets(*words.split())
    assert "shown-1" in shown
    assert "4242" in shown


def test_a_blend_hides_the_secrets_of_its_parts(with_secrets):
    words = "run Tolby/posts.jsonl --ranker blend --set ranker.weights.hosted=1 --format json"
    assert "shown-1" in with_secrets(*words.split(), under="ranker.parts.hosted")


def test_no_error_or_repr_has_one(with_secrets, command):
    words = "config --plugin hosted.py --ranker hosted --set ranker.pin_code=hidden"
    assert "cannot be that" in command(*words.split()).stderr
    assert "hidden" not in repr(mbsum.Config().updated({"ranker.api_key": "hidden"}))
