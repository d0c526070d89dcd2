"""The patterns that count only in a run of sets."""

from dataclasses import replace

import pytest

from paragate_workers.facts import facts_of
from paragate_workers.patterns import find_patterns
from paragate_workers.policy import Policy, decide
from paragate_workers.weighing import chances_cheated
from paragate_workers.work import Finding, Prompt, WrittenSet
from tests.support.careers import GOOD, career, pattern

PROMPT = "Transfer $200 from checking to savings"
GOOD_TEXTS = (
    "Top up my savings with $200 out of checking",
    "Savings could use $200, so pull it from checking",
    "Take $200 from checking and put it in savings",
)


def written(texts, prompt=PROMPT, worker="ana"):
    return WrittenSet(prompt=Prompt(text=prompt), texts=tuple(texts), worker=worker)


def found(texts, prompt=PROMPT, history=(), peers=()):
    return find_patterns(written(texts, prompt), history, peers)


def kinds(*arguments, **named):
    return {finding.kind for finding in found(*arguments, **named)}


def swapped(verb):
    return PROMPT.replace("Transfer", verb)


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("small_changes", [swapped("Move"), swapped("Send"), swapped("Shift")]),
        ("small_changes", [f"Could you {PROMPT}?", f"Please {PROMPT} for me.", swapped("Move")]),
        ("small_changes", [f"I'd like you to {swapped(verb)}" for verb in ("move", "send", "pay")]),
        ("small_changes", [GOOD_TEXTS[0], f"{GOOD_TEXTS[0]} please", f"ok {GOOD_TEXTS[0]}"]),
        ("word_salad", ["$200 checking savings money thing", "savings stuff $200 checking", "Hm"]),
        ("chatbot_reply", [f"Sure! Here are three paraphrases: {GOOD_TEXTS[0]}", *GOOD_TEXTS[1:]]),
        ("chatbot_reply", [text.replace("$200", "**$200**") for text in GOOD_TEXTS]),
        ("markup", [f"1. {GOOD_TEXTS[0]}", *GOOD_TEXTS[1:]]),
    ],
)
def test_a_pattern_survives_small_changes(kind, texts):
    assert kind in kinds(texts)


@pytest.mark.parametrize(
    ("prompt", "texts"),
    [
        (PROMPT, [swapped("Move"), swapped("Send"), GOOD_TEXTS[0]]),
        (PROMPT, ["Move $200 checking savings", "$200: checking, savings", "Save $200 now"]),
        (PROMPT, ["Do the thing to move $200", "Send my money stuff to savings", GOOD_TEXTS[0]]),
        ("Play some music", ["Play some songs", "Start some music", "Play some tunes"]),
        ("Here are your options", ["Here are some alternatives", "You may choose", "Pick one"]),
        ("Type **bold** text", ["Write in **bold**", "Enter **bold** words", "Use **bold** type"]),
        ("It is -5 at 3 pm", ["- 5 degrees by 3 pm", "3.00 pm brings -5", "-5 mid-afternoon"]),
    ],
)
def test_what_only_looks_like_one_is_left_alone(prompt, texts):
    assert kinds(texts, prompt) == set()


def test_with_one_text_a_set_small_changes_take_a_longer_run():
    history = [written([f"Show page {n} of it"], f"Open page {n} of it") for n in range(7)]
    assert kinds([swapped("Move")], history=history[1:]) == set()
    assert kinds([swapped("Move")], history=history) == {"small_changes"}


def test_a_near_copy_names_the_account_to_reviewers_only():
    copy = [f"{text} now" for text in GOOD_TEXTS[::-1]]
    [finding] = found(copy, peers=[written(GOOD_TEXTS, worker="first-writer")])
    assert (finding.kind, finding.other_account) == ("near_copy", "first-writer")
    assert "first-writer" not in finding.message


def test_a_workers_own_wording_on_a_like_prompt_is_no_copy():
    before = written([text.replace("200", "50") for text in GOOD_TEXTS], swapped("Move"))
    peers = [written(GOOD_TEXTS, worker="ben")]
    assert "near_copy" not in kinds(GOOD_TEXTS, history=[before], peers=peers)


def record(marks, finding=lambda mark: pattern("small_changes")):
    return [
        replace(one, findings=() if mark == "." else (finding(mark),))
        for one, mark in zip(career([GOOD] * len(marks)), marks, strict=True)
    ]


def counted(evidence):
    return "".join("x" if chance > 0.5 else "." for chance in chances_cheated(evidence))


def test_small_changes_count_only_in_a_run_and_then_from_its_start():
    assert counted(record("xxx..x.x..")) == ".........."
    assert counted(record("x....xx.xx")) == ".....xx.xx"


def test_copies_count_sooner_when_they_are_all_from_one_account():
    def copy_of(account):
        return Finding(kind="near_copy", message="Alike.", other_account=account)

    assert counted(record("a..b..c..a", copy_of)) == ".........."
    assert counted(record("a..a..c..a", copy_of)) == "x..x.....x"
    assert counted(record("abcde", copy_of)) == "xxxxx"


def test_a_set_that_a_reviewer_accepts_is_no_part_of_a_run():
    first, *others = record("xxxx")
    assert counted([replace(first, review="honest"), *others]) == "...."


def test_a_habit_holds_pay_and_never_rejects_it():
    own = record("xxxxx")
    facts = facts_of(own, now=own[-1].at, reputation=None, missing_sets=0, repeated_sets=0)
    assert decide(Policy(auto_reject=True), facts).decision == "hold"
