"""Good paraphrases of requests to an assistant, found among CLINC150's utterances of one intent."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from paragate.training.outside.tables import CLINC, read_rows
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


def request_groups(folder: Path) -> Iterator[tuple[str, list[str]]]:
    """A request, and at least three rewordings that have its intent and its content words."""
    alike = defaultdict(list)
    for row in read_rows(folder / CLINC, "text", "intent"):
        content = _content(row["text"])
        if row["intent"] != "oos" and len(content) >= 2 and len(row["text"].split()) >= 4:
            alike[row["intent"], content].append(row["text"])
    for texts in alike.values():
        for text in texts[:_PROMPTS_PER_GROUP]:
            reworded = [other for other in texts if len({*words(other)} - {*words(text)}) >= 2]
            if len(reworded) >= 3:
                yield text, reworded


def _content(text: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in words(text) if word not in _EMPTY)
