"""The page's content."""

import re
import tomllib
from dataclasses import replace
from html import unescape

import pytest

import mbsum
from mbsum.outputs import layout
from mbsum.testing import awkward_streams
from scripted import register
from streams import planted, records

pytestmark = pytest.mark.usefixtures("shallow_judge")


def words_of(html):
    return unescape(re.sub("<[^>]*>", "", html))


def test_every_entry_is_there_verbatim_with_its_link(timeline):
    articles = re.findall(r"(?s)<article.*?</article>", timeline.render("html"))
    for entry, article in zip(timeline.entries, articles, strict=True):
        assert entry.text in words_of(article)
        assert f'href="{entry.url}"' in article
        assert f"@{entry.author}<" in article


def test_the_method_repeats_the_run_and_names_no_folder(tmp_path):
    summary = mbsum.run(mbsum.SAMPLE, detector="kmeans", seed=3, timezone="Asia/Tokyo")
    page = summary.render("html")
    settings = tomllib.loads(unescape(re.search(r"(?s)<pre>(.*)</pre>", page)[1]))
    assert mbsum.run(mbsum.SAMPLE, config=settings).entries == summary.entries
    assert summary.corpus.posts.fingerprint in page
    assert f">{summary.entries[0].time.astimezone(summary.zone):%H:%M}<" in page
    assert "Times are in Asia/Tokyo" in page
    assert str(mbsum.SAMPLE.parent) not in page


@pytest.mark.parametrize("name", awkward_streams())
@pytest.mark.parametrize("stages", [{}, {"detector": "kmeans"}, {"budget": "1words"}])
def test_any_stream_gives_a_page(name, stages):
    summary = mbsum.run(awkward_streams()[name], ranker="user", **stages)
    for shown in (summary, summary.pseudonymised()):
        page = shown.render("html")
        assert page.count("<article") == len(summary.entries) == len(shown.to_polars())
        assert not re.search(r"\b(nan|None)\b", page)


def test_long_posts_that_are_not_entries_do_not_swell_the_page():
    posts = [post | {"text": post["text"] + " " + "z" * 20_000} for post in planted(0, 2, 30, 60)]
    summary = mbsum.run(posts, ranker="user", budget="2posts")
    assert " related</summary>" in summary.render("html")
    assert len(summary.render("html")) < 2 * 20_000 + 50_000


def test_an_entry_has_its_own_support_and_quotes_its_first_report(timeline):
    articles = re.findall(r"(?s)<article.*?</article>", timeline.render("html"))
    quoted = 0
    for entry, article in zip(timeline.entries, articles, strict=True):
        assert (str(entry.support) in article) == (entry.support.posts > 1)
        if entry.first_report != entry.id:
            first = timeline.evidence.posts[entry.first_report]
            assert first.text[:100] in words_of(article.partition("Earliest found")[2])
            quoted += 1
    assert quoted


def test_the_page_holds_only_the_posts_that_it_shows(timeline):
    shown = {post.url for post in (*timeline.entries, *timeline.evidence.posts.values())}
    linked = set(re.findall('href="(http[^"]*)', timeline.render("html")))
    assert {entry.url for entry in timeline.entries} <= linked <= shown


def test_a_superseded_entry_is_never_a_main_event(timeline):
    biggest = layout.main_events(timeline)[0]
    disputed = replace(biggest, superseded_by=timeline.entries[-1].id)
    entries = tuple(disputed if each is biggest else each for each in timeline.entries)
    assert disputed not in layout.main_events(replace(timeline, entries=entries))


@pytest.mark.parametrize(
    ("texts", "options", "title"),
    [
        (["Mill fire spreads east", "Crews at the Mill fire", "Mill fire is out"], {}, "Mill fire"),
        (["$ABC up at noon", "$ABC chief quits", "Buy $ABC says bank"], {}, "$ABC"),
        (["Ferry late", "Bridge shut"], {}, "Timeline"),
        (["Ferry late"], {"title": "Ferries & <b>boats"}, None),
    ],
)
def test_the_title_is_given_or_comes_from_the_stream(texts, options, title):
    stages = {"detector": "none", "ranker": "user", "composer": "top"}
    page = mbsum.run(records(*texts), **stages, **options).render("html")
    expected = f"{title}, 1 March 2024" if title else options["title"]
    assert unescape(re.search("<h1[^>]*>([^<]*)</h1>", page)[1]) == expected


@pytest.mark.parametrize(
    ("form", "subject"),
    [
        ("{} 展开全文c", ()),
        ("{} (Sent via Chirpy app)", ()),
        ("Newsflash: {}", ()),
        ("Nimbus {}", ("Nimbus",)),
    ],
)
def test_boilerplate_is_never_the_title(form, subject, monkeypatch):
    class Headings:
        def head(self, texts):
            return [text.removeprefix("Newsflash: ")[:20] for text in texts]

    register(monkeypatch, Headings)
    posts = enumerate(planted(0, episodes=0, chatter=60))
    texts = [form.format(" ".join(post["text"].split()[n % 4 :])) for n, post in posts]
    options = {"detector": "none", "ranker": "user", "composer": "top", "judge": "scripted"}
    assert mbsum.run(records(*texts), **options).evidence.subject == subject


@pytest.mark.parametrize(
    ("heading", "is_shown", "stands_alone"),
    [
        ("Barge hits the old bridge", True, True),
        ("Barge hits", True, False),
        ("Police say a barge has hit…", False, False),
        ("Police say a barge has hit the old bridge at Quay Road", False, True),
    ],
)
def test_a_heading_is_shown_where_it_helps(timeline, heading, is_shown, stands_alone):
    post = 'Police say "a barge has hit the old bridge" at #Quay Road.'
    entry = replace(timeline.entries[0], text=f"{post} #news https://a.example", heading=heading)
    assert layout.own_heading(entry) == (heading if is_shown else None)
    assert layout.headline(entry) == (heading if stands_alone else post)
