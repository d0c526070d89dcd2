import pytest

from paragate.checks.ratings import DIMENSIONS, MIDDLE, TASK_TYPES
from paragate.corpus.analysis.plain import plain_form

SOURCE = "Heavy rain flooded the village after the river burst its banks."
GOOD = "The river overflowed in a downpour and left the village under water."
FAULTS = DIMENSIONS[:4]


@pytest.fixture(scope="module")
def dimensions(rate):
    return lambda text, source=SOURCE: rate(source, text).dimensions


def faults_of(ratings):
    return [name for name in FAULTS if ratings[name] >= MIDDLE]


def test_a_good_paraphrase_has_no_fault_and_rates_well(dimensions):
    ratings = dimensions(GOOD)
    assert tuple(ratings) == DIMENSIONS
    assert faults_of(ratings) == []
    for name in ("writing_quality", "semantic_similarity", "entailment", "paraphrase_quality"):
        assert ratings[name] >= MIDDLE, name
    assert ratings["lexical_similarity"] < MIDDLE


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("qwkjfh sdlkfjg zzxcvb", "garbage"),
        ("ghhhhhhhdk'fj3k3k'wq", "garbage"),
        ("?!?! ...", "garbage"),
        ("I am bored and I want my lunch.", "irrelevant"),
        ("Floods can spread disease, so people should boil their drinking water.", "elaboration"),
    ],
)
def test_each_kind_of_non_answer_has_its_own_fault(dimensions, text, fault):
    ratings = dimensions(text)
    assert faults_of(ratings) == [fault]
    assert ratings["paraphrase_quality"] < 2.5


def test_a_frozen_opening_is_marked_and_leaves_the_meaning_alone(dimensions):
    ratings = dimensions(f"This sentence is saying that {GOOD}")
    assert faults_of(ratings) == ["frozen_expression"]
    assert ratings["semantic_similarity"] == dimensions(GOOD)["semantic_similarity"]


def test_typos_lower_the_writing_and_not_the_meaning(dimensions):
    clean = dimensions(GOOD)
    slipped = dimensions("The rivre overflowed in a downpuor and left the vilage under water.")
    assert slipped["writing_quality"] < MIDDLE
    assert faults_of(slipped) == []
    for name in ("semantic_similarity", "lexical_similarity", "entailment"):
        assert slipped[name] == pytest.approx(clean[name], abs=0.2)


def test_broken_grammar_lowers_the_writing(dimensions):
    assert dimensions("Village was flood because of river it bursted.")["writing_quality"] < MIDDLE


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("My sister is a pilot.", "My sister is not a pilot."),
        ("The shop never opens on Sundays.", "The shop opens on Sundays."),
        ("The fox frightened the farmer.", "The farmer frightened the fox."),
        ("Smoking causes the illness.", "The illness causes smoking."),
    ],
)
def test_the_same_words_with_the_opposite_sense_do_not_mean_the_same(dimensions, source, text):
    ratings = dimensions(text, source)
    assert ratings["lexical_similarity"] > 5
    for name in ("semantic_similarity", "entailment", "paraphrase_quality"):
        assert ratings[name] < MIDDLE, name
    assert faults_of(ratings) == []


def test_the_passive_keeps_the_roles(dimensions):
    ratings = dimensions("The farmer was frightened by the fox.", "The fox frightened the farmer.")
    assert min(ratings["semantic_similarity"], ratings["entailment"]) > 5


def test_entailment_runs_one_way(dimensions):
    narrow, broad = "A sparrow sat on the fence.", "A bird sat on the fence."
    assert (
        dimensions(broad, narrow)["entailment"] > MIDDLE > dimensions(narrow, broad)["entailment"]
    )


def test_a_short_right_answer_beats_a_long_wrong_one(dimensions):
    long = (
        "The village lies by a river with green banks, where heavy boats pass in rain or shine, "
        "and after school the children of the village swim in the river."
    )
    for name in ("semantic_similarity", "paraphrase_quality"):
        assert (
            dimensions("Rain made the river flood the village.")[name] > dimensions(long)[name] + 1
        )


def test_syntax_is_judged_apart_from_words(dimensions):
    built_alike = dimensions("Strong wind damaged the roof after the storm changed its course.")
    reordered = dimensions("After its banks burst, the village the river flooded: rain, heavy.")
    assert built_alike["syntactic_similarity"] > 5 > reordered["syntactic_similarity"]
    assert reordered["lexical_similarity"] > 5 > built_alike["lexical_similarity"]


def test_a_copy_means_the_same_and_is_a_poor_paraphrase(rate):
    copy = rate(SOURCE, SOURCE)
    assert copy.overlap == 1
    assert copy.dimensions["semantic_similarity"] > 5.5
    assert copy.dimensions["paraphrase_quality"] < 2.5


def test_names_and_numbers_are_not_garbage(dimensions):
    text = "Get Dr Przybylski onto flight QF93 to Ouagadougou at 6pm"
    assert dimensions(text, "Book the doctor a flight")["garbage"] < 2


@pytest.mark.parametrize(
    "text", ["", " ", "🙂🙂", "a" * 5_000, "so " * 1_600, "洪水", "\0", "[SEP]"]
)
def test_any_text_is_rated_within_the_scale(rate, text):
    ratings = rate(SOURCE, text)
    assert all(1 <= value <= 6 for value in ratings.dimensions.values())
    assert ratings.dimensions["paraphrase_quality"] < 2.5
    assert 0 <= ratings.overlap <= 1


def test_a_pair_in_another_language_is_rated_only_by_its_words(rate):
    ratings = rate("Où est la gare la plus proche ?", "Je cherche la gare la plus proche")
    assert [name for name, value in ratings.dimensions.items() if value] == ["lexical_similarity"]
    assert (ratings.overlap, ratings.task_type) == (0.5, None)


TASK_PAIRS = {
    "compression": (
        "The city council voted late on Tuesday to close two libraries, despite weeks of protest "
        "from parents and teachers in the district.",
        "The council voted to close two libraries.",
    ),
    "simplification": (
        "The species inhabits coastal regions of Chile and subsists primarily on molluscs.",
        "The species lives in coastal parts of Chile and mostly eats molluscs.",
    ),
    "style_transfer": ("Wherefore dost thou weep, my lady?", "Why are you crying, my lady?"),
    "recaptioning": (
        "A red kayak tied up beside a wooden pier.",
        "A small boat floating on a calm lake near some trees.",
    ),
    "entailment": ("Every guest brought some red wine.", "Every guest brought some wine."),
}


@pytest.mark.parametrize("task", TASK_TYPES)
def test_each_task_is_told_however_it_is_formatted(rate, task):
    pair = TASK_PAIRS[task]
    tokenised = [text.lower().replace(",", " ,").replace(".", " .") for text in pair]
    assert rate(*pair).task_type == rate(*tokenised).task_type == task


def test_every_corpus_s_formatting_gives_one_plain_form():
    forms = [
        'He didn\'t say "no" (yet), did he?',
        "he did n't say `` no '' -lrb- yet -rrb- , did he ?",
        "He didn 't say “no” ( yet ) , did he",
    ]
    assert {plain_form(form) for form in forms} == {"he didn't say no (yet), did he"}
