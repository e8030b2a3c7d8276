"""Faults, limits, the cache and the key."""

import json
import os
from pathlib import Path
from time import monotonic
from types import SimpleNamespace

import pytest

import mbsum
from mbsum.live import watching
from mock_services.chat import KEY, MockChat, completion

pytestmark = pytest.mark.usefixtures("shallow_judge")

UNUSABLE = {
    "did not keep to the form": completion("Sure! Here are the best posts."),
    "keep to the form": completion('{"developments": [{"news": "x", "post": 999}]}'),
    "to the form": completion('{"developments": []}'),
    "refused": completion(None, refusal="I cannot help with that."),
    "cut off": completion('{"developments": [{"news": "x", "post": 1}]}', "length"),
    "said nothing": completion("", reasoning_content="{}"),
    "nothing": b"<html>A captive portal</html>",
    "gave the key away": completion(json.dumps({"developments": [{"news": KEY, "post": 1}]})),
}


@pytest.mark.parametrize("fault", UNUSABLE)
def test_an_unusable_answer_is_retried_and_then_an_error(run, chat, fault):
    chat.inject(UNUSABLE[fault], times=5)
    with pytest.raises(mbsum.ServiceError, match=f"no usable answer: .*{fault}"):
        run()
    assert len(chat.requests) == 3
    assert run().entries


def test_thoughts_and_fences_around_the_answer_are_ignored(run, chat):
    answer = '<think>{"a": 1}</think>\n```json\n{"developments": [{"news": "", "post": 1}]}\n```'
    chat.inject(completion(answer))
    assert [entry.id for entry in run().entries] == ["p0"]


def test_outages_and_time_outs_are_retried_and_then_an_error(run, chat, monkeypatch):
    chat.fail(503, times=3)
    with pytest.raises(mbsum.ServiceError, match="answered 503"):
        run()
    monkeypatch.setenv("MBSUM_LLM_TIMEOUT", "0.05")
    chat.delay = 0.2
    with pytest.raises(mbsum.ServiceError, match=r"no answer in 0\.05 s"):
        run()


def test_a_model_that_refuses_the_usual_parameters_gets_others(run, chat):
    for name in ("max_tokens", "temperature"):
        chat.inject({"error": {"param": name, "message": "Unsupported"}}, 400)
    assert run().entries
    accepted = json.loads(chat.requests[2].body)
    assert "max_completion_tokens" in accepted
    assert not {"max_tokens", "temperature"} & accepted.keys()


@pytest.mark.parametrize(("overflow", "context"), [("error", 2000), ("half", 2000), ("all", 2048)])
def test_a_small_context_still_sees_the_whole_shortlist(run, chat, sample, overflow, context):
    chat.context, chat.overflow = context, overflow
    chat.choose = lambda posts: sorted(posts, key=lambda n: "red" not in posts[n].split())
    summary = run(sample.corpus, budget="5posts")
    assert any("red" in entry.text.split() for entry in summary.entries)
    asked = len(chat.requests)
    assert run(sample.corpus, budget="5posts").entries == summary.entries
    assert len(chat.requests) == asked


def test_a_context_that_holds_nothing_is_an_error_until_it_is_mended(run, chat):
    chat.context = 50
    with pytest.raises(mbsum.ServiceError, match="context of at least"):
        run()
    chat.context = 4000
    assert run().entries


def test_a_rerun_is_free_and_the_same_but_another_model_is_asked(run, chat, monkeypatch):
    first = run()
    assert first.tokens_used == chat.tokens
    assert ((again := run()).tokens_used, again.render("json")) == (0, first.render("json"))
    monkeypatch.setenv("MBSUM_LLM_MODEL", "another")
    assert run().tokens_used


def test_the_cap_shortens_the_shortlist_and_is_never_passed(run, chat, sample, monkeypatch):
    monkeypatch.setenv("MBSUM_LLM_MAX_TOKENS", "4000")
    assert 0 < run(sample.corpus, budget="5posts").tokens_used <= 4000
    monkeypatch.setenv("MBSUM_LLM_MAX_TOKENS", "300")
    chat.requests.clear()
    with pytest.raises(mbsum.OptionError, match="MBSUM_LLM_MAX_TOKENS"):
        run()
    assert not chat.requests


def test_the_key_goes_to_the_server_and_nowhere_else(chat, command, posts, tmp_path):
    (tmp_path / "posts.json").write_text(json.dumps(posts, default=str))
    chat.inject({"error": {"message": f"No model for {KEY}"}}, 404)
    words = "run", "posts.json", "--config", "llm", "-o", "summary.json"
    failed = command(*words)
    assert (failed.returncode, (tmp_path / "summary.json").exists()) == (2, False)
    done = command(*words)
    assert f"used {chat.tokens:,} tokens" in done.stderr
    assert {request.token for request in chat.requests} == {KEY}
    [cache] = Path(os.environ["MBSUM_LLM_CACHE"]).iterdir()
    written = cache.read_text("latin-1") + (tmp_path / "summary.json").read_text()
    assert KEY not in written + failed.stderr + done.stderr
    assert "Skerry" not in cache.read_text("latin-1")


def test_nothing_meant_for_openai_is_sent_and_no_redirect_followed(run, chat, monkeypatch):
    monkeypatch.delenv("MBSUM_LLM_KEY")
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "private")
    with MockChat() as other:
        chat.inject(b"", 307, {"Location": f"{other.url}/v1/chat/completions"})
        with pytest.raises(mbsum.ServiceError):
            run()
    assert not other.requests
    assert "private" not in str(chat.requests[0].headers)


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("MODEL", "", "No language model is named"),
        ("SERVER", "localhost:11434", "takes an address alone"),
        ("SERVER", "https://ann:hunter2@models.example/v1", "takes an address alone"),
        ("SERVER", "http://models.example/v1", "unencrypted"),
        ("MAX_TOKENS", "lots", "must be a number"),
    ],
)
def test_a_wrong_setting_is_named(run, monkeypatch, name, value, cause):
    monkeypatch.setenv(f"MBSUM_LLM_{name}", value)
    with pytest.raises(mbsum.OptionError, match=cause) as raised:
        run()
    assert "hunter2" not in str(raised.value)


def test_a_config_cannot_name_the_server(run):
    with pytest.raises(mbsum.OptionError, match="Unknown option"):
        run(composer={"server": "http://127.0.0.1:9"})


def test_a_watch_withdraws_at_once_and_adds_when_the_server_is_back(
    chat, posts, tmp_path, monkeypatch
):
    file, page, during = tmp_path / "posts.jsonl", tmp_path / "page.html", []
    lines = [json.dumps(post, default=str) + "\n" for post in posts[::4]]
    file.write_text("".join(lines[:2]))
    config = {"composer": "llm", "judge": "llm", "detector": "none"}
    assert len([*mbsum.watch(file, page, config=config, once=True)]) == 2

    def wait_and_recover(seconds):
        if chat.is_down and seconds:
            during.append(page.read_text())
            chat.is_down = len(during) < 2

    monkeypatch.setattr(watching, "_LULL_SECONDS", 0)
    monkeypatch.setattr(
        watching, "time", SimpleNamespace(sleep=wait_and_recover, monotonic=monotonic)
    )
    chat.is_down = True
    with file.open("a") as growing:
        growing.write(lines[2] + json.dumps({"delete": {"status": {"id_str": "p0"}}}) + "\n")
    assert next(mbsum.watch(file, page)).text.startswith("Mayor")
    assert len(during) == 2
    assert not any("Marigold" in shown or "Mayor" in shown for shown in during)
    assert "Marigold" not in page.read_text()
