"""Requests to an assistant that mean the same, share an intent, or only look alike."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from paragate.checks.overlap import jaccard
from paragate.training.outside.tables import CHATGPT, CLINC, read_rows
from paragate_workers.text import words

# Ways of asking that leave what is asked unchanged.
_COURTESY = {
    *("tell", "know", "want", "need", "like", "let", "help", "does", "did", "just", "hey", "ai"),
    *("whats", "id", "im", "possible", "able", "wondering", "right", "current", "currently"),
}
# Stop words that do change it.
_TELLING = {
    *("not", "no", "off", "up", "down", "when", "where", "why", "who", "last", "next", "name"),
    *("two", "three", "four", "five", "six", "eight", "nine", "ten", "eleven", "twelve"),
    *("fifteen", "twenty", "forty", "fifty", "sixty", "hundred", "bill", "call", "interest"),
}
_EMPTY = (ENGLISH_STOP_WORDS | _COURTESY) - _TELLING
_PROMPTS_PER_GROUP = 3
# CLINC150's intents that take no details, so that any two of their utterances mean about the same.
_WITHOUT_DETAILS = (
    *("next_song", "cancel", "repeat", "thank_you", "goodbye", "yes", "no", "maybe", "what_song"),
    *("flip_coin", "find_phone", "current_location", "whisper_mode", "reset_settings", "payday"),
    *("how_old_are_you", "what_is_your_name", "who_made_you", "where_are_you_from", "user_name"),
    *("who_do_you_work_for", "what_are_your_hobbies", "are_you_a_bot", "meaning_of_life"),
    *("credit_score", "income", "next_holiday", "what_can_i_ask_you"),
)
_SHORT = 6  # words
_LOOK_ALIKE = 0.6  # word overlap

Group = tuple[str, list[str]]  # a request, and at least three others that could stand for it


def by_intent(folder: Path) -> dict[str, list[str]]:
    found = defaultdict(list)
    for row in read_rows(folder / CLINC, "text", "intent"):
        if row["intent"] != "oos":
            found[row["intent"]].append(row["text"])
    return found


def same_words(intents: dict[str, list[str]]) -> Iterator[Group]:
    """Rewordings that have the request's intent and its content words."""
    alike = defaultdict(list)
    for intent, texts in intents.items():
        for text in texts:
            if len(content := _content(text)) >= 2 and len(text.split()) >= 4:
                alike[intent, content].append(text)
    for texts in alike.values():
        yield from _reworded(texts[:_PROMPTS_PER_GROUP], texts)


def short_requests(intents: dict[str, list[str]]) -> Iterator[Group]:
    """Such as "skip it" and "next song please", which have hardly a word in common."""
    for intent in _WITHOUT_DETAILS:
        texts = [text for text in intents.get(intent, ()) if len(text.split()) <= _SHORT]
        yield from _reworded(texts, texts)


def same_intent(intents: dict[str, list[str]]) -> Iterator[Group]:
    for texts in intents.values():
        yield from _reworded(texts[::10], texts)


def free_rewordings(folder: Path) -> Iterator[Group]:
    """ChatGPT's, which are nearly always right and keep few of the request's words."""
    found = defaultdict(list)
    for row in read_rows(folder / CHATGPT, "source", "paraphrase"):
        found[row["source"].rstrip(".?! ")].append(row["paraphrase"].rstrip(".?! "))
    for request, texts in found.items():
        yield from _reworded([request], texts)


def look_alikes(intents: dict[str, list[str]]) -> Iterator[tuple[str, str]]:
    """Two requests that share most of their words, and ask for different things."""
    by_opening = defaultdict(list)
    for intent, texts in intents.items():
        for text in texts:
            by_opening[*words(text)[:3]].append((intent, text, {*words(text)}))
    for group in by_opening.values():
        used: set[str] = set()
        for (intent, text, own), (other_intent, other, others) in combinations(group, 2):
            is_new = intent != other_intent and not used & {text, other}
            if is_new and jaccard(own, others) >= _LOOK_ALIKE:
                used |= {text, other}
                yield text, other


def _reworded(requests: list[str], texts: list[str]) -> Iterator[Group]:
    split = [(text, {*words(text)}) for text in texts]
    for request in requests:
        given = {*words(request)}
        reworded = [text for text, own in split if len(own - given) >= 2]
        if len(reworded) >= 3:
            yield request, reworded


def _content(text: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in words(text) if word not in _EMPTY)
