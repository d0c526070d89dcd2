"""What assessment learns from the proofreader: numbers for the heads, findings for people."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import OSA

from paragate.checks.quick.gibberish import neighbour_share
from paragate.checks.quick.keyboard import are_neighbours
from paragate.checks.quick.messages import quoted
from paragate.checks.quick.proofreader import Proofreader, Reading, shared_proofreader
from paragate.checks.quick.real_words import is_slip_for
from paragate.checks.quick.slots import enforced_slots, missing_slots
from paragate.checks.quick.spelling import HOPELESS, SURE, Slip
from paragate.checks.quick.wording import Wording
from paragate_workers.text import words
from paragate_workers.work import Finding, WrittenSet

_WORDS_READ = 60


@dataclass(frozen=True, kw_only=True)
class Proofread:
    features: dict[str, float]  # the same names, in the same order, for every text
    findings: tuple[Finding, ...]  # misspelling, gibberish, language, missing_slot


def proofread_set(written: WrittenSet) -> list[Proofread]:
    """One result for each text. It needs no model, and takes about 0.3 ms a text."""
    reader = shared_proofreader()
    wording = Wording.of(written.prompt)
    slots = enforced_slots(written.prompt)
    english = reader.is_english(written.prompt)
    folded = [words(text) for text in written.texts]
    readings = [
        reader.read(text, its_words, wording) if english else Reading()
        for text, its_words in zip(written.texts, folded, strict=True)
    ]
    new_words = [
        [word for word in its_words[:_WORDS_READ] if word not in wording.vocabulary and english]
        for its_words in folded
    ]
    set_is_foreign = any(reading.language.foreign for reading in readings)
    results = []
    for index, (text, reading) in enumerate(zip(written.texts, readings, strict=True)):
        others = [other for other in range(len(readings)) if other != index]
        sibling_words = {word for other in others for word in new_words[other]}
        missing = missing_slots(slots, text)
        # A word or two is too little to tell by, unless the rest of the set settles it.
        translated = reading.language.foreign or (
            set_is_foreign and reading.language.unknown_words > 0 and reading.language.lead >= 0
        )
        features = {
            **_slip_features(reader, text, reading.slips, wording, sibling_words),
            **_word_features(reader, new_words[index], folded[index], wording, sibling_words),
            **_language_features(reading, translated),
            "missing_slots": len(missing) / max(1, len(slots)),
        }
        findings = _findings(text, index, reading, translated) + [
            Finding(
                kind="missing_slot", message=f"{quoted(slot.value)} is missing.", text_index=index
            )
            for slot in missing
        ]
        numbers = {name: float(value) for name, value in features.items()}
        results.append(Proofread(features=numbers, findings=tuple(findings)))
    return results


def _slip_features(
    reader: Proofreader, text: str, slips: Sequence[Slip], wording: Wording, siblings: set[str]
) -> dict[str, float]:
    unknown = [slip for slip in slips if slip.cause == "unknown"]
    likeliest = max(unknown, key=lambda slip: slip.evidence, default=None)
    typed = meant = ""
    if likeliest and likeliest.suggestions:
        typed = text[likeliest.start : likeliest.end].casefold()
        meant = likeliest.suggestions[0].casefold()
    mashed = sum(slip.end - slip.start for slip in slips if slip.cause == "mashed")
    return {
        "unknown_words": len(unknown),
        "sure_slips": sum(slip.evidence >= SURE for slip in unknown),
        "slip_evidence": likeliest.evidence if likeliest else HOPELESS - 1,
        "slip_edits": OSA.distance(typed, meant),
        "slip_of_prompt_word": meant in wording.vocabulary,
        "slip_right_in_sibling": meant in siblings,
        "slip_joins_words": " " in meant,
        "slip_stray_letter": _has_stray_letter(typed, meant),
        "slip_in_use": reader.lexicon.zipf(typed),
        "real_word_slip": max((s.evidence + 1 for s in slips if s.cause == "real_word"), default=0),
        "split_word": any(slip.cause == "split" for slip in slips),
        "mashed_share": mashed / max(1, len(text)),
    }


def _has_stray_letter(typed: str, meant: str) -> bool:
    """Whether a letter was added that no finger on its way to a neighbouring one would hit."""
    if len(typed) != len(meant) + 1:
        return False
    places = [at for at in range(len(typed)) if typed[:at] + typed[at + 1 :] == meant]
    beside = [(typed[at], near) for at in places for near in typed[max(0, at - 1) : at + 2 : 2]]
    return len(places) == 1 and not any(are_neighbours(*pair) for pair in beside)


def _word_features(
    reader: Proofreader, new: list[str], folded: list[str], wording: Wording, siblings: set[str]
) -> dict[str, float]:
    lexicon = reader.lexicon
    new = [word for word in new if word.isalpha()]
    known = [word for word in new if lexicon.knows(word)]
    unknown = [word for word in new if not lexicon.knows(word)]

    def gain(candidates: set[str]) -> float:
        """How much rarer a real word is than the absent one that it is a keystroke from."""
        absent = sorted(candidates.difference(folded))
        return max(
            (
                lexicon.zipf(meant) - lexicon.zipf(word) + 4
                for word in known
                for meant, _, _ in process.extract(
                    word, absent, scorer=OSA.distance, score_cutoff=1
                )
                if is_slip_for(word, meant)
            ),
            default=0,
        )

    def commoner(word: str) -> float:
        corrections = reader.speller.corrections(word)
        best = max((c for w, c in corrections.items() if is_slip_for(word, w)), default=0)
        return best - lexicon.zipf(word)

    def compound(pair: tuple[str, str]) -> float:
        """How much commoner two words are as one than they would be side by side by chance."""
        joined = "".join(pair)
        if (
            min(map(len, pair)) < 2
            or not lexicon.in_dictionary(joined)
            or set(pair) <= wording.vocabulary
        ):
            return HOPELESS
        return lexicon.zipf(joined) - (sum(map(lexicon.zipf, pair)) - 9)

    rare = [word for word in known if lexicon.zipf(word) < (4.7 if len(word) < 4 else 3.7)]
    return {
        "near_prompt_word": gain(set(wording.vocabulary)),
        "near_sibling_word": gain(siblings),
        "near_common_word": max(map(commoner, rare), default=HOPELESS),
        "split_compound": max(map(compound, pairwise(folded[:_WORDS_READ])), default=HOPELESS),
        "rarest_new_word": min(map(lexicon.zipf, new), default=8),
        "rarest_short_word": min((lexicon.zipf(w) for w in new if len(w) < 4), default=8),
        "unlisted_words": sum(not lexicon.in_dictionary(word) for word in new),
        "lone_letters": sum(len(word) == 1 and word not in "ai" for word in new),
        "longest_unknown": min(30, max(map(len, unknown), default=0)),
        "letter_surprise": max(map(reader.letters.surprise, unknown), default=0),
        "neighbouring_keys": max(map(neighbour_share, unknown), default=0),
    }


def _language_features(reading: Reading, translated: bool) -> dict[str, float]:
    language = reading.language
    return {
        "translation": translated,
        "foreign_lead": language.lead,
        "foreign_words": language.foreign_words,
        "other_script": language.other_script,
    }


def _findings(text: str, index: int, reading: Reading, translated: bool) -> list[Finding]:
    if translated:
        return [Finding(kind="language", message="This is not in English.", text_index=index)]
    findings = []
    for slip in reading.slips:
        typed = quoted(text[slip.start : slip.end])
        if slip.cause == "mashed":
            kind, message = "gibberish", f"{typed} is not a word."
        elif slip.suggestions:
            kind, message = (
                "misspelling",
                f"{typed} should probably be {quoted(slip.suggestions[0])}.",
            )
        else:
            continue
        findings.append(
            Finding(kind=kind, message=message, text_index=index, start=slip.start, end=slip.end)
        )
    return findings
