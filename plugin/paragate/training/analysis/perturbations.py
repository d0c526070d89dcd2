"""Changes a sentence in one known way. Each gives None where it does not apply."""

from collections.abc import Callable, Iterable, Iterator
from random import Random

from paragate.corpus.analysis.syntax import parts_of_speech
from paragate.training.outside.slips import with_slip
from paragate_workers.text import normalise

Perturbation = Callable[[str, Random], str | None]

_AUXILIARIES = ("is", "are", "was", "were", "will", "can", "could", "should", "would")
_ARTICLES = ("a", "an", "the")
_CONTRACTED = {"will": "won't", "can": "can't"}
_PLACE_WORDS = ("in", "on", "at", "with", "near", "while", "by", "under", "during", "behind")
_BROADER = {
    noun: broader
    for broader, nouns in {
        "person": "man woman lady guy player skier surfer",
        "child": "boy girl toddler baby",
        "people": "men women children players",
        "animal": "dog cat horse giraffe zebra cow bear bird",
        "animals": "dogs cats horses giraffes zebras cows elephants",
        "vehicle": "car bus truck train motorcycle",
        "food": "pizza sandwich cake broccoli",
        "some": "two three four several many",
    }.items()
    for noun in nouns.split()
}


def perturbed(
    sentences: Iterable[str], change: Perturbation, random: Random
) -> Iterator[tuple[str, str]]:
    return ((one, changed) for one in sentences if (changed := change(one, random)))


def negated(sentence: str, random: Random) -> str | None:
    words = sentence.split()
    at = next((at for at, word in enumerate(words) if word in _AUXILIARIES), None)
    if at is None or {"not", "no", "never"} & set(words) or "n't" in sentence:
        return None
    short = _CONTRACTED.get(words[at], f"{words[at]}n't")
    words[at] = random.choice((f"{words[at]} not", f"{words[at]} not", short))
    return " ".join(words)


def roles_swapped(sentence: str, _random: Random) -> str | None:
    """The nouns after an article on either side of the first verb change places."""
    body = sentence.rstrip(".!?")
    words = body.split()
    parts = parts_of_speech([normalise(word) or word for word in words])
    nouns = [
        at
        for at in range(1, len(words))
        if parts[at] == "NN" and words[at - 1].lower() in _ARTICLES and words[at].isalpha()
        if parts[at + 1 : at + 2] != ["NN"]
    ]
    verb = parts.index("VB") if "VB" in parts else 0
    before, after = [at for at in nouns if at < verb], [at for at in nouns if at > verb]
    if not (before and after) or words[before[0]] == words[after[0]]:
        return None
    words[before[0]], words[after[0]] = words[after[0]], words[before[0]]
    return " ".join(words) + sentence[len(body) :]


def generalised(sentence: str, random: Random) -> str | None:
    """Says less of a scene: a broader noun, no adjective, or no last phrase."""
    words = sentence.split()
    parts = parts_of_speech([normalise(word) or word for word in words])
    nouns = [at for at, word in enumerate(words) if word in _BROADER]
    adjectives = [at for at in range(len(words) - 1) if parts[at : at + 2] == ["JJ", "NN"]]
    phrases = [at for at, word in enumerate(words) if at > 4 and word in _PLACE_WORDS]
    options = [
        *([*words[:at], _BROADER[words[at]], *words[at + 1 :]] for at in nouns[:1] * 2),
        *([*words[:at], *words[at + 1 :]] for at in adjectives[:1]),
        *(words[:at] for at in phrases[-1:]),
    ]
    if not options:
        return None
    once = " ".join(random.choice(options))
    return (random.random() < 0.4 and generalised(once, random)) or once


def mistyped(sentence: str, random: Random) -> str | None:
    return with_slip("misspelling", sentence, sentence, sentence, random)


def ungrammatical(sentence: str, random: Random) -> str | None:
    return with_slip("linguistic", sentence, sentence, sentence, random)
