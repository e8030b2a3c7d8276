"""Where results go, and what they must never replace."""

import json
import os
from pathlib import Path

import pytest

import mbsum
from mbsum.core.budget import count_words
from mbsum.inputs.folders import files_in

POSTS = [
    {"id": "1", "text": "The ferry is late again", "author": "quayside"},
    {"id": "2", "text": "The bridge is shut to buses", "author": "tollbooth"},
]
QUICK = "--detector none --ranker random"
SAMPLE = mbsum.SAMPLE


@pytest.fixture
def shell(command):
    """Runs a line beside p.jsonl, with ``< stdin`` and ``>> stdout``."""
    Path("p.jsonl").write_text("".join(json.dumps(post) + "\n" for post in POSTS))

    def run(line, **streams):
        done = command(*line.split(), **streams)
        return done.returncode, done.stdout, done.stderr

    return run


@pytest.mark.parametrize(
    ("line", "streams"),
    [
        ("run -o p.jsonl", {"stdin": "p.jsonl"}),
        ("run p.jsonl", {"stdout": "p.jsonl"}),
        ("run p.jsonl -o hard.txt", {}),
        ("run p.jsonl --assignments soft.txt", {}),
        ("run p.jsonl --set ranker.model=m.json -o m.json", {}),
        ("run p.jsonl --ranker blend --set ranker.parts.ltr.model=m.json -o m.json", {}),
        ("run p.jsonl --config run.toml -o run.toml", {}),
        ("inspect - --records p.jsonl", {"stdin": "p.jsonl"}),
        ("inspect p.jsonl --config run.toml --records run.toml", {}),
        (f"train {SAMPLE} --config run.toml -o run.toml", {}),
        (f"train {SAMPLE} --set ranker.model=m.json -o m.json", {}),
        (f"compare {SAMPLE} -p run.toml,seed=2 --format text -o run.toml", {}),
        (f"compare {SAMPLE} -p ltr,ranker.model=m.json -o m.json", {}),
        ("pyramid p.jsonl run.toml -o -", {"stdout": "hard.txt"}),
    ],
)
def test_no_command_writes_over_what_it_reads(shell, line, streams):
    Path("hard.txt").hardlink_to("p.jsonl")
    Path("soft.txt").symlink_to("p.jsonl")
    Path("run.toml").write_text("seed = 1\n")
    mbsum.Model("ltr", 1, {}).save("m.json")
    before = {file: file.read_bytes() for file in Path().iterdir()}
    status, _, notices = shell(line, **streams)
    assert (status, "it is also an input" in notices) == (2, True), notices
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_standard_output_by_name_adds_to_a_log(shell, name):
    Path("log.txt").write_text("Earlier\n")
    assert shell(f"run p.jsonl {QUICK} -o {name}", stdout="log.txt")[0] == 0
    assert Path("log.txt").read_text().startswith("Earlier\n2 of 2 posts")
    assert "another output" in shell(f"run p.jsonl --assignments {name}")[2]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("line", [f"run p.jsonl {QUICK} --assignments a.csv", "--help"])
def test_a_full_disk_is_one_line_and_leaves_no_file(shell, line):
    status, _, notices = shell(line, stdout="/dev/full")
    assert (status, notices.count("\n"), os.listdir()) == (2, 1, ["p.jsonl"])  # noqa: PTH208
    assert "No space left" in notices


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"run p.jsonl -o {'x' * 300}", "too long"),
        ("run p.jsonl -o out.pdf", "give --format"),
        ("run p.jsonl -o out.XLSX", "give --format"),
        (f"compare {SAMPLE} -o out.docx", "give --format"),
    ],
)
def test_a_name_that_cannot_be_honoured_is_one_line(shell, line, message):
    status, _, notices = shell(line)
    assert (status, notices.count("\n"), message in notices) == (2, 1, True)


@pytest.mark.parametrize("flags", ["-o out.pdf --format text", "-o out.2024"])
def test_any_other_name_gets_plain_text(shell, flags):
    assert shell(f"run p.jsonl {QUICK} {flags}")[0] == 0
    assert Path(flags.split()[1]).read_text().startswith("2 of 2 posts")


def test_a_folder_passes_over_saved_outputs_but_not_over_lookalikes(shell):
    for extension in ("json", "json", "csv", "txt", "markdown", "htm"):
        assert shell(f"run . {QUICK} -o s.{extension} --assignments a.csv")[0] == 0
    assert shell("inspect . --records r.csv")[0] == 0
    assert files_in(Path()) == [Path("p.jsonl")]
    Path("mine.csv").write_text("id,episode,text\n3,1,Trams are running\n")
    Path("mine.txt").write_text("3 of 4 posts\n\nwere blown down\n")
    assert len(files_in(Path())) == 3


def test_a_summary_of_piped_posts_asks_for_them_again(shell):
    shell(f"run {QUICK} -o piped.json", stdin="p.jsonl")
    shell(f"run p.jsonl - {QUICK} -o partly.json", stdin="p.jsonl")
    for saved in ("piped.json", "partly.json"):
        status, _, notices = shell(f"run --config {saved}")
        assert (status, "Give INPUT" in notices) == (2, True)
    again = shell("run --config piped.json --format json", stdin="p.jsonl")[1]
    assert again == Path("piped.json").read_text()


def test_a_pseudonymised_summary_repeats_as_one(shell):
    shell(f"run p.jsonl {QUICK} --pseudonymise -o s.json")
    assert "Give INPUT" in shell("run --config s.json")[2]
    assert shell("run p.jsonl --config s.json --format json")[1] == Path("s.json").read_text()
    assert "quayside" not in str(mbsum.run(POSTS, config="s.json"))
    assert "quayside" in shell("run p.jsonl --config s.json --set pseudonymise=false")[1]


def test_a_saved_summary_finds_its_input_beside_it_or_says_so(shell, monkeypatch):
    shell(f"run p.jsonl {QUICK} -o s.json")
    assert str(Path.cwd()) not in Path("s.json").read_text()
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert "ferry" in shell("run --config ../s.json")[1]
    Path("../p.jsonl").unlink()
    assert "Cannot find p.jsonl, the config's input" in shell("run --config ../s.json")[2]


def test_a_printed_config_keeps_the_reading_flags_and_works_from_any_folder(shell):
    Path("cfg").mkdir()
    shell(f"config p.jsonl {QUICK} --query ferry --column text=text", stdout="cfg/run.toml")
    assert shell("run --config cfg/run.toml")[1].startswith("1 of 1 post")
    assert mbsum.Config.load("cfg/run.toml").columns == {"text": "text"}


def test_the_hint_after_training_keeps_the_detector(shell, monkeypatch):
    monkeypatch.setattr(mbsum, "train", lambda *_, **__: mbsum.Model("ltr", 1, {}))
    assert "--detector=none" in shell(f"train {SAMPLE} --detector none -o m.json")[2]


def test_help_names_the_input_plainly(shell):
    assert "INPUT...}" not in shell("inspect --help")[1]


@pytest.mark.parametrize(
    ("text", "words"),
    [("https://ja.example.org/wiki/東京地震", 0), ("東京地震 www.x pic.twitter.com/x", 4)],
)
def test_only_a_link_is_free_whatever_it_holds(text, words):
    assert count_words(text) == words
