"""Puts one honest mistake into a good paraphrase. Each gives None where it does not apply."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from random import Random
from string import ascii_lowercase

from paragate.checks.deep.changes import weights_of
from paragate.checks.quick.keyboard import are_neighbours
from paragate.checks.quick.proofreader import shared_proofreader
from paragate_workers.text import normalise

Words = list[str]
# From the paraphrase's words, the prompt's, and those of some other sentence.
Slip = Callable[[Words, Words, Words, Random], Words | None]

_PREPOSITIONS = ("in", "on", "at", "for", "to", "from", "with", "of", "by", "about")
_BEFORE_NOUNS = ("a", "an", "the", "my", "in", "at", "for", "from", "with", "of")
_CONTENT_WEIGHT = 1.3


def _among(words: Words, wanted: Sequence[str], random: Random) -> int | None:
    places = [at for at, word in enumerate(words) if word.lower() in wanted]
    return random.choice(places) if places else None


def content_words(words: Words) -> Words:
    weights = weights_of([normalise(word) for word in words])
    pairs = zip(words, weights, strict=True)
    return [word.lower() for word, weight in pairs if weight > _CONTENT_WEIGHT and word.isalnum()]


def _put(words: Words, at: int | None, *new: str) -> Words | None:
    return None if at is None else [*words[:at], *new, *words[at + 1 :]]


def drop_function_word(text: Words, _prompt: Words, _other: Words, random: Random) -> Words | None:
    at = _among(text[1:], ("to", "of", "is", "are", "do", "does", "a"), random)
    return None if at is None else _put(text, at + 1)


def wrong_preposition(text: Words, _prompt: Words, _other: Words, random: Random) -> Words | None:
    return _put(text, _among(text, ("to", "of", "with"), random), random.choice(("at", "by", "in")))


def wrong_auxiliary(text: Words, _prompt: Words, _other: Words, random: Random) -> Words | None:
    wrong = {"is": "are", "are": "is", "do": "does", "does": "is", "have": "has", "am": "is"}
    at = _among(text, list(wrong), random)
    return None if at is None else _put(text, at, wrong[text[at].lower()])


def wrong_ending(text: Words, _prompt: Words, _other: Words, _random: Random) -> Words | None:
    knows = shared_proofreader().lexicon.in_dictionary
    for at in range(1, len(text)):
        inflected = text[at].removesuffix("e") + "ing"
        if text[at - 1].lower() in ("to", "i", "you", "please") and knows(inflected):
            return _put(text, at, inflected)
    return None


def swap_neighbours(text: Words, _prompt: Words, _other: Words, random: Random) -> Words | None:
    if len(text) < 5:
        return None
    at = random.randrange(1, len(text) - 2)
    return [*text[:at], text[at + 1], text[at], *text[at + 2 :]]


def repeat_phrase(text: Words, _prompt: Words, _other: Words, random: Random) -> Words | None:
    if len(text) < 4:
        return None
    start = random.randrange(1, len(text) - 1)
    end = min(len(text), start + random.randint(2, 4))
    at = random.choice((end, len(text)))
    return [*text[:at], *random.choice(([], [], ["and"])), *text[start:end], *text[at:]]


def break_off(text: Words, _prompt: Words, _other: Words, random: Random) -> Words | None:
    at = _among(text[3:-1], (*_PREPOSITIONS, "the", "a", "my"), random)
    return None if at is None else text[: at + 4]


def mistype(text: Words, _prompt: Words, _other: Words, random: Random) -> Words | None:
    at = _among(text, [word for word in text if word.isalpha() and len(word) > 3], random)
    if at is None:
        return None
    word = text[at]
    cut = random.randrange(1, len(word) - 1)
    near = [key for key in ascii_lowercase if key != word[cut] and are_neighbours(key, word[cut])]
    middles = ["", word[cut] * 2, *random.sample(near, min(1, len(near)))]
    typed = [word[:cut] + middle + word[cut + 1 :] for middle in middles]
    typed.append(word[:cut] + word[cut + 1] + word[cut] + word[cut + 2 :])
    return _put(text, at, random.choice([one for one in typed if one != word]))


def drop_ending(text: Words, prompt: Words, _other: Words, random: Random) -> Words | None:
    at = _among(text[3:], _PREPOSITIONS, random)
    if at is None or text[at + 3] == "to":
        return None
    lost = {*content_words(text[at + 3 :])} & {*content_words(prompt)}
    return text[: at + 3] if lost else None


def change_value(text: Words, prompt: Words, other: Words, random: Random) -> Words | None:
    """Another number, or another last word, which in a request is most often its value."""
    if (at := _among(text, [word for word in prompt if word.isdecimal()], random)) is not None:
        return _put(text, at, str(int(text[at][:9]) + random.randint(1, 9)))
    ends = content_words(text[-1:]) + content_words(other[-1:])
    if len(set(ends)) < 2 or ends[0] not in content_words(prompt):
        return None
    return _put(text, len(text) - 1, other[-1])


def _details(text: Words, prompt: Words) -> list[int]:
    """The places of the content words that the text took from the prompt, after its opening."""
    shared = {*content_words(text[2:])} & {*content_words(prompt)}
    return [at for at, word in enumerate(text) if at >= 2 and word.lower() in shared]


def drop_phrase(text: Words, prompt: Words, _other: Words, random: Random) -> Words | None:
    """From one preposition to the next, so that the sentence stays whole."""
    starts = [at for at, word in enumerate(text) if at >= 3 and word in _PREPOSITIONS]
    details = _details(text, prompt)
    phrases = [
        (start, end)
        for start, end in pairwise(starts)
        if text[start] != "to" and any(start < at < end for at in details)
    ]
    if not phrases:
        return None
    start, end = random.choice(phrases)
    return [*text[:start], *text[end:]]


def _nouns(words: Words) -> list[int]:
    """The places of content words that end a phrase such as "my card" or "in Rome"."""
    content = {*content_words(words)}
    return [
        at
        for at in range(1, len(words))
        if words[at].lower() in content and words[at - 1].lower() in _BEFORE_NOUNS
        if at + 1 == len(words) or words[at + 1].lower() not in content
    ]


def change_noun(text: Words, prompt: Words, other: Words, random: Random) -> Words | None:
    places = sorted({*_nouns(text)} & {*_details(text, prompt)})
    new = [other[at] for at in _nouns(other) if other[at] not in (*text, *prompt)]
    return _put(text, random.choice(places), random.choice(new)) if places and new else None


def swap_roles(text: Words, prompt: Words, _other: Words, random: Random) -> Words | None:
    places = [at for at in _nouns(text) if text[at] in prompt]
    if len({text[at] for at in places}) < max(2, len(places)) or {"and", "or"} & {*text}:
        return None
    first, second = random.sample(places, 2)
    swapped = [*text]
    swapped[first], swapped[second] = text[second], text[first]
    return swapped


def add_detail(text: Words, prompt: Words, other: Words, random: Random) -> Words | None:
    at = _among(other[2:], ("in", "on", "at", "for", "from", "with"), random)
    detail = [] if at is None else other[at + 2 :]
    new = {*content_words(detail)} - {*content_words(prompt)}
    return [*text, *detail] if new and len(detail) <= 5 else None


def negate(text: Words, _prompt: Words, _other: Words, random: Random) -> Words | None:
    lower = [word.lower() for word in text]
    if (at := _among(text, ("not", "never", "don't"), random)) is not None:
        return _put(text, at)
    if lower[0] == "please":
        return [text[0], "do", "not", *text[1:]]
    if lower[:2] in (["i", "want"], ["i", "need"]):
        return [text[0], "don't", *text[1:]]
    if lower[:4] == ["i", "would", "like", "to"]:
        return [*text[:2], "not", *text[2:]]
    return None


def reverse_route(text: Words, _prompt: Words, _other: Words, _random: Random) -> Words | None:
    if "from" not in text or "to" not in text[(start := text.index("from")) + 2 : -1]:
        return None
    end = text.index("to", start + 2)
    return [*text[:start], "to", *text[start + 1 : end], "from", *text[end + 1 :]]


GRAMMAR: tuple[Slip, ...] = (
    *(drop_function_word, wrong_preposition, wrong_auxiliary, wrong_ending),
    *(swap_neighbours, repeat_phrase, break_off),
)
SLIPS: dict[str, tuple[Slip, ...]] = {
    "linguistic": GRAMMAR,
    "misspelling": (mistype,),
    "semantic": (
        *(drop_ending, drop_ending, drop_phrase, drop_phrase, change_value, change_noun),
        *(add_detail, negate, reverse_route, swap_roles),
    ),
}


def with_slip(label: str, text: str, prompt: str, other: str, random: Random) -> str | None:
    """The text with a mistake of that label, if one applies."""
    body = text.rstrip(".?! ")
    for slip in random.sample(SLIPS[label], len(SLIPS[label])):
        words = slip(body.split(), prompt.rstrip(".?! ").split(), other.split(), random)
        if words and words != body.split():
            return " ".join(words) + text[len(body) :]
    return None
