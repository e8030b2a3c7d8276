import pytest

import mbsum
from mbsum.pipeline.config import presets
from streams import records


def resolved(config=None, **flags):
    return mbsum.run(records("a post"), config=config, **flags).config


def test_defaults_then_the_file_then_flags(tmp_path):
    file = tmp_path / "run.toml"
    file.write_text('seed = 4\nbudget = "9 Posts"\n[detector]\nsweeps = 3\nconcentration = 2')
    config = resolved(file, seed=5, detector={"sweeps": "7"})
    assert (config.seed, config.budget, config.ranker.name) == (5, "9posts", "ltr")
    options = config.detector.options
    assert (options["sweeps"], options["concentration"], options["burn_in"]) == (7, 2.0, "terms")


def test_naming_another_stage_drops_the_options_of_the_first():
    assert resolved({"detector": {"sweeps": 3}}, detector="none").detector.options == {}


def test_input_is_found_beside_the_file(tmp_path):
    (tmp_path / "posts.txt").write_text("The ferry is late\n")
    (tmp_path / "run.toml").write_text('input = "posts.txt"')
    assert mbsum.run(config=tmp_path / "run.toml").entries[0].text == "The ferry is late"


def test_a_model_may_be_in_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    model = mbsum.Model("ltr", 1, {"weight": 2})
    model.save(tmp_path / "m.json")
    assert mbsum.Model.load("~/m.json", ranker="ltr", format=1) == model
    assert mbsum.Config.load({"ranker.model": "~/m.json"}).option_files() == [tmp_path / "m.json"]


@pytest.mark.parametrize("preset", presets())
def test_every_preset_builds(preset):
    config = mbsum.Config.load(preset)
    assert config != mbsum.Config()
    assert mbsum.Pipeline(config).config.ranker.name == config.ranker.name


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"budgit": "1posts"}, "Did you mean 'budget'"),
        ({"sweeps": 3}, "write detector.sweeps, ranker.sweeps or composer.sweeps"),
        ({"budget": "0words"}, "Cannot read the budget"),
        ({"seed": -1}, "0 or more"),
        ({"detector": 3}, "must be a name"),
        ({"detector.sweeps": "many"}, "sweeps of detector 'crp' cannot be 'many'"),
        ({"detector.sweeps": 0}, "at least 1"),
        ({"detector.merge_above": "nan"}, "at least 0"),
        ({"detector.burn_in": "fast"}, "choose from terms, volume, none"),
        ("timeline-sumi", "Did you mean 'timeline-sumy'"),
    ],
)
def test_a_wrong_setting_is_named_with_its_remedy(config, message):
    with pytest.raises(mbsum.OptionError, match=message):
        resolved(config)


@pytest.mark.parametrize("depth", [100, 600, 100_000])
def test_deep_nesting_is_refused_clearly(depth, tmp_path):
    nested = "[" * depth + "]" * depth
    (toml := tmp_path / "a.toml").write_text(f"ranker.x = {nested}")
    (saved := tmp_path / "a.json").write_text(f'{{"config": {{"ranker": {{"x": {nested}}}}}}}')
    for load, source in [
        (mbsum.Config.load, toml),
        (mbsum.Config.load, saved),
        (mbsum.Config.load, {"ranker" + ".x" * min(depth, 2000): 1}),
        (mbsum.Summary.load, saved),
    ]:
        with pytest.raises((mbsum.OptionError, mbsum.InputError), match="nested too deeply"):
            load(source)
