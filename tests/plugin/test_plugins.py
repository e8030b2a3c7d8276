"""Third-party plugins, found through entry points as installed ones are."""

import os
import textwrap

import numpy as np
import pytest

import mbsum
from mbsum.plugin.registry import installed
from streams import records

GOOD = """
import dataclasses
import mbsum

@dataclasses.dataclass
class Longest:
    sign: int = 1
    def rank(self, corpus, episodes, rng):
        return mbsum.Scores(self.sign * corpus.posts["text"].str.len_chars().to_numpy().astype(int))

@mbsum.hookimpl
def mbsum_rankers():
    return [mbsum.Stage("longest", "By length", lambda: Longest)]
"""


@pytest.fixture
def site(tmp_path):
    """Installs modules as plugins, and gives the environment in which they are found."""

    def install(**modules):
        for name, source in modules.items():
            metadata = tmp_path / "site" / f"{name}-1.dist-info"
            metadata.mkdir(parents=True)
            (metadata / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
            (metadata / "entry_points.txt").write_text(f"[mbsum]\n{name} = {name}\n")
            (tmp_path / "site" / f"{name}.py").write_text(textwrap.dedent(source))
        return os.environ | {"PYTHONPATH": str(tmp_path / "site")}

    return install


def test_a_plugin_runs_with_its_options_while_broken_ones_are_reported(site, cli):
    misspelt = GOOD.replace("mbsum_rankers", "mbsum_ranker")
    env = site(good=GOOD, crashing="raise ImportError('no luck')", misspelt=misspelt)
    flags = "--detector=none --ranker=longest --composer=top --budget=1posts --set=ranker.sign=-1"
    result = cli("run", *flags.split(), input="A much longer post\nBrief post\n", env=env)
    assert "Brief post" in result.stdout
    assert "crashing did not load: ImportError: no luck" in result.stderr
    assert "misspelt did not load" in result.stderr


def test_two_stages_with_one_name_are_an_error(site, cli):
    result = cli("run", "--ranker=longest", env=site(first=GOOD, second=GOOD))
    assert result.returncode == 2
    assert "both first and second" in result.stderr


def fail(*_):
    raise KeyError("oops")


@pytest.mark.parametrize(
    ("kind", "method", "message"),
    [
        ("detector", lambda *_: [0, 0], "must return mbsum.Episodes"),
        (
            "detector",
            lambda *_: mbsum.Episodes(np.array([0, 5]), (), None, None),
            "a label for every post",
        ),
        ("ranker", fail, "failed: KeyError: 'oops'"),
        ("ranker", lambda *_: mbsum.Scores(np.array([1.0])), "each of the 2 posts"),
        ("ranker", lambda *_: mbsum.Scores(np.array([1.0, np.nan])), "a finite score"),
        ("composer", lambda *_: [0, 0], "distinct row numbers"),
        ("composer", lambda *_: [-1], "distinct row numbers"),
        ("composer", lambda *_: [0, 1], "at most 1posts, not 2"),
    ],
)
def test_the_host_names_the_plugin_at_fault(monkeypatch, kind, method, message):
    faulty = type("Faulty", (), dict.fromkeys(("detect", "rank", "compose"), method))
    hook = mbsum.hookimpl(lambda: [mbsum.Stage("faulty", "Breaks its contract", lambda: faulty)])
    monkeypatch.setattr(installed(), "stages", list(installed().stages))
    installed().add(type("Plugin", (), {f"mbsum_{kind}s": staticmethod(hook)}), "theirs")
    with pytest.raises(mbsum.PluginError, match=rf"{kind} 'faulty' \(plugin theirs\).*{message}"):
        mbsum.run(records("one", "two"), budget="1posts", **{kind: "faulty"})
