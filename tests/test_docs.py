"""Runs the sh, python and toml blocks of each page, in order, in a folder of stand-in files.

A block with ``title="PATH"`` is a file: it is saved, and must equal the one in ``examples/``.
Only the commands in `NOT_RUN` are left out, and even their flags and scripts are checked.
Every fetch is pointed at a mock on loopback.
"""

import importlib
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from contextlib import redirect_stdout
from itertools import pairwise
from pathlib import Path

import polars as pl
import pytest
import typer
from markdown_it import MarkdownIt

import mbsum
import mbsum.cli
from mbsum import Pipeline
from mbsum.plugin.registry import installed
from mock_services import MockBluesky, MockMastodon

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NOT_RUN = {
    "needs the benchmark data": r".*\bDATA\b",
    "installs mbsum or a download, which .ci/packaging covers": (
        r"(python3? -m )?(pip|pipx|uv tool|uv pip) install (?!\./\w)|git clone |cd mbsum$"
        r"|python3? -m (venv|spacy download) |(source|\.) \S+/activate$"
    ),
    "runs these tests": r"(pytest|\.ci/run)$",
    "never ends": r"mbsum explore|mbsum fetch .*--follow|mbsum watch (?!.*--once)",
    "installs or runs Bluesky's own server": r"npm install |tests/networks/real_bluesky/run ",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    stand_in_files()
    with Path(os.devnull).open() as nothing:
        monkeypatch.setattr(sys, "stdin", nothing)
        yield
    installed.cache_clear()


@pytest.fixture
def services(monkeypatch):
    """The mocks take the place of whatever server a page names, or leaves to the default."""
    fetch = mbsum.fetch
    with MockBluesky() as bluesky, MockMastodon() as mastodon:
        mocks = {"bluesky": bluesky, "mastodon": mastodon}
        for mock in mocks.values():
            for street in ("Mill", "Quay", "Bridge"):
                mock.post(f"The flood has closed {street} Street #flood", author="harbour")
            for name, value in mock.environment.items():
                monkeypatch.setenv(name, value)

        def fetch_from_a_mock(source, query, **options):
            mock = mocks[source if isinstance(source, str) else source["name"]]
            return fetch(source, query, **{**options, "server": mock.url})

        monkeypatch.setattr(mbsum, "fetch", fetch_from_a_mock)
        yield


def stand_in_files():
    """The bundled sample stands in for the reader's posts, and slices of it for their topics."""
    shutil.copy(mbsum.SAMPLE / "posts.jsonl", "posts.jsonl")
    lines = Path("posts.jsonl").read_text(encoding="utf-8").splitlines()
    shutil.copy("posts.jsonl", "toots.json")
    for name in ("scrapes", "outputs"):
        Path(name).mkdir()
    shutil.copy("posts.jsonl", "scrapes")
    shutil.make_archive("twitter-archive", "zip", "scrapes")
    topics = ["topics/storm", "topics/ferry", "MY_TOPICS/storm", "MORE_TOPICS/ferry"]
    for number, topic in enumerate(map(Path, topics)):
        shutil.copytree(mbsum.SAMPLE, topic, ignore=shutil.ignore_patterns("pyramid.json"))
        (topic / "posts.jsonl").write_text("\n".join(lines[number::8]), encoding="utf-8")
        shutil.copy(topic / "references" / "1.txt", f"outputs/{topic.name}.txt")


def stand_in_for_people_and_downloads(words):
    """Assessors fill in the sheet of an earlier command, and a blank pipeline is spaCy's model."""
    for flag, name in pairwise(words):
        if flag == "--assessed":
            pl.read_csv("sheet.csv").with_columns(
                answer=pl.when(pl.col("item") != "read").then(1)
            ).write_csv(name)
        elif flag == "download":
            importlib.import_module("spacy").blank("en").to_disk(name)


def run_command(line):
    words = shlex.split(line, comments=True)
    stand_in_for_people_and_downloads(words)
    if any(re.match(rule, shlex.join(words)) for rule in NOT_RUN.values()):
        check_without_running(words)
    elif words[:2] == ["pip", "install"]:
        offline = ["--no-index", "--no-deps", "--no-build-isolation", "--target", "site"]
        subprocess.run([sys.executable, "-m", *words, *offline], check=True)
        importlib.invalidate_caches()
        installed.cache_clear()
    elif words[0] == "mbsum" and not {"|", "<"} & set(words) and "*" not in line:
        run_in_process(words)
    else:
        assert "fetch" not in words, "In another process, it would reach a real service."
        subprocess.run(["bash", "-o", "pipefail", "-c", line], check=True, stdin=sys.stdin)


def run_in_process(words):
    target = Path(words[-1]) if words[-2:-1] == [">"] else None
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(io.StringIO()) as printed:
        patch.setattr(sys, "argv", words[:-2] if target else words)
        with pytest.raises(SystemExit) as ended:
            mbsum.cli.main()
    assert ended.value.code == 0, shlex.join(words)
    if target:
        target.write_text(printed.getvalue(), encoding="utf-8")


def check_without_running(words):
    if words[-1] == "&":
        check_without_running(words[:-1])
    elif "|" in words:
        check_without_running(words[: words.index("|")])
    elif words[0] == "mbsum":
        command = typer.main.get_command(mbsum.cli.app).commands[words[1]]
        command.make_context(words[1], words[2:])
    elif words[0] == "python" and words[1].endswith(".py"):
        script = (ROOT / words[1]).read_text(encoding="utf-8")
        assert all(word.partition("=")[0] in script for word in words if word.startswith("--"))


def save(name, content):
    if (original := ROOT / "examples" / name).exists():
        assert content == original.read_text(encoding="utf-8"), f"examples/{name} has changed"
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(content, encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, folder, services):
    names = {"__name__": "__main__"}
    for block in MarkdownIt().parse(page.read_text(encoding="utf-8")):
        if block.type != "fence":
            continue
        language, _, title = block.info.partition(" title=")
        print(f"{page.name}, line {block.map[0] + 1}")
        if title:
            save(title.strip('"'), block.content)
        elif language == "sh":
            for line in re.split(r"\n| && ", block.content.replace("\\\n", " ")):
                if line.strip() and not line.startswith("#"):
                    run_command(line.removeprefix(".venv/bin/"))
        elif language == "python":
            exec(compile(block.content, page.name, "exec"), names)
        elif language == "toml":
            Pipeline(mbsum.Config.load(tomllib.loads(block.content)))
        else:
            assert language in ("text", "json", "csv", "mermaid"), "Name the block's language."
            assert not re.match("(mbsum|python) ", block.content), "Mark commands as sh."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    inline = (token.children or () for token in MarkdownIt().parse(page.read_text("utf-8")))
    targets = [part.attrGet("href") or part.attrGet("src") for parts in inline for part in parts]
    paths = [target.partition("#")[0] for target in targets if target and "://" not in target]
    assert [path for path in paths if not (page.parent / path).exists()] == []


def test_the_tutorial_holds_every_example_file_and_hook():
    tutorial = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
    files = [path for path in ROOT.glob("examples/**/*") if path.suffix in (".py", ".toml", ".log")]
    names = {path.relative_to(ROOT / "examples").as_posix() for path in files}
    assert set(re.findall('title="(.*)"', tutorial)) == names
    assert all(f"`mbsum_{stage.kind}s`" in tutorial for stage in mbsum.plugins())


def test_every_exported_name_is_in_the_docs():
    pages = " ".join(page.read_text(encoding="utf-8") for page in PAGES)
    code = " ".join(re.findall(r"(?s)```.*?```|`[^`]+`", pages))
    assert [name for name in mbsum.__all__ if not re.search(rf"\b{name}\b", code)] == []
