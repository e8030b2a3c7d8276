"""Files that mbsum 0.1.0 wrote (commit 073c34f) must open whole. Add to them; never rewrite them.

- models/: `mbsum train` on the sample's first 1,400 posts, with 8 trees for ltr.
- configs/: `mbsum config`, for every bundled stage between them.
- run/: `mbsum run -o summary.json` on every 140th post of the sample.
"""

import json
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import mbsum
from mbsum.plugin.configured import ConfiguredStage
from mbsum.plugin.options import Choice

pytestmark = pytest.mark.usefixtures("shallow_judge")

HERE = Path(__file__).parent
TRAINED_ON = 1400
MODELS = ["ltr", "sleeping-experts", "blend"]


def values_in(table, *keys):
    """Each value that is set, under its path of keys."""
    if not isinstance(table, dict):
        return {} if table is None else {keys: table}
    return {
        path: value for key in table for path, value in values_in(table[key], *keys, key).items()
    }


def model_in_use(ranker):
    return ConfiguredStage.of(
        "ranker", Choice(ranker, {"model": HERE / "models" / f"{ranker}.json"})
    ).load()


@pytest.mark.parametrize("ranker", MODELS)
def test_a_model_opens_with_all_its_parameters(ranker):
    saved = json.loads((HERE / "models" / f"{ranker}.json").read_text("utf-8"))
    opened = model_in_use(ranker).parameters
    assert values_in(opened).items() >= values_in(saved["parameters"]).items()


@pytest.mark.parametrize("ranker", MODELS)
def test_a_model_still_recognises_its_training_topic(ranker, sample):
    """Or `compare` would score it on posts that it has seen."""
    early = mbsum.read(sample.corpus.posts.frame[:TRAINED_ON])
    assert model_in_use(ranker).trained_on == {early.fingerprint: "early"}


@pytest.mark.parametrize("ranker", MODELS)
def test_a_model_ranks_later_vital_posts_high(ranker, sample):
    posts = sample.corpus.posts
    later = mbsum.Corpus(replace(posts, frame=posts.frame[TRAINED_ON:]))
    own, shipped = (
        mbsum.run(later, ranker={"name": ranker, "model": model}, budget="3posts").scores.values
        for model in (HERE / "models" / f"{ranker}.json", None)
    )
    is_vital = sample.relevance[TRAINED_ON:] == 2
    assert roc_auc_score(is_vital[later.leads], own[later.leads]) > 0.8
    assert not np.array_equal(own, shipped)


@pytest.mark.parametrize("path", sorted(HERE.glob("configs/*.toml")), ids=lambda path: path.stem)
def test_a_config_runs_with_every_setting_that_it_holds(path):
    summary = mbsum.run(HERE / "run" / "posts.jsonl", config=path)
    assert summary.entries
    saved = tomllib.loads(path.read_text("utf-8"))
    assert values_in(summary.config.to_dict()).items() >= values_in(saved).items()


def test_a_saved_summary_repeats_its_run(command):
    path = HERE / "run" / "summary.json"
    saved = json.loads(path.read_text("utf-8"))
    done = command("run", "--config", path, "--format", "json")
    assert done.returncode == 0, done.stderr
    again = json.loads(done.stdout)

    assert again["input"].items() >= saved["input"].items()
    assert len(again["entries"]) == len(saved["entries"])
    assert again.keys() >= saved.keys()
    assert again["entries"][0].keys() >= saved["entries"][0].keys()
    # Its paths were relative, and are found beside it.
    [posts], model = again["config"]["input"], again["config"]["ranker"]["model"]
    assert Path(posts).expanduser().samefile(path.parent / "posts.jsonl")
    assert Path(model).expanduser().samefile(HERE / "models" / "ltr.json")
    saved["config"]["input"], saved["config"]["ranker"]["model"] = [posts], model
    assert values_in(again["config"]).items() >= values_in(saved["config"]).items()
