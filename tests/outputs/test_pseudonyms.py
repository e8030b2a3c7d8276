import json
import re

import pytest

import mbsum
from mbsum.core.masking import Mask
from streams import planted, records

pytestmark = pytest.mark.usefixtures("shallow_judge")

SECRETS = "zq|1764000000000|https?:|example"
"""Every handle, link, id and path in the stream below holds one of these."""
LEAKY = """
import mbsum

class Leaky:
    def rank(self, corpus, episodes, rng):
        post = corpus.posts.frame.row(0, named=True)
        note = f"From zq_export.jsonl: {post['author']} wrote {post['id']} at {post['url']}"
        return mbsum.Scores(rng.random(len(corpus)), details={"first": str(post)}, notes=(note,))

@mbsum.hookimpl
def mbsum_rankers():
    return [mbsum.Stage("leaky", "", Leaky)]
"""


def exposed():
    return [
        post
        | {
            "id": f"1764000000000{number:06}",
            "author": f"zq{number % 50}x",
            "url": f"https://social.example/zq{number % 50}x/{number}",
            "time": post["time"].isoformat(),
            "text": f"{post['text']} @zqfriend https://t.example/{number}"
            + " zq7x #ZQ8x short.example/zqpath" * (post["episode"] == "episode 0"),
        }
        for number, post in enumerate(planted(0, episodes=2, size=40, chatter=100))
    ]


def test_no_output_of_the_command_holds_a_secret(command, tmp_path):
    (tmp_path / "leaky.py").write_text(LEAKY)
    (tmp_path / "zq_export.jsonl").write_text("\n".join(map(json.dumps, exposed())))
    done = command(
        *("run", "zq_export.jsonl", "--plugin", "leaky.py", "--ranker", "leaky", "--pseudonymise"),
        *("--author", ",".join(f"@zq{n}x" for n in range(45)), "--query", "@zqfriend"),
        *("--format", "json", "--assignments", "episodes.csv"),
    )
    assert json.loads(done.stdout)["entries"]
    assert "can still find its author" in done.stderr
    notices = done.stderr.replace("Reading zq_export.jsonl", "")
    for output in (done.stdout, notices, (tmp_path / "episodes.csv").read_text()):
        assert not re.findall(SECRETS, output, re.IGNORECASE)


def test_notes_name_no_file_of_an_input_folder(tmp_path):
    (folder := tmp_path / "zq exports").mkdir()
    (folder / "a.jsonl").write_text('{"text": "Bridge shut"}')
    (folder / "zq friends.csv").write_text("name,since\nx,2020\n")
    summary = mbsum.run(folder, detector="none", ranker="user")
    assert "zq friends" in summary.notes[0]
    assert summary.pseudonymised().notes[0].startswith("Left out [file]. ")


def test_no_format_holds_a_secret_and_the_choice_is_the_same():
    plain = mbsum.run(exposed(), detector={"name": "kmeans", "episodes": 3}, ranker="user")
    hidden = plain.pseudonymised()
    assert any("zq" in term for episode in plain.episodes.items for term in episode.terms)
    assert "zq" in str(plain.episodes.moments.terms)
    assert not re.findall(SECRETS, str(hidden.episodes.moments.terms), re.IGNORECASE)
    formats = [hidden.render(name) for name in ("text", "markdown", "json", "csv", "html")]
    for output in (*formats, hidden._repr_html_(), repr(hidden), hidden.to_polars().write_csv()):
        assert not re.findall(SECRETS, output, re.IGNORECASE)
    assert hidden.rows.tolist() == plain.rows.tolist()
    assert plain.corpus.posts.fingerprint not in formats[2]
    assert all(entry.time.second == entry.time.microsecond == 0 for entry in hidden.entries)
    assert "zqfriend" in plain.corpus.posts["text"][0]


def test_the_output_does_not_depend_on_the_handles_so_no_guess_can_be_tested():
    def output(posts):
        # A judge cannot know that a bare word is a handle, and reads it as any other.
        summary = mbsum.run(posts, detector="none", ranker="user", judge="none")
        return summary.pseudonymised().render("json")

    renamed = json.loads(json.dumps(exposed()).replace("zq", "zr").replace("ZQ", "ZR"))
    assert output(exposed()) == output(renamed)


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("RT @Ann_B: hello @new, @NEW", "RT @user1: hello @user5, @user5"),
        ("ann_b's photo #Ann_B", "user1's photo #user1"),
        ("Ask Bo Lind or @cy.social.example", "Ask user2 or @user3"),
        ("cc @di@toot.example and u/di, ＠di", "cc @user5 and u/user6, ＠user6"),
        ("Write to di.ek@mail.example.", "Write to [email]."),
        ("See https://a.example/x and www.b.example or c.example/d or di.com", "See and or or"),
        ("Post msg00421 or 1764000000000000001", "Post [id] or [id]"),
        ("ann_b posted id1764000000000000001", "user1 posted id[id]"),
        ("Ref 0a1b2c3d-0000-4000-8000-0123456789ab", "Ref [id]"),
        ("感谢李小明的消息", "感谢user4的消息"),
        ("请找ann_b帮忙，ユーザーAnn_Bさん, ann_b님", "请找user1帮忙，ユーザーuser1さん, user1님"),
        ("李小明13800138000 @di电话138 0013 8000", "user4[phone] @user5[phone]"),
        ("@di09175550143 2019 5550, di09175550143@mail.example", "@user5 2019 5550, [email]"),
        ("18,000 homes, 3.5m, p1, U.S. aid @ 5", "18,000 homes, 3.5m, p1, U.S. aid @ 5"),
    ],
)
def test_masking(text, masked):
    authors = ["Ann_B", "Bo Lind", "cy.social.example", "李小明"]
    posts = records(*({"text": "Hello", "author": name} for name in authors))
    posts[0]["id"] = "msg00421"
    assert Mask(mbsum.read(posts)).text(text) == masked


def test_a_handle_stays_as_a_word_only_if_many_accounts_use_it_so():
    posts = [{"text": "Call the police", "author": f"a{n}"} for n in range(10)]
    posts += [{"text": "Buy at shopco, says @police", "author": "shopco"}] * 30
    masked = Mask(mbsum.read(records(*posts))).text("police shopco @police")
    assert masked == "police [name] @user12"


def test_a_handle_that_is_only_mentioned_is_found_within_a_sentence():
    mask = Mask(mbsum.read(records({"text": "@王小船 @kaz_77さん"})))
    assert mask.text("@王小船 问王小船和kaz_77吧") == "@user1 问[name]和user2吧"


def test_a_word_that_is_also_an_account_neither_changes_nor_unmasks_it():
    posts = [
        {"text": "Our maps are back", "author": "Quillmap"},
        {"text": "Quillmap is down, says @Quillmap", "author": "bo_2"},
        {"text": "Hello", "author": "Port Tessel"},
        *({"text": "Fog in Port Tessel", "author": f"a{n}"} for n in range(10)),
    ]
    mask = Mask(mbsum.read(records(*posts)))
    assert (
        mask.text("Quillmap is down in Port Tessel, bo_2")
        == "Quillmap is down in Port Tessel, user2"
    )


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("On +44 7700 900123 or 07700900456 or (202) 555-0143", "On [phone] or [phone] or [phone]"),
        ("WhatsApp 447700900789, 202.555.0143, 555-0143.", "WhatsApp [phone], [phone], [phone]."),
        ("Au 01 99 00 12 34 ou 01.99.00.12.34", "Au [phone] ou [phone]"),
        ("电话13800138000，或612 345 678", "电话[phone]，或[phone]"),
        ("Try 0917-555-0143/0918-555-0143", "Try [phone]/[phone]"),
        ("IBAN GB00 TEST 0000 0000 0000 01 NOW, DE00123456780000000001", "IBAN [iban] NOW, [iban]"),
        (
            "o'hara@example.com, mira(at)example.org, bo [at] mail [dot] de",
            "[email], [email], [email]",
        ),
        ("See miraq.de and miraq.photography or t.me/miraq", "See and or"),
        ("Tel0917-555-0143, CP#09175550143pls", "Tel[phone], CP#[phone]pls"),
        ("Rosa-09175550143_09185550143/5550143", "Rosa-[phone]_[phone]/[phone]"),
        ("0917.555.0143; 0555.010143 or 71555014", "[phone]; [phone] or [phone]"),
        ("Ring 555-0143 10am", "Ring [phone] 10am"),
        ("H1N1 2009 1500, 1500-2000ft, #20240305, 12500000 litres", None),
        ("Call (1889-1930) on 2/7/14 505 times", None),
        ("Shut.It was 3.5km in map.jpg", None),
        ("2024-03-05 14:05, 05/03/2024, 2019-2020, 1,204,000 or 1.204.000 or 12 000 000", None),
        ("At 51.50735, -0.12776: 6-4 3-6 7-5 6-2, $123456789, 1500-2000 homes", None),
    ],
)
def test_contacts_go_and_figures_stay(text, masked):
    assert Mask(mbsum.read(records({"text": "Hello"}))).text(text) == (masked or text)


def test_a_pipeline_hides_them_too_even_in_a_file_that_a_stage_writes(tmp_path):
    names = ["Zqann", "Zqbo", "Zqcy"]
    posts = [
        {"text": f"Police arrested {name} after @{name} crashed on road {n}", "author": name}
        for n, name in enumerate(names * 10)
    ]
    corpus, file = mbsum.Corpus(mbsum.read(records(*posts))), tmp_path / "a.graphml"
    config = mbsum.Config.load({"detector": "none", "ranker": "event-em", "ranker.graphml": file})
    plain = mbsum.Pipeline(config).run(corpus)
    assert "zq" in file.read_text().lower()
    hidden = mbsum.Pipeline(config.updated({"pseudonymise": True})).run(corpus)
    assert hidden.rows.tolist() == plain.rows.tolist()
    assert "<node" in file.read_text()
    assert "zq" not in (file.read_text() + hidden.render("json")).lower()


@pytest.mark.parametrize(
    "text",
    [
        "Call: 867 5309 Ardle flood rescue boats hotline",
        "Flood rescue boats Ardle victims shelter food water blankets hotline 555 867 5309",
        "Rescue boats reach the flooded Ardle school this morning says reporter Annika Leeworth",
        "Ardle flood victims can write to annika.doe＠example.com for shelter",
    ],
)
def test_a_heading_holds_no_part_of_what_its_post_hides(text):
    summary = mbsum.run([{"text": text, "author": "Annika Leeworth"}], pseudonymise=True)
    [entry] = summary.entries
    assert not re.search("867|annika", f"{entry.heading} {entry.text}", re.I)
