"""``--plugin FILE``, and the commands that describe stages and settings."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

import mbsum
from mbsum import Pipeline
from mbsum.pipeline.config_toml import as_toml
from mbsum.plugin.registry import installed

FIGURES = Path(__file__).parents[2] / "examples" / "figures.py"
TELLTALE = "open('loaded', 'w').close()\n"


@pytest.fixture(autouse=True)
def _forget_plugins():
    yield
    installed.cache_clear()


def test_a_file_is_loaded_again_after_an_edit(tmp_path):
    file = Path(shutil.copy(FIGURES, tmp_path / "json.py"))
    mbsum.load_plugin(file)
    file.write_text(file.read_text().replace("option(2.0", "option(7.0"))
    mbsum.load_plugin(file)
    summary = mbsum.run([{"text": "Bridge shut"}], detector="none", ranker="figures")
    assert summary.config.ranker.options == {"bonus": 7.0}
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (None, "Cannot read the plugin"),
        ("def broken(:", r"SyntaxError.*mine\.py, line 1"),
        ("import mbsum\nmbsum.nothing", r"AttributeError.*\(mine\.py, line 2\)"),
        ("import mbsum", "registers no stage"),
        ("import mbsum\n@mbsum.hookimpl\ndef mbsum_ranker(): ...", "mbsum_ranker"),
    ],
)
def test_a_faulty_file_gives_its_cause(tmp_path, code, message):
    if code:
        (tmp_path / "mine.py").write_text(code)
    with pytest.raises(mbsum.MbsumError, match=message):
        mbsum.load_plugin(tmp_path / "mine.py")


def test_nothing_in_the_working_folder_is_loaded_unasked(cli, tmp_path):
    for name in ("mbsum_baselines", "mbsum_plugin", "plugin", "stray"):
        (tmp_path / f"{name}.py").write_text(TELLTALE)
    (info := tmp_path / "stray-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: stray\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[mbsum]\nstray = stray\n")
    assert "lexrank" in cli("plugins").stdout
    assert not (tmp_path / "loaded").exists()


@pytest.mark.parametrize(
    "settings", [{"plugin": "stray.py"}, {"ranker": "stray.py"}, {"ranker": "stray:Ranker"}]
)
def test_a_saved_summary_cannot_load_code(tmp_path, monkeypatch, settings):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("stray.py").write_text(TELLTALE)
    Path("saved.json").write_text(json.dumps({"config": settings}))
    with pytest.raises(mbsum.OptionError, match="Unknown"):
        mbsum.run([{"text": "Bridge shut"}], config="saved.json")
    assert not Path("loaded").exists()


def test_train_takes_the_flag(command):
    done = command(
        "train", mbsum.SAMPLE, "--plugin", FIGURES, "--ranker", "figures", "-o", "m.json"
    )
    assert "'figures' does not learn" in done.stderr


def test_a_stage_shows_its_options_and_where_it_is_from(command):
    shown = command("plugins", "figures", "--plugin", FIGURES).stdout
    assert "ranker.bonus = 2.0  [at least 0]" in shown
    assert str(FIGURES) in shown
    assert "From mbsum 0." in command("plugins", "top").stdout


def test_config_prints_the_resolved_settings(command):
    done = command(
        "config", "a.csv", "--plugin", FIGURES, "--ranker", "figures", "--set", "lang=es"
    )
    settings = tomllib.loads(done.stdout)
    assert settings["ranker"] == {"name": "figures", "bonus": 2.0}
    assert (settings["input"], settings["lang"], settings["seed"]) == (["a.csv"], ["es"], 0)
    assert "# A figure is worth this many copies\nbonus" in done.stdout


def test_toml_gives_back_the_same_configuration():
    odd = {"query": ['"a b" \\ \x1b'], "columns": {"text": "Mein Text"}, "since": "2024-03"}
    config = Pipeline(mbsum.Config.load(odd | {"ranker": "blend"})).config
    assert Pipeline(mbsum.Config.load(tomllib.loads(as_toml(config)))).config == config
