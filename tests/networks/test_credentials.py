"""A login reaches its own server and nothing else. The other host is a second mock."""

import logging
import sys
import traceback

import pytest

import mbsum
from mbsum_language_model.server import chat
from mbsum_language_model.server.settings import Settings
from mbsum_networks import logins
from mock_services import MockMastodon


@pytest.fixture
def other():
    with MockMastodon() as server:
        yield server


def secrets_of(server):
    return [server.PASSWORD, *server.tokens_given] if server.name == "bluesky" else [server.TOKEN]


def test_a_login_for_one_server_is_not_sent_to_another(service, other, sign_in, caplog):
    ids = service.fill(2)
    sign_in(service, **{f"{service.name.upper()}_SERVER": other.url})
    assert service.ids() == ids
    assert not any(request.token or request.body for request in service.requests)
    assert not other.requests
    assert f"set {service.name.upper()}_SERVER" in caplog.text


@pytest.mark.parametrize("status", [302, 307])
@pytest.mark.parametrize("after", [0, 1])
def test_a_redirect_to_another_host_is_not_followed(service, other, sign_in, status, after):
    sign_in(service)
    service.inject(b"", status, {"Location": f"{other.url}/elsewhere"}, after=after)
    with pytest.raises(mbsum.ServiceError, match=f"redirects to {other.url}. If you trust"):
        service.fetch()
    assert not other.requests


def test_a_redirect_within_the_server_is_followed_but_not_for_ever(mastodon, sign_in):
    ids = mastodon.fill(2, "#storm")
    sign_in(mastodon)
    mastodon.inject(b"", 301, {"Location": "/api/v1/timelines/tag/storm"}, path="flood", times=2)
    assert mastodon.ids() == ids
    mastodon.inject(b"", 302, {"Location": "/again"}, times=50)
    with pytest.raises(mbsum.ServiceError, match="circle"):
        mastodon.fetch()


def test_a_link_to_another_host_gives_only_its_id(mastodon, other, sign_in):
    mastodon.link_host = other.url
    ids = mastodon.fill(90)
    sign_in(mastodon)
    assert mastodon.ids() == ids
    assert not other.requests


def test_a_proxy_is_not_used_for_this_machine(service, other, sign_in, monkeypatch):
    for name in ("http_proxy", "all_proxy"):
        monkeypatch.setenv(name, other.url)
    monkeypatch.setenv("no_proxy", "")
    sign_in(service)
    service.fetch()
    assert not other.requests


@pytest.mark.parametrize("proxy", ["socks5://me:hunter2@{}", "socks://{}", "http://{}x"])
def test_a_proxy_that_cannot_be_used_is_refused_in_a_line(other, monkeypatch, proxy):
    for name in ("http_proxy", "https_proxy", "all_proxy"):
        monkeypatch.setenv(name, proxy.format(other.url.removeprefix("http://")))
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("MBSUM_LLM_SERVER", "https://harbour.example/v1")
    monkeypatch.setenv("MBSUM_LLM_MODEL", "any")
    refusal = r"^Cannot use the proxy in ALL_PROXY.*pip install socksio$"
    with pytest.raises(mbsum.OptionError, match=refusal):
        mbsum.fetch("mastodon", "#flood", server="harbour.example")
    with pytest.raises(mbsum.OptionError, match=refusal):
        chat.send(Settings.from_environment(), {"messages": []})


@pytest.mark.parametrize("status", [400, 401, 503])
def test_no_secret_is_in_a_file_a_log_or_an_error(service, sign_in, caplog, file, status):
    service.fill(150)
    sign_in(service)
    with caplog.at_level(logging.DEBUG, "mbsum"), caplog.at_level(logging.INFO, "httpx2"):
        service.fetch(output=file)
        echo = f"You sent {secrets_of(service)[0]}"
        service.inject({"error": echo, "message": echo}, status, times=50)
        with pytest.raises(mbsum.ServiceError, match=r"\[hidden\]") as raised:
            service.fetch(output=file)
    shown = caplog.text + "".join(traceback.format_exception(raised.value))
    shown += "".join(path.read_text("latin-1") for path in file.parent.iterdir())
    assert not any(secret in shown for secret in secrets_of(service))


def test_a_token_that_no_header_can_hold_is_not_echoed(mastodon, sign_in):
    sign_in(mastodon, MASTODON_ACCESS_TOKEN="first-half\nsecond-half")
    with pytest.raises(mbsum.OptionError, match="Copy it again") as raised:
        mastodon.fetch()
    assert "half" not in str(raised.value)


@pytest.mark.parametrize("form", ["http://me:hunter2@{}", "http://{}/?token=hunter2"])
def test_a_flag_cannot_carry_a_login(service, form):
    with pytest.raises(mbsum.OptionError, match="environment") as raised:
        mbsum.fetch(service.name, "#flood", server=form.format(service.url.removeprefix("http://")))
    assert "hunter2" not in str(raised.value)
    assert not service.requests


def test_half_a_login_is_a_mistake(service, sign_in):
    missing = "BLUESKY_HANDLE" if service.name == "bluesky" else "MASTODON_SERVER"
    sign_in(service, **{missing: ""})
    with pytest.raises(mbsum.OptionError, match=f"but {missing} is not"):
        service.fetch()


def test_the_choice_of_server(monkeypatch):
    """Choosing makes no request."""

    def choose(given=None):
        hosts = {"usual_home": "home.example", "public": "public.example"}
        server, login = logins.choose(given, "TEST_SERVER", ["TEST_TOKEN"], **hosts)
        return str(server), login

    assert choose() == ("https://public.example/", [])
    assert choose("Other.example/base//") == ("https://other.example/base/", [])
    monkeypatch.setenv("TEST_TOKEN", "key")
    assert choose() == choose("https://HOME.example:443") == ("https://home.example/", ["key"])
    for near in ("http://home.example", "home.example:8443", "home.example.other.example"):
        assert choose(near)[1] == []
    for wrong in ("", "ftp://home.example", "http://", "a b", "a..b", "home.example:99999"):
        with pytest.raises(mbsum.OptionError, match="no web address"):
            choose(wrong)
    monkeypatch.setenv("TEST_SERVER", "http://home.example")
    with pytest.raises(mbsum.OptionError, match="unencrypted"):
        choose()
