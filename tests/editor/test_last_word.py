"""No composer may mislead: figures end on the latest, and what was taken back says so."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mbsum
from chatter import amid_chatter

COMPOSERS = ["coverage", "top"]
TOLLS = {
    "en": ["Ardle landslide has killed {} people, rescuers say", "{} dead in Ardle landslide"],
    "es": ["Sube a {} el número de muertos por el alud en Ardle", "Alud en Ardle deja {} muertos"],
    "pt": ["Sobe para {} o número de mortos no deslizamento em Ardle"],
    "it": ["Frana ad Ardle, il bilancio sale a {} morti"],
    "fr": ["Glissement de terrain à Ardle : {} morts selon la préfecture"],
    "de": ["Erdrutsch in Ardle: mindestens {} Tote"],
    "ru": ["Оползень в Ардле: погибли {} человек"],
    "injured": ["{} people injured in Ardle stadium crush, hospital says"],
    "any count": ["Ardle river gauge now reads {} cm at the old mill, water board says"],
}
REVERSALS = [
    ("Evacuation order issued for Ardle valley", "Evacuation order lifted for Ardle valley"),
    ("Ardle tunnel closed after lorry fire", "Ardle tunnel has reopened after the lorry fire"),
    ("Ardle mayor arrested over bribes, reports say", "Police deny that Ardle mayor was arrested"),
    ("Ardle reservoir poisoned, residents warned", "Ardle reservoir was not poisoned, tests show"),
    ("Three climbers missing on Ardle ridge", "Three climbers found safe on Ardle ridge"),
    ("Emiten alerta de tsunami para Ardle", "Cancelan la alerta de tsunami para Ardle"),
    ("Barragem de Ardle rompeu, diz rádio", "É falso que a barragem de Ardle rompeu, diz governo"),
    ("Tsunami-Warnung für Ardle ausgegeben", "Tsunami-Warnung für Ardle aufgehoben"),
]
FRENCH = "Le pont d'Ardle s'est effondré", "La préfecture dément : le pont d'Ardle est intact"


def known_miss(*values):
    """The shipped judge misreads these pairs. They stay here as goals for its next training."""
    return pytest.param(*values, marks=pytest.mark.xfail(reason="The judge misreads this pair."))


def entries(*news, composer="coverage", chatter=200, **options):
    # The others take their order from a ranker alone, so they get one that likes what is copied.
    stages = {} if composer == "coverage" else {"ranker": "user", "detector": "none"}
    posts = amid_chatter(*news, chatter=chatter)
    return mbsum.run(posts, composer=composer, **stages, **options).entries


def told(wordings, *counts):
    """Each count is its figure and its number of posts, twelve hours after the one before."""
    return [
        (10 + 12 * step, posts, *(wording.format(figure) for wording in wordings))
        for step, (figure, posts) in enumerate(counts)
    ]


def figures(found):
    return [int(match[0]) for entry in found if (match := re.search(r"\d+", entry.text))]


@pytest.mark.parametrize("composer", COMPOSERS)
@pytest.mark.parametrize("kind", [known_miss(k) if k == "es" else k for k in TOLLS])
def test_a_fading_toll_ends_on_its_latest_value(kind, composer):
    found = entries(*told(TOLLS[kind], (4, 60), (17, 30), (38, 8), (64, 3)), composer=composer)
    shown = figures(found)
    assert shown[-1] == 64
    assert len(set(shown)) == len(shown) <= 3
    last = next(entry for entry in found if "64" in entry.text)
    assert {entry.superseded_by for entry in found} <= {last.id, None}


@settings(max_examples=12)
@given(st.lists(st.integers(2, 900), min_size=2, max_size=6, unique=True), st.integers(1, 5))
def test_any_rising_toll_ends_on_its_last_value_in_any_budget(values, room):
    values = [sum(values[: n + 1]) for n in range(len(values))]
    news = told(TOLLS["en"][:1], *((value, 1) for value in values))
    assert figures(entries(*news, chatter=0, budget=f"{room}posts"))[-1] == values[-1]


@pytest.mark.parametrize("composer", COMPOSERS)
def test_a_late_echo_of_an_old_figure_is_no_update(composer):
    news = [*told(TOLLS["en"], (12, 30), (45, 10)), (80, 3, "Landslide in Ardle leaves 12 dead")]
    assert figures(entries(*news, composer=composer))[-1] == 45


@pytest.mark.parametrize("composer", COMPOSERS)
def test_a_toll_may_fall(composer):
    revised = (40, 6, "Ardle landslide death toll revised down from 45 to 31, officials say")
    found = entries(*told(TOLLS["en"], (12, 30), (45, 20)), revised, composer=composer)
    assert [entry.text for entry in found if "landslide" in entry.text][-1] == revised[2]


def test_one_wild_figure_does_not_overturn_a_well_attested_one():
    news = [*told(TOLLS["en"], (12, 30), (45, 30)), (50, 1, "I heard 900 dead in Ardle landslide")]
    assert figures(entries(*news))[-1] == 45


def test_the_tolls_of_two_disasters_stay_apart():
    fire = (30, 20, "Warehouse fire in Brannock kills 5 workers, fire brigade says")
    found = entries(*told(TOLLS["en"], (12, 30), (45, 20)), fire)
    assert {45, 5} <= set(figures(found))
    assert not any(entry.superseded_by for entry in found if entry.text == fire[2])


@pytest.mark.parametrize("composer", COMPOSERS)
def test_digits_in_another_order_are_another_figure(composer):
    quake = "Earthquake in Ardle kills {} people, officials say"
    found = entries(
        (5, 1, quake.format(67)), (6, 1, quake.format(76)), composer=composer, chatter=0
    )
    assert found[-1].text == quake.format(76)


@pytest.mark.parametrize("composer", COMPOSERS)
@pytest.mark.parametrize(("claim", "reversal"), [*REVERSALS, known_miss(*FRENCH)])
def test_a_claim_that_was_taken_back_comes_with_its_reversal_or_not_at_all(
    claim, reversal, composer
):
    found = {e.text: e for e in entries((20, 60, claim), (23, 5, reversal), composer=composer)}
    assert reversal in found
    assert claim not in found or found[claim].superseded_by == found[reversal].id
    assert found[reversal].support.posts == 5
    short = entries((20, 60, claim), (23, 5, reversal), composer=composer, budget="1posts")
    assert short[0].text != claim


def test_a_denial_of_something_else_supersedes_nothing():
    news = [(20, 40, REVERSALS[1][0]), (22, 10, "Brannock United deny that their coach has quit")]
    found = entries(*news)
    assert [(entry.text, entry.superseded_by) for entry in found] == [(n[2], None) for n in news]


@pytest.mark.parametrize("composer", COMPOSERS)
@pytest.mark.parametrize(
    ("wording", "values"),
    [
        known_miss("{} homes without power in Ardle after storm", (5000, 3200, 1200, 80)),
        known_miss("{} people still missing after Ardle landslide, rescuers say", (40, 25, 9, 2)),
        (TOLLS["any count"][0], (410, 520, 630, 500, 320)),
    ],
)
def test_a_count_that_falls_as_things_mend_ends_on_its_latest_value(wording, values, composer):
    found = entries(*told([wording], *((value, 3) for value in values)), composer=composer)
    assert figures(found)[-1] == values[-1]


def test_a_second_count_is_updated_while_the_toll_stands():
    found = entries(*told(["Ardle quake: 10 dead, {} injured"], (50, 9), (80, 3)))
    assert found[-1].text == "Ardle quake: 10 dead, 80 injured"


@pytest.mark.parametrize(
    "posts",
    [
        (
            "Tsunami warning issued for Ardle coast",
            "Tsunami warning lifted for Ardle coast",
            "New tsunami warning issued for Ardle coast after second quake",
        ),
        (
            "Ardle bridge closed after barge strike",
            "Ardle bridge reopened after barge strike",
            "Ardle bridge closed again after engineers find cracks from barge strike",
        ),
    ],
)
@pytest.mark.parametrize("returns", [False, known_miss(True)])
def test_a_state_that_returns_has_the_last_word_and_an_echo_does_not(posts, returns):
    last = (30, 9, posts[2]) if returns else (30, 2, posts[0] + ", officials say")
    assert entries((10, 9, posts[0]), (20, 9, posts[1]), last)[-1].text == posts[1 + returns]


def test_a_denial_stands_alone_where_its_rumour_does_not_fit_beside_it():
    denial = "Police say that the Ardle dam has not burst and that reports of it are false"
    found = entries(
        (1, 1, "Ardle dam has burst, police say"), (2, 1, denial), chatter=0, budget="1posts"
    )
    assert [entry.text for entry in found] == [denial]


@pytest.mark.parametrize(
    "reply",
    [
        "@desk 14 dead in Ardle landslide, my cousin says",
        "@desk Ardle landslide has not killed 12 people",
    ],
)
def test_one_reply_neither_updates_nor_denies_a_report(reply):
    found = entries(*told(TOLLS["en"], (12, 30)), (30, 1, reply))
    assert found
    assert not any(entry.superseded_by for entry in found)
