import pytest

from mbsum_language_model.grounding import is_faithful, is_grounded

POST = "Six hurt and 12,000 homes dark as storm hits #PortElwin, says Mayor Núñez at 10:30"


@pytest.mark.parametrize(
    "written",
    [
        "storm leaves 12000 homes without power",
        "6 injured in Port Elwin",
        "The storm hurt six, Nunez says",
        "Mayor Núñez’s warning",
    ],
)
def test_other_words_for_the_same_facts_are_kept(written):
    assert is_grounded(written, POST)


@pytest.mark.parametrize(
    "written",
    [
        "",
        "60 hurt in storm",
        "12 homes dark",
        "1.2 homes dark",
        "seven hurt in storm",
        "hundreds hurt in storm",
        "٧ hurt in storm",
        "Okafor says storm hit",
        "storm hits Elwin and Tolby",
        "storm hits 東京",
        "see storm.example for more",
        "[storm](x) hits",
        "**storm** hits",
        "@Núñez says",
        "=storm",
    ],
)
def test_a_new_figure_or_name_or_any_markup_is_left_out(written):
    assert not is_grounded(written, POST)


@pytest.mark.parametrize("written", ["a storm closed the harbour bridge", "ferry aground at Elwin"])
def test_other_news_is_left_out_even_with_no_new_name(written):
    assert not is_grounded(written, POST)


def test_in_a_script_without_capitals_every_word_must_be_the_posts():
    post = "انفجار كبير في مرفأ المدينة وسقوط عشرات الجرحى"
    assert is_grounded("انفجار في مرفأ المدينة", post)
    assert not is_grounded("انفجار في مرفأ صيدا", post)
    assert is_grounded("港口发生爆炸", "今天下午城市港口发生大爆炸，多人受伤")
    assert not is_grounded("天津港口爆炸", "今天下午城市港口发生大爆炸，多人受伤")


def test_a_translation_may_respell_a_name_but_not_add_one_or_a_figure():
    original = "the storm has left 12,000 homes in Italy without power."
    assert is_faithful("la tormenta dejó sin luz a 12.000 hogares de Italia.", original)
    assert is_faithful("der Sturm ließ 12.000 Haushalte in Italien ohne Strom.", original)
    assert not is_faithful("la tormenta dejó sin luz a 12.000 hogares de Madrid.", original)
    assert not is_faithful("la tormenta dejó sin luz a nueve hogares de Italia.", original)
