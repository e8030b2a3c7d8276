from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from mastodon import Mastodon, MastodonNotFoundError, MastodonRatelimitError

import mbsum

NOON = datetime(2024, 3, 1, 12, tzinfo=UTC)
NOTHING = {"statuses": []}


def test_a_real_client_library_understands_the_mock(mastodon):
    ids = mastodon.fill(3)
    reply = mastodon.post("Thank you", reply_to=ids[0], author="bo")
    client = Mastodon(
        api_base_url=mastodon.url, access_token=mastodon.TOKEN, ratelimit_method="throw"
    )
    client.session.trust_env = False

    def ids_of(statuses):
        return [str(status.id) for status in statuses]

    first = client.timeline_hashtag("flood", limit=2)
    assert ids_of(first) + ids_of(client.fetch_next(first)) == ids[::-1]
    assert first[-1].created_at == datetime(2024, 3, 1, 0, 1, tzinfo=UTC)
    # The library makes an id from a date as stock Mastodon does.
    early = client.timeline_hashtag("flood", max_id=datetime(2024, 3, 1, 0, 0, 30, tzinfo=UTC))
    assert ids_of(early) == ids[:1]
    assert ids_of(client.search_v2("thank", result_type="statuses").statuses) == [reply]
    assert ids_of(client.account_statuses(client.account_lookup("bo"))) == [reply]
    assert ids_of(client.status_context(ids[0]).descendants) == [reply]
    assert client.instance_v2().configuration.timelines_access.hashtag_feeds.local == "public"
    mastodon.delete(ids[1])
    assert ids_of(client.statuses(ids[:2])) == ids[:1]
    with pytest.raises(MastodonNotFoundError):
        client.status(ids[1])
    mastodon.rate_limit(seconds=60)
    with pytest.raises(MastodonRatelimitError):
        client.status(ids[0])
    assert client.ratelimit_reset == pytest.approx(datetime.now(UTC).timestamp() + 60, abs=3)


def test_tags_combine(mastodon):
    flood, storm, both, accented = map(
        mastodon.post, ["#flood", "#storm", "#Flood #storm", "#crûe"]
    )
    assert mastodon.ids("#flood #storm") == mastodon.ids("#flood AND #storm") == [both]
    assert mastodon.ids("#flood OR #storm") == [flood, storm, both]
    assert mastodon.ids("#flood -#storm") == [flood]
    assert mastodon.ids("#crûe") == [accented]


def test_a_tag_that_the_server_has_never_seen_does_not_change_the_query(mastodon, polls):
    flood = mastodon.post("#flood")
    assert mastodon.ids("#storm OR #flood") == [flood]
    records = polls(mastodon, lambda: mastodon.post("#flood #storm"), query="#flood #storm")
    assert [record["content"] for record in records] == ["<p>#flood #storm</p>"]


@pytest.mark.parametrize(
    ("query", "complaint"),
    [
        ("#flood quay", "'quay' is none"),
        ("#", "'#' is none"),
        ("#a/../../x", "is none"),
        ("#a #b OR #c", "OR between"),
        ("#a OR", "OR between"),
        ("#a #b #c #d #e", "at most 4"),
        ("flood", "only with a login.*MASTODON_ACCESS_TOKEN"),
    ],
)
def test_a_query_that_cannot_work_says_why(mastodon, query, complaint):
    with pytest.raises(mbsum.OptionError, match=complaint):
        mastodon.fetch(query)


@pytest.mark.parametrize("has_time_in_ids", [True, False])
@pytest.mark.parametrize("step", [0.005, 0.3, 60])
def test_search_loses_nothing_within_a_second(mastodon, sign_in, step, has_time_in_ids):
    mastodon.has_time_in_ids = has_time_in_ids
    ids = mastodon.fill(130, step=step)
    sign_in(mastodon)
    assert mastodon.ids("water") == ids
    assert (
        mastodon.ids("water", until=NOON.replace(hour=0) + timedelta(seconds=step * 9)) == ids[:10]
    )
    assert mastodon.requests[0].param("q") == "water in:public"


def test_an_empty_search_says_that_the_server_may_have_none(mastodon, sign_in, caplog):
    sign_in(mastodon)
    assert mastodon.ids("water") == []
    assert "Not every server can search" in caplog.text


@pytest.mark.parametrize(("after", "times"), [(0, 1), (1, 2), (1, 5)])
def test_a_passing_failure_of_the_index_loses_nothing(mastodon, sign_in, after, times):
    ids = mastodon.fill(130)
    sign_in(mastodon)
    mastodon.inject(NOTHING, after=after, times=times)
    assert mastodon.ids("water") == ids


def test_a_lasting_failure_of_the_index_is_an_outage(mastodon, sign_in):
    mastodon.fill(50)
    sign_in(mastodon)
    mastodon.inject(NOTHING, after=1, times=50)
    with pytest.raises(mbsum.OutageError, match="stopped finding"):
        mastodon.fetch("water")


def test_a_listing_that_ends_early_covers_only_what_it_gave(mastodon, file):
    mastodon.fill(50, step=3600)
    mastodon.inject([], path="tag", after=1)
    for _ in range(2):
        mastodon.fetch(output=file, since="2024-01-01")
    assert len(file.read_text().splitlines()) == 50


def test_search_gets_past_pages_of_muted_authors(mastodon, sign_in):
    ids = mastodon.fill(3)
    mastodon.fill(130, start=NOON, author="bot")
    mastodon.muted.add("bot")
    sign_in(mastodon)
    assert mastodon.ids("water") == ids


def test_muting_an_author_deletes_nothing(mastodon, sign_in, polls):
    ids = mastodon.fill(5, author="bo")
    mastodon.post("#flood")
    sign_in(mastodon)
    records = polls(mastodon, lambda: (mastodon.muted.add("bo"), mastodon.delete(ids[0])))
    assert [record["payload"] for record in records[6:]] == ids[:1]


@pytest.mark.parametrize("state", ["blocked_account", "blocked_domain", "muted_account"])
def test_a_quote_does_not_tell_whom_the_user_blocks(mastodon, state):
    inner = mastodon.post("Look", quote={"state": state, "quoted_status_id": "1"})
    mastodon.post("#flood", quote={"state": state, "quoted_status": mastodon.statuses[inner]})
    assert str(mastodon.fetch()).count("'state': 'accepted'") == 2


def test_the_limit_on_paging_is_waited_out(mastodon, pauses):
    ids = mastodon.fill(50)
    mastodon.rate_limit(seconds=150, path="tag", after=1)
    assert mastodon.ids() == ids
    assert sum(pauses) == pytest.approx(150, abs=2)


def test_news_does_not_wait_for_the_limit_on_paging(mastodon, monkeypatch):
    ids, clock = mastodon.fill(130), SimpleNamespace(now=0)

    def sleep(seconds):
        clock.now += seconds
        if clock.now >= 900:
            mastodon.pages_left = 300

    clock.sleep, clock.monotonic = sleep, lambda: clock.now
    monkeypatch.setattr("mbsum.inputs.sources.collecting.time", clock)
    monkeypatch.setattr("mbsum_networks.client.time", clock)
    monkeypatch.setattr("mbsum_networks.client.pause", sleep)
    mastodon.pages_left = 1
    records = mastodon.fetch(follow=True, every=200)

    def take(count):
        return {next(records)["id"] for _ in range(count)}

    assert take(80) == set(ids[50:])
    burst = mastodon.fill(90, start=NOON)
    assert (take(40), clock.now < 300) == (set(burst[50:]), True)
    latest = mastodon.post("#flood")
    assert (take(1), clock.now < 500) == ({latest}, True)
    assert take(50) == set(burst[:50])
    assert take(50) == set(ids[:50])


def test_ids_without_a_time_are_paged_and_not_jumped(mastodon):
    mastodon.has_time_in_ids = False
    ids = mastodon.fill(200, step=3600)
    assert mastodon.ids(since="2024-03-02", until="2024-03-02") == ids[24:48]


def test_posts_that_arrived_late_do_not_end_the_walk(mastodon):
    wanted = mastodon.fill(10, start=NOON)
    for _ in range(90):
        mastodon.post("#flood", NOON - timedelta(days=2), arrived=NOON + timedelta(hours=1))
    assert mastodon.ids(since=NOON) == wanted


@pytest.mark.parametrize("version", ["4.5.0", "4.2.0"])
def test_a_closed_server_says_how_to_sign_in(mastodon, sign_in, version):
    mastodon.version, mastodon.tag_access = version, "authenticated"
    ids = mastodon.fill(2)
    with pytest.raises(mbsum.ServiceError, match="MASTODON_ACCESS_TOKEN"):
        mastodon.fetch()
    sign_in(mastodon)
    assert mastodon.ids() == ids


def test_disabled_timelines_are_not_taken_for_an_empty_tag(mastodon, sign_in):
    mastodon.tag_access = "disabled"
    sign_in(mastodon)
    with pytest.raises(mbsum.ServiceError, match=r"closed its tag timelines. Choose another"):
        mastodon.fetch()


def test_a_wrong_token_is_named(mastodon, sign_in):
    sign_in(mastodon, MASTODON_ACCESS_TOKEN="revoked")
    with pytest.raises(mbsum.ServiceError, match=r"token is invalid.*MASTODON_ACCESS_TOKEN"):
        mastodon.fetch()


def test_only_public_statuses_of_willing_authors_are_written(mastodon, sign_in):
    public = mastodon.post("Open to all")
    for visibility in ("unlisted", "private", "direct", "local", None):
        hidden = mastodon.post("KEEP OUT", visibility=visibility, reply_to=public)
    mastodon.post("KEEP OUT", local_only=True)
    for flag in ("noindex", "suspended", "limited"):
        mastodon.statuses[mastodon.post("KEEP OUT")]["account"][flag] = True
    quote = {"state": "accepted", "quoted_status": mastodon.statuses[hidden]}
    quoting = [mastodon.post("Look", quote=form) for form in (quote, quote["quoted_status"])]
    sign_in(mastodon)
    records = mastodon.fetch("@ana", threads=True)
    assert sorted(record["id"] for record in records) == [public, *quoting]
    assert "KEEP OUT" not in str(records)


def test_an_edit_is_written_once_and_read_in_place_of_the_first(mastodon, polls):
    id = mastodon.post("Two roads are shut #flood")
    records = polls(mastodon, lambda: mastodon.edit(id, "Three roads are shut"), lambda: None)
    assert len(records) == 2
    assert mbsum.read(records)["text"].to_list() == ["Three roads are shut"]


def test_an_older_server_is_asked_for_deletions_one_by_one(mastodon, polls):
    mastodon.version = "4.2.0"
    ids = mastodon.fill(3)
    assert len(mbsum.read(polls(mastodon, lambda: mastodon.delete(ids[1])))) == 2


@pytest.mark.parametrize(
    ("indexable", "noindex", "is_fetched"),
    [(True, False, True), (None, None, True), (False, False, False), (True, True, False)],
)
def test_either_field_opts_an_account_out_of_a_search(mastodon, indexable, noindex, is_fetched):
    id = mastodon.post("Water is rising #flood")
    mastodon.statuses[id]["account"] |= {"indexable": indexable, "noindex": noindex}
    assert mastodon.ids() == [id] * is_fetched
