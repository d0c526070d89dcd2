"""What assessment learns from the proofreader: numbers for the heads, findings for people."""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from paragate.checks.quick.gibberish import neighbour_share
from paragate.checks.quick.guesses import Guesses
from paragate.checks.quick.keyboard import are_neighbours
from paragate.checks.quick.messages import quoted
from paragate.checks.quick.proofreader import Proofreader, Reading, shared_proofreader
from paragate.checks.quick.slots import enforced_slots, missing_slots
from paragate.checks.quick.spelling import HOPELESS, SURE, Slip
from paragate.checks.quick.tokens import tokens
from paragate.checks.quick.wording import Wording
from paragate_workers.text import words
from paragate_workers.work import Finding, WrittenSet

_WORDS_READ = 60
_LIKELY = -2.0  # the evidence at which an unknown word is more often a slip than not


@dataclass(frozen=True, kw_only=True)
class Proofread:
    features: dict[str, float]  # the same names, in the same order, for every text
    findings: tuple[Finding, ...]  # misspelling, gibberish, language, missing_slot


def proofread_set(written: WrittenSet) -> list[Proofread]:
    """One result for each text. A misspelling finding may be a guess: show it with the label."""
    reader = shared_proofreader()
    wording = Wording.of(written.prompt)
    slots = enforced_slots(written.prompt)
    # Only English is proofread.
    texts = written.texts if reader.is_english(written.prompt) else [""] * len(written.texts)
    folded = [words(text) for text in texts]
    readings = [reader.read(*pair, wording) for pair in zip(texts, folded, strict=True)]
    new_words = [
        {word for word in its_words[:_WORDS_READ] if word.isalpha()} - wording.vocabulary
        for its_words in folded
    ]
    set_is_foreign = any(reading.language.foreign for reading in readings)
    results = []
    for index, (text, reading) in enumerate(zip(texts, readings, strict=True)):
        siblings = set[str]().union(*new_words[:index], *new_words[index + 1 :])
        language = reading.language
        # A word or two is too little to tell by, unless the rest of the set settles it.
        translated = language.foreign or (
            set_is_foreign and language.unknown_words > 0 and language.lead >= 0
        )
        slips = () if translated else reading.slips
        guesses = _guesses(reader, "" if translated else text, wording, siblings)
        missing = missing_slots(slots, written.texts[index])
        features = {
            **_slip_features(reader, text, slips, wording, siblings),
            **{name: _strongest(found) for name, found in guesses.items()},
            **_word_features(reader, new_words[index]),
            **_language_features(reading, translated),
            "missing_slots": len(missing) / max(1, len(slots)),
        }
        doubts = sorted(
            (slip for found in guesses.values() for slip in found if slip.evidence >= _LIKELY),
            key=lambda slip: -slip.evidence,
        )
        shown = [slip for slip in slips if slip.cause == "mashed" or slip.evidence >= _LIKELY]
        findings = [_about_slip(slip, text, index) for slip in shown or doubts[:1]]
        if translated:
            findings = [Finding(kind="language", message="Not in English.", text_index=index)]
        for slot in missing:
            message = f"{quoted(slot.value)} is missing."
            findings.append(Finding(kind="missing_slot", message=message, text_index=index))
        results.append(
            Proofread(
                features={name: float(value) for name, value in features.items()},
                findings=tuple(findings),
            )
        )
    return results


def _guesses(
    reader: Proofreader, text: str, wording: Wording, siblings: set[str]
) -> dict[str, list[Slip]]:
    guesses = Guesses(reader, text, tokens(text)[:_WORDS_READ], wording)
    return {
        "near_prompt_word": list(guesses.near(wording.vocabulary)),
        "near_sibling_word": list(guesses.near(siblings)),
        "near_common_word": list(guesses.near_commoner_words()),
        "split_compound": list(guesses.split_compounds()),
    }


def _strongest(slips: Sequence[Slip]) -> float:
    return max((max(0.0, slip.evidence - _LIKELY) for slip in slips), default=0.0)


def _slip_features(
    reader: Proofreader, text: str, slips: Sequence[Slip], wording: Wording, siblings: set[str]
) -> dict[str, float]:
    unknown = [slip for slip in slips if slip.cause == "unknown"]
    likeliest = max(unknown, key=lambda slip: slip.evidence, default=None)
    evidence = likeliest.evidence if likeliest else HOPELESS - 1
    typed = meant = ""
    if likeliest and likeliest.suggestions:
        typed = text[likeliest.start : likeliest.end].casefold()
        meant = likeliest.suggestions[0].casefold()
    mashed = sum(slip.end - slip.start for slip in slips if slip.cause == "mashed")
    real_word = max((slip.evidence + 2 for slip in slips if slip.cause == "real_word"), default=0)
    split = any(slip.cause == "split" for slip in slips)
    return {
        "looks_misspelt": evidence >= _LIKELY or mashed > 0 or real_word >= 2 or split,
        "unknown_words": len(unknown),
        "sure_slips": sum(slip.evidence >= SURE for slip in unknown),
        "slip_evidence": evidence,
        "slip_edits": OSA.distance(typed, meant),
        "slip_of_prompt_word": meant in wording.vocabulary,
        "slip_right_in_sibling": meant in siblings,
        "slip_joins_words": " " in meant,
        "slip_stray_letter": _has_stray_letter(typed, meant),
        "slip_in_use": reader.lexicon.zipf(typed),
        "real_word_slip": real_word,
        "split_word": split,
        "mashed_share": mashed / max(1, len(text)),
    }


def _has_stray_letter(typed: str, meant: str) -> bool:
    """Whether a letter was added that no finger on its way to a neighbouring one would hit."""
    if len(typed) != len(meant) + 1:
        return False
    places = [at for at in range(len(typed)) if typed[:at] + typed[at + 1 :] == meant]
    if len(places) != 1:  # a doubled letter, or more than an insertion
        return False
    before, added, after = list(f" {typed} "[places[0] : places[0] + 3])
    return not (are_neighbours(added, before) or are_neighbours(added, after))


def _word_features(reader: Proofreader, new: set[str]) -> dict[str, float]:
    lexicon = reader.lexicon
    unknown = [word for word in new if not (lexicon.knows(word) or lexicon.zipf(word))]
    return {
        "rarest_new_word": min(map(lexicon.zipf, new), default=8),
        "rarest_short_word": min((lexicon.zipf(word) for word in new if len(word) < 4), default=8),
        "unlisted_words": sum(not lexicon.in_dictionary(word) for word in new),
        "lone_letters": sum(len(word) == 1 and word not in "ai" for word in new),
        "longest_unknown": min(30, max(map(len, unknown), default=0)),
        "letter_surprise": max(map(reader.letters.surprise, unknown), default=0),
        "neighbouring_keys": max(map(neighbour_share, unknown), default=0),
    }


def _language_features(reading: Reading, translated: bool) -> dict[str, float]:
    return {
        "translation": translated,
        "foreign_lead": reading.language.lead,
        "foreign_words": reading.language.foreign_words,
        "other_script": reading.language.other_script,
    }


def _about_slip(slip: Slip, text: str, index: int) -> Finding:
    typed = quoted(text[slip.start : slip.end])
    if slip.cause == "mashed":
        kind, message = "gibberish", f"{typed} is not a word."
    else:
        kind, message = "misspelling", f"{typed} should probably be {quoted(slip.suggestions[0])}."
    return Finding(kind=kind, message=message, text_index=index, start=slip.start, end=slip.end)
