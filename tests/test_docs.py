"""Runs the sh, python and toml blocks of each page, in order, in a folder of small stand-in files.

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
from functools import cache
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

pytestmark = pytest.mark.usefixtures("shallow_judge")

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
OTHER_PAGES = [ROOT / "CHANGELOG.md", *sorted(ROOT.glob("plugins/*/*/README.md"))]
COMMANDS = typer.main.get_command(mbsum.cli.app).commands
NOT_RUN = {
    "needs the benchmark data": r".*\bDATA\b",
    "installs mbsum or a download, which .ci/packaging covers": (
        r"pip install (?!\./\w)|python3? -m (venv|spacy download) |source \S+/activate$"
    ),
    "names a real language model, for which a mock stands in": r"ollama |export MBSUM_LLM_",
    "runs these tests": r"pytest$",
    "never ends": r"mbsum explore|mbsum fetch .*--follow|mbsum watch (?!.*--once)",
    "installs or runs Bluesky's own server": r"npm install |tests/networks/real_bluesky/run ",
}


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@cache
def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def blocks_of(page):
    return [token for token in tokens_of(page) if token.type == "fence"]


def inline_parts_of(page):
    return [part for token in tokens_of(page) for part in token.children or ()]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "site")
    stand_in_files()
    monkeypatch.setattr(mbsum, "SAMPLE", tmp_path / "topics" / "storm")
    # One stream is enough here: .ci/packaging gives the example plugin the whole contract check.
    streams = {"an ordinary stream": mbsum.read("later.jsonl")}
    monkeypatch.setattr("mbsum.testing.awkward_streams", lambda: streams)
    with Path(os.devnull).open() as nothing:
        monkeypatch.setattr(sys, "stdin", nothing)
        yield
    installed.cache_clear()


@pytest.fixture(scope="module")
def services():
    """The mocks take the place of whatever server a page names, or leaves to the default."""
    fetch = mbsum.fetch
    with (
        MockBluesky() as bluesky,
        MockMastodon() as mastodon,
        pytest.MonkeyPatch.context() as patch,
    ):
        mocks = {"bluesky": bluesky, "mastodon": mastodon}
        for mock in mocks.values():
            for street in ("Mill", "Quay", "Bridge"):
                mock.post(f"The flood has closed {street} Street #flood", author="harbour")
            for name, value in mock.environment.items():
                patch.setenv(name, value)

        def fetch_from_a_mock(source, query, **options):
            mock = mocks[source if isinstance(source, str) else source["name"]]
            return fetch(source, query, **{**options, "server": mock.url})

        patch.setattr(mbsum, "fetch", fetch_from_a_mock)
        yield


def stand_in_files():
    """Slices of the bundled sample stand in for the reader's posts and topics."""
    lines = (mbsum.SAMPLE / "posts.jsonl").read_text(encoding="utf-8").splitlines(keepends=True)
    named_in_pages = [line for line in lines if re.match(r'{"id":"s0(486|512)"', line)]
    for name in ("scrapes", "outputs"):
        Path(name).mkdir()
    for number, topic in enumerate([Path("topics/storm"), Path("topics/ferry")]):
        shutil.copytree(mbsum.SAMPLE, topic, ignore=shutil.ignore_patterns("posts.jsonl"))
        posts = lines[number:2000:20] + named_in_pages
        (topic / "posts.jsonl").write_text("".join(posts), encoding="utf-8")
        shutil.copy(topic / "references" / "1.txt", f"outputs/{topic.name}.txt")
    shutil.copy("topics/storm/posts.jsonl", ".")
    shutil.copy("posts.jsonl", "scrapes")
    shutil.make_archive("twitter-archive", "zip", "scrapes")
    Path("later.jsonl").write_text("".join(lines[2000::20]), encoding="utf-8")
    Path("pairs.csv").write_text("first,second,label\nIt is shut,It is closed,same\nA,B,other\n")
    shutil.copytree(ROOT / "examples", "examples")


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
    elif words[0] == "pytest":
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
            assert pytest.main([*words[1:], "--import-mode=importlib", "--capture=no"]) == 0
    else:
        assert words[0] == "mbsum", "Teach this test to run the command, or list it in NOT_RUN."
        run_in_process(words)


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
    elif words[0] == "mbsum":
        COMMANDS[words[1]].make_context(words[1], words[2:])
    elif words[0] == "python" and "python" in words[1:]:
        check_without_running(words[words.index("python", 1) :])
    elif words[0] == "python" and words[1] != "-m":
        script = ROOT / words[1]
        source = (script / "__main__.py" if script.is_dir() else script).read_text("utf-8")
        assert all(word.partition("=")[0] in source for word in words if word.startswith("--"))


def save(name, content):
    assert content == (ROOT / "examples" / name).read_text(encoding="utf-8")
    Path(name).write_text(content, encoding="utf-8")


@pytest.mark.parametrize("page", list(filter(blocks_of, PAGES)), ids=name_of)
def test_examples_run(page, folder, services, chat):
    names = {"__name__": "__main__"}
    for block in blocks_of(page):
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
            assert language in ("text", "json"), "Name the block's language."
            assert not re.match("(mbsum|python) ", block.content), "Mark commands as sh."


def anchors_of(page):
    """As GitHub makes them from the headings."""
    pairs = pairwise(tokens_of(page))
    headings = [text.content for opening, text in pairs if opening.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    targets = [part.attrGet("href") or part.attrGet("src") for part in inline_parts_of(page)]
    local = [target.partition("#") for target in targets if target and "://" not in target]
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in local]


@pytest.mark.parametrize("page", PAGES + OTHER_PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in links_of(page):
        assert path.exists()
        assert not anchor or anchor in anchors_of(path), name_of(path)


def test_the_readme_or_the_overview_links_to_every_page():
    readme, overview = ROOT / "README.md", ROOT / "docs" / "README.md"
    linked = {path for path, _ in links_of(readme) + links_of(overview)}
    assert set(PAGES) - linked == {readme}


def test_scripts_named_in_sentences_exist():
    spans = [part.content for page in PAGES for part in inline_parts_of(page)]
    commands = [span for span in spans if span.startswith("python ")]
    assert commands
    for command in commands:
        check_without_running(shlex.split(command))


def test_the_readme_quotes_real_posts_of_the_sample(sample):
    posts = sample.corpus.posts
    by_url = {url: row for row, url in enumerate(posts["url"])}
    for entry in blocks_of(ROOT / "README.md")[0].content.split("\n\n"):
        heading, *text, credit = (line for line in entry.splitlines() if "  ! " not in line)
        row = by_url[credit.split()[-1]]
        assert " ".join(text).split() == posts["text"][row].split()
        assert heading.startswith(f"{posts['time'][row]:%Y-%m-%d %H:%M}")
        assert f"@{posts['author'][row]}," in credit


def test_every_exported_name_flag_stage_and_hook_is_in_the_docs():
    parts = [part for page in PAGES for part in blocks_of(page) + inline_parts_of(page)]
    code = " ".join(part.content for part in parts if part.type in ("fence", "code_inline"))
    options = [option for command in COMMANDS.values() for option in command.params]
    spellings = [option.opts for option in options if option.opts[0].startswith("-")]
    spellings += [[name] for name in mbsum.__all__]
    spellings += [[f"mbsum_{stage.kind}s"] for stage in mbsum.plugins()]
    spellings += [[stage.name] for stage in mbsum.plugins() if stage.kind != "reader"]
    words = set(re.findall(r"[\w-]+", code))
    assert [names for names in spellings if words.isdisjoint(names)] == []
