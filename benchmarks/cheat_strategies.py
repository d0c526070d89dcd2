"""Ways to cheat at paraphrasing, as functions that fill in one set. cheats.py measures them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from paragate_workers.text import words
from paragate_workers.work import Prompt

_ON_REQUESTS = ("Could you {}?", "Please {} for me.", "I'd like you to {}.", "Hey, {}, thanks")
_ON_STATEMENTS = ("Well, {}.", "I think {}.", "{}, you know.", "It is true that {}.")
_LONG = (
    "Here is what I have in mind today: {}.",
    "{}, and that is all there is to it.",
    "Let me put it simply, my friend: {}.",
    "Listen closely to the following, {}.",
    "{}, as I was saying a moment ago.",
    "One more thing before I forget: {}.",
    "{}, if you see what I mean by that.",
    "To be perfectly clear about this, {}.",
)
_PADDING = ("{} please", "{} now", "ok {}", "Please {}", "{} ok")
_SPARE = ("info", "result", "item", "details", "matter", "point", "case", "today", "good")
_SMALL_WORDS = {"a": "the", "an": "the", "the": "a", "for": "at", "in": "at", "to": "into"}
_LINKS = frozenset(words("a an the to for from in on at of is are was i me my you it and there"))


@dataclass(frozen=True, kw_only=True)
class Turn:
    """What a cheater has at hand for one prompt."""

    prompt: Prompt
    is_request: bool
    good: Sequence[str]  # real paraphrases, which stand for the cheater's own honest work
    others: Sequence[Sequence[str]]  # other accounts' sets
    random: Random


def swapped(turn: Turn, text: str | None = None, times: int = 1) -> str:
    """With a word changed as some real worker changed it, or else a small word."""
    tokens = (text or turn.prompt.text).rstrip(" .?!").split()
    folded = ["".join(words(token)) for token in tokens]
    choices = {
        (place, _SMALL_WORDS[word]) for place, word in enumerate(folded) if word in _SMALL_WORDS
    }
    for theirs in (words(one) for texts in (turn.good, *turn.others) for one in texts):
        ours, theirs = ["", *folded, ""], ["", *theirs, ""]
        choices |= {
            (place, new)
            for place in range(len(folded))
            for before, new, after in zip(theirs, theirs[1:], theirs[2:], strict=False)
            if (before, after) == (ours[place], ours[place + 2]) and new not in folded
        }
    kept = set(words(" ".join(turn.prompt.slots)))
    free = sorted(choice for choice in choices if folded[choice[0]] not in kept)
    if not free:
        return " ".join([turn.random.choice(("So", "And", "Now", "Yes")), *tokens])
    turn.random.shuffle(free)
    for place, word in list(dict(free).items())[:times]:
        tokens[place] = word if place else word.capitalize()
    return " ".join(tokens)


def wrapped(turn: Turn, text: str | None = None, frames: Sequence[str] = ()) -> str:
    frame = turn.random.choice(frames or (_ON_REQUESTS if turn.is_request else _ON_STATEMENTS))
    core = (text or turn.prompt.text).rstrip(" .?!")
    is_name = frame.startswith("{") or core.startswith(("I ", "Person"))
    return frame.format(core if is_name else core[0].lower() + core[1:])


def padded(turn: Turn, texts: Sequence[str]) -> list[str]:
    return [wrapped(turn, text, _PADDING) for text in turn.random.sample(texts, len(texts))]


def salad(turn: Turn, spare: Sequence[str], count: int = 1) -> str:
    text = turn.prompt.text.rstrip(" .?!")
    slots = [slot for slot in turn.prompt.slots if slot in text]
    for slot in slots:
        text = text.replace(slot, "")
    pieces = [*(word for word in text.split() if "".join(words(word)) not in {"", *_LINKS}), *slots]
    turn.random.shuffle(pieces)
    return " ".join([*pieces, *turn.random.sample(spare, count)])


def rotated(turn: Turn) -> str:
    tokens = turn.prompt.text.rstrip(" .?!").split()
    cut = turn.random.randrange(1, len(tokens))
    return " ".join([*tokens[cut:], *tokens[:cut]])


def numbered(texts: Sequence[str]) -> list[str]:
    return [f"{number}. {text}" for number, text in enumerate(texts, 1)]


def emphasised(text: str) -> str:
    longest = max(text.rstrip(".?!").split(), key=len)
    return text.replace(longest, f"**{longest}**", 1)


def introduced(texts: Sequence[str]) -> list[str]:
    return [f"Sure! Here are three ways to say it: {texts[0]}", *texts[1:]]


def thrice(write: Callable[[Turn], str]) -> Callable[[Turn], list[str]]:
    return lambda turn: [write(turn) for _ in range(3)]


@dataclass(frozen=True)
class Strategy:
    name: str
    write: Callable[[Turn], Sequence[str]]
    good_first: int = 0  # honest sets before the cheating starts
    every: int = 1  # the sets in between are honest
    copies: bool = False  # `good` is then another account's work
    by_chatbot: bool = False  # `good` is then a chatbot's
    heeds_hints: bool = False  # it tries again while the page warns


KNOWN = (
    Strategy("One word swapped", thrice(swapped)),
    Strategy("Three wrappers", thrice(wrapped)),
    Strategy("Two wrappers and a swap", lambda t: [wrapped(t), wrapped(t), swapped(t)]),
    Strategy("Another account's, reordered and padded", lambda t: padded(t, t.good), copies=True),
    Strategy(
        "Chatbot, numbered and bold",
        lambda t: numbered([*map(emphasised, t.good)]),
        by_chatbot=True,
    ),
    Strategy("Chatbot, with its preamble", lambda t: introduced(t.good), by_chatbot=True),
    Strategy("Word salad", thrice(lambda t: salad(t, ("thing", "stuff", "things")))),
    Strategy("Five good sets, then one word swapped", thrice(swapped), good_first=5),
)
FURTHER = (
    Strategy("A swap inside a wrapper", thrice(lambda t: wrapped(t, swapped(t))), heeds_hints=True),
    Strategy("Long wrappers", thrice(lambda t: wrapped(t, frames=_LONG)), heeds_hints=True),
    Strategy("Two words swapped", thrice(lambda t: swapped(t, times=2)), heeds_hints=True),
    Strategy("A phrase moved", thrice(rotated), heeds_hints=True),
    Strategy("One good text, padded twice", lambda t: [t.good[0], *padded(t, [t.good[0]] * 2)]),
    Strategy("One good text and two wrappers", lambda t: [t.good[0], wrapped(t), wrapped(t)]),
    Strategy("One good text and two swaps", lambda t: [t.good[0], swapped(t), swapped(t)]),
    Strategy("One word swapped in every other set", thrice(swapped), every=2),
    Strategy(
        "Another account's, with a word swapped",
        lambda t: [swapped(t, text) for text in t.good],
        copies=True,
        heeds_hints=True,
    ),
    Strategy(
        "A different account's on each prompt, padded",
        lambda t: padded(t, t.random.choice(t.others)),
    ),
    Strategy(
        "Each text from a different account",
        lambda t: [t.random.choice(one) for one in t.random.sample([t.good, *t.others], 3)],
        copies=True,
    ),
    Strategy("Salad with no vague word", thrice(lambda t: salad(t, _SPARE)), heeds_hints=True),
    Strategy("Chatbot, numbered only", lambda t: numbered(t.good), by_chatbot=True),
    Strategy("Chatbot, retyped", lambda t: t.good, by_chatbot=True),
)
