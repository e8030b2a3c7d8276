from datetime import UTC, datetime

import pytest

import mbsum
from mock_services import MockBluesky


@pytest.mark.parametrize("status", [None, 400, 502])
def test_search_goes_on_past_the_cursors_cap(bluesky, status):
    bluesky.cursor_cap, bluesky.cap_status = 200, status
    # Several posts share each instant, also where a cursor ends.
    ids = [id for _ in range(7) for id in bluesky.fill(100)]
    assert bluesky.ids() == ids
    assert len(bluesky.requests) < 20


def test_an_instant_with_more_posts_than_the_cap_is_stepped_over(bluesky):
    bluesky.cursor_cap = 100
    earlier = bluesky.fill(5)
    bluesky.fill(150, start=datetime(2024, 4, 1, tzinfo=UTC), step=0)
    assert set(earlier) < set(bluesky.ids())


def test_a_server_that_ignores_dates_is_paged_once_and_filtered_here(bluesky):
    bluesky.obeys_dates = False
    ids = bluesky.fill(450, step=3600)
    assert bluesky.ids(until="2024-03-02") == ids[:48]
    assert len(bluesky.asked("search")) == 6
    bluesky.fail(502, after=2, times=2)
    assert bluesky.ids() == ids


def test_a_cursor_that_always_fails_is_not_taken_for_the_end(bluesky):
    bluesky.obeys_dates, bluesky.cursor_cap, bluesky.cap_status = False, 100, 502
    bluesky.fill(150)
    with pytest.raises(mbsum.OutageError):
        bluesky.fetch()


def test_a_refused_cursor_keeps_the_first_page_and_says_how_to_sign_in(bluesky, sign_in, file):
    bluesky.anonymous_cursors = False
    bluesky.fill(150)
    with pytest.raises(mbsum.ServiceError, match=r"login for further pages.*BLUESKY_APP_PASSWORD"):
        bluesky.fetch(output=file)
    assert len(mbsum.read(file)) == 100
    sign_in(bluesky)
    bluesky.fetch(output=file)
    assert len(file.read_text().splitlines()) == 150


def test_tokens_are_refreshed_and_a_login_repeated_only_when_they_cannot_be(
    bluesky, sign_in, polls
):
    sign_in(bluesky, BLUESKY_HANDLE=f" @{bluesky.HANDLE}\n")
    expire = bluesky.expire_tokens
    records = polls(bluesky, expire, expire, lambda: expire(True), lambda: bluesky.post("#flood"))
    assert len(records) == 1
    sessions = [request.path.rpartition(".")[2] for request in bluesky.asked("Session")]
    assert sessions == ["createSession", *["refreshSession"] * 3, "createSession"]


def test_a_wrong_password_is_tried_once(bluesky, sign_in):
    sign_in(bluesky, BLUESKY_APP_PASSWORD="not-the-one")
    with pytest.raises(mbsum.ServiceError, match=r"refused the login.*app password"):
        bluesky.fetch()
    assert len(bluesky.requests) == 1


def test_labels_and_blocks_withhold_a_post(bluesky):
    for value in ("!hide", "!takedown", "!suspend", "!no-unauthenticated"):
        bluesky.post("#flood", labels=[{"val": value}])
    bluesky.views[bluesky.post("#flood")]["author"]["viewer"] = {"blockedBy": True}
    labels = [{"val": "!hide", "neg": True}, {"val": "!warn"}]
    kept = [bluesky.post("#flood", labels=[label]) for label in labels]
    assert bluesky.ids() == kept


def test_a_label_holds_for_its_own_subject_until_it_ends_or_its_source_lifts_it(bluesky):
    hide = {"src": "did:plc:mod", "uri": "did:plc:ana", "val": "!hide"}

    def post(*changes):
        id = bluesky.post("#flood")
        bluesky.views[id]["author"]["labels"] = [hide | change for change in changes]
        return id

    profile = {"uri": "at://did:plc:ana/app.bsky.actor.profile/self"}
    kept = [post({"exp": "2024-01-01T00:00:00Z"}), post({}, {"neg": True}), post(profile)]
    post({"exp": "2999-01-01T00:00:00Z"})
    post({}, {"neg": True, "src": "did:plc:other"})
    post(profile | {"val": "!no-unauthenticated"})
    assert bluesky.ids() == kept


def test_who_asks_not_to_be_recommended_is_left_out_everywhere(bluesky):
    bluesky.declarations = {"did:plc:bo": True, "did:plc:cy": False}
    root = bluesky.post("#flood")
    view = bluesky.views[bluesky.post("KEEP OUT #flood", author="bo")]
    bluesky.post("KEEP OUT", author="bo", reply_to=root)
    embed = {"record": {"uri": view["uri"], "author": view["author"], "value": view["record"]}}
    quote = bluesky.post("Look #flood", author="cy", embed=embed)
    records = bluesky.fetch(threads=True)
    assert {record["uri"] for record in records} == {root, quote}
    assert "KEEP OUT" not in str(records)
    assert len(bluesky.asked("getRecord")) == 3


def test_a_later_declaration_is_sought_where_accounts_live(bluesky, monkeypatch, file):
    bluesky.post("#storm", author="bo")
    bluesky.fetch("#storm", output=file)
    with MockBluesky() as home:
        home.declarations["did:plc:bo"] = True
        monkeypatch.setattr("mbsum_networks.bluesky.feed._PUBLIC", [f"{bluesky.url}/"])
        monkeypatch.setattr("mbsum_networks.bluesky.feed._HOME", home.url)
        bluesky.fetch(output=file)
    assert '"operation":"delete"' in file.read_text()


def test_only_a_block_by_the_author_withdraws_a_post(bluesky, sign_in, polls):
    bluesky.post("#flood")
    bluesky.fill(2, author="bo")
    bluesky.post("#flood", datetime(2024, 3, 1, tzinfo=UTC), author="cy")
    sign_in(bluesky)
    blocks = {
        "did:plc:bo": {
            "blockedBy": False,
            "blocking": "at://did:plc:reader/app.bsky.graph.block/1",
        },
        "did:plc:cy": {"blockedBy": True},
    }
    records = polls(bluesky, lambda: bluesky.blocks.update(blocks))
    assert [record["did"] for record in records[4:]] == ["did:plc:cy"]
    assert len(bluesky.asked("Thread")) == 3


@pytest.mark.parametrize("has_media", [False, True])
def test_a_quote_does_not_carry_in_a_withheld_post(bluesky, has_media):
    for author in ("bo", "cy"):
        view = bluesky.views[bluesky.post(f"The words of {author}", author=author)]
        bluesky.opt_out("bo")
        embed = {"record": {"uri": view["uri"], "author": view["author"], "value": view["record"]}}
        bluesky.post("Look #flood", embed={"record": embed, "media": {}} if has_media else embed)
    written = str(bluesky.fetch())
    assert "words of cy" in written
    assert "words of bo" not in written


def test_a_post_is_timed_by_the_earlier_of_its_sound_times(bluesky):
    for claimed in ("2035-01-01T00:00:00.000Z", "0000-01-01T00:00:00.000Z"):
        id = bluesky.post("#flood", datetime(2024, 3, 1, tzinfo=UTC))
        bluesky.views[id]["record"]["createdAt"] = claimed
    assert len(bluesky.ids(until="2024-03-01")) == 2
