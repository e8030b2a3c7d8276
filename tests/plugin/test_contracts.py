"""Every bundled stage keeps its contract, and the checks catch stages that do not."""

import itertools

import numpy as np
import polars as pl
import pytest

import mbsum
from exports import repository
from judged import write_town
from mbsum.testing import check_stage

pytestmark = pytest.mark.usefixtures("shallow_judge")

BUNDLED = [stage for stage in mbsum.plugins() if stage.source.startswith("mbsum ")]
POST = pl.DataFrame({"id": ["1"], "text": ["The bridge is shut"]})
WRITERS = {
    "csv": POST.write_csv,
    "json": POST.write_ndjson,
    "parquet": POST.write_parquet,
    "workbook": POST.write_excel,
    "x-archive": lambda path: path.write_text(
        'window.YTD.tweets.part0 = [{"tweet": {"id_str": "1", "full_text": "The bridge is shut",'
        ' "created_at": "Tue Mar 05 14:00:00 +0000 2024"}}]'
    ),
    "car": lambda path: path.write_bytes(repository({"text": "The bridge is shut"})),
    "text": lambda path: path.write_text("The bridge is shut\n"),
}


# Sources and the stages llm need a server, and are checked beside their mocks.
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "name",
    sorted(
        {
            stage.name
            for stage in BUNDLED
            if stage.kind not in ("reader", "format", "source", "measure")
        }
        - {"llm"}
    ),
)
def test_bundled_stage(name):
    check_stage(name)


@pytest.mark.parametrize("name", [stage.name for stage in BUNDLED if stage.kind == "reader"])
def test_bundled_reader(name, tmp_path):
    WRITERS[name](tmp_path / f"posts.{name}")
    check_stage(name, example=tmp_path / f"posts.{name}")


@pytest.mark.parametrize("name", [stage.name for stage in BUNDLED if stage.kind == "measure"])
def test_bundled_measure(name, tmp_path):
    topic = write_town(tmp_path, "Tolby")
    (topic / "labels.csv").write_text("id,relevance\np0,vital")
    (topic / "developments.csv").write_text("id,rank\np0,1")
    (topic / "known-events.csv").write_text("date,pattern\n2024-03-01,bridge")
    check_stage(name, example=topic)


def ranker(values):
    def rank(self, corpus, episodes, rng):
        return mbsum.Scores(values(corpus, episodes))

    return type("Faulty", (), {"rank": rank})


def composer(rows):
    return type("Faulty", (), {"compose": lambda self, corpus, *_: rows(corpus)})


def updater(rows):
    def compose(self, corpus, episodes, scores, budget):
        return np.flatnonzero(budget.costs(corpus.posts, corpus.leads[:1]) <= budget.limit)

    def update(self, corpus, rank, budget, edits, is_new):
        return [*edits.kept, *rows(is_new)]

    return type("Faulty", (), {"compose": compose, "update": update})


def scales_in_place(corpus, episodes):
    corpus.tfidf.data *= 2
    return np.zeros(len(corpus))


def chatters(corpus, episodes):
    print("ranking")
    return np.zeros(len(corpus))


class Restless:
    calls = itertools.count(2)

    def detect(self, corpus, rng):
        return mbsum.Episodes.from_labels(corpus, np.arange(len(corpus)) % next(self.calls))


class Forgetful:
    """Trains, but has no option through which to get its model back."""

    rank = ranker(lambda corpus, _: np.zeros(len(corpus))).rank

    def train(self, examples, rng):
        return self.load()

    def load(self):
        return mbsum.Model("forgetful", 1, {})


@pytest.mark.parametrize(
    ("stage", "complaint"),
    [
        (ranker(lambda corpus, _: corpus.posts.seconds), "no times: .* finite score"),
        (ranker(lambda corpus, _: corpus.copies), "identical posts: .* each of the 5 posts"),
        (ranker(lambda _, found: found.salience[found.labels]), r"IndexError.*contracts.py, line"),
        (ranker(scales_in_place), "Work on a copy"),
        (ranker(chatters), "prints"),
        (Restless, "The result changed"),
        (Forgetful, "training: Unknown option .* 'model'"),
        (composer(lambda corpus: [0]), "a budget of 1words: .* at most"),
        (composer(lambda corpus: []), "chose no post"),
        (updater(np.flatnonzero), "an update: .* at most"),
    ],
)
def test_a_fault_is_named(stage, complaint):
    before = mbsum.plugins()
    with pytest.raises(AssertionError, match=complaint):
        check_stage(stage)
    assert mbsum.plugins() == before


def test_a_reader_must_leave_other_formats_alone(tmp_path):
    class Greedy:
        def recognises(self, source):
            return True

        def read(self, source):
            yield pl.DataFrame({"text": [source.heading]})

    WRITERS["text"](tmp_path / "a.log")
    with pytest.raises(AssertionError, match=r"(?s)the example: .*heading.*posts\.csv: It claims"):
        check_stage(Greedy, example=tmp_path / "a.log")


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [(["lexrnk"], "lexrank"), ([int], "methods"), (["csv"], "example="), (["top", {"x": 1}], "x")],
)
def test_a_mistake_in_the_call_is_no_verdict_on_the_stage(arguments, remedy):
    with pytest.raises(mbsum.OptionError, match=remedy):
        check_stage(*arguments)
