from paragate.checks.quick.features import proofread_set
from paragate_workers.work import Prompt, WrittenSet


def proofread(*texts, prompt="Book a table for dinner in Ashgrove", slots=()):
    return proofread_set(WrittenSet(prompt=Prompt(text=prompt, slots=slots), texts=texts))


def test_every_text_has_the_same_features_in_the_same_order():
    results = proofread("Reserve dinner", "", "sdfgsdfg", "Quiero una mesa para cenar")
    results += proofread("席を取って", prompt="夕食の席を予約して")
    assert len({tuple(result.features) for result in results}) == 1


def test_a_finding_names_the_word_its_place_and_what_it_should_be():
    clean, slipped = proofread("Reserve a dinner table", "Reserve a resturant table")
    assert (clean.findings, clean.features["looks_misspelt"]) == ((), 0)
    [finding] = slipped.findings
    assert (finding.kind, finding.text_index, finding.start, finding.end) == (
        "misspelling",
        1,
        10,
        19,
    )
    assert finding.message == "“resturant” should probably be “restaurant”."
    assert slipped.features["looks_misspelt"] == 1


def test_a_slip_of_the_finger_is_told_from_a_stray_letter_and_from_mashing():
    slip, stray, mashed = proofread("Get a tabkle", "Get a tabxle", "Get a sdfgsdfg")
    assert [r.features["slip_stray_letter"] for r in (slip, stray, mashed)] == [0, 1, 0]
    assert [r.features["mashed_share"] > 0 for r in (slip, stray, mashed)] == [False, False, True]


def test_a_real_word_near_the_prompts_or_a_siblings_is_offered_as_a_correction():
    prompts, siblings, _ = proofread("Fix diner please", "A quite meal", "A quiet meal")
    assert "“dinner”" in prompts.findings[0].message
    assert "“quiet”" in siblings.findings[0].message
    assert prompts.features["near_prompt_word"] > 0 < siblings.features["near_sibling_word"]


def test_a_split_compound_is_offered_as_a_correction():
    [result] = proofread("Reserve dinner some where else")
    assert "“somewhere”" in result.findings[0].message


def test_one_foreign_word_is_a_translation_only_beside_a_foreign_sibling():
    [alone] = proofread("Reservación")
    results = proofread("Reservación", "Quiero una mesa para cenar", "Reserve a resturant table")
    assert [r.features["translation"] for r in (alone, *results)] == [0, 1, 1, 0]
    assert [finding.kind for finding in results[0].findings] == ["language"]


def test_a_missing_slot_is_found_in_any_language():
    [result] = proofread("席を取って", prompt="東京で席を予約して", slots=("東京",))
    assert [finding.kind for finding in result.findings] == ["missing_slot"]
