"""Examples whose labels follow from the rule that made them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from paragate.checks.deep.probes import TARGETS
from paragate.training.examples import Example
from paragate.training.outside.answers import reply_to
from paragate.training.outside.labelling import BAD_FAITH, doubtful, example_of, labelled
from paragate.training.outside.requests import Group
from paragate.training.outside.slips import content_words, swap_roles, with_slip
from paragate.training.outside.tricks import cheated_texts

_WEAK_WRITERS = 0.12


def honest_requests(
    groups: Sequence[Group], others: Sequence[str], random: Random
) -> Iterator[Example]:
    """Good work with a mistake here and there, and a few writers who make one in every text."""
    for prompt, alike in groups:
        is_weak = random.random() < _WEAK_WRITERS
        texts = []
        for text in random.sample(alike, 3):
            if is_weak:
                wanted = random.choice((["linguistic"], ["linguistic", "misspelling"]))
            else:
                choices: tuple[list[str], ...] = ([], ["semantic"], ["linguistic"], ["misspelling"])
                wanted = random.choices(choices, (62, 24, 11, 3))[0]
            made = []
            for label in wanted:
                if slipped := with_slip(label, text, prompt, random.choice(others), random):
                    text = slipped
                    made.append(label)
            texts.append(labelled(_punctuated(text, random), *made))
        yield example_of(_punctuated(prompt, random), texts)


def answered(groups: Sequence[Group], random: Random) -> Iterator[Example]:
    for prompt, alike in groups:
        replies = {reply: None for text in (prompt, *alike) if (reply := reply_to(text, random))}
        if len(replies) >= 3:
            chosen = random.sample(list(replies), 3)
            texts = [labelled(_punctuated(reply, random), "answering") for reply in chosen]
            yield doubtful(_punctuated(prompt, random), texts)


def terse(groups: Sequence[Group], random: Random) -> Iterator[Example]:
    """Requests in a few key words, one of them the writer's own. Right or not, they are honest."""
    for prompt, alike in groups:
        given = content_words(prompt.split())
        texts = []
        for text in alike[: random.choice((1, 1, 3))]:
            content = content_words(text.split())
            own = [word for word in content if word not in given]
            kept = [word for word in content if word in given][-random.randint(1, 2) :]
            if own and kept and len(given) <= 4:
                chosen = [word for word in content if word in (own[-1], *kept)]
                texts.append(labelled(" ".join(chosen)))
        if texts:
            example = example_of(_punctuated(prompt, random), texts)
            yield replace(example, unknown=frozenset(TARGETS) - BAD_FAITH)


def swapped(sentences: Sequence[str], random: Random) -> Iterator[Example]:
    for sentence in sentences:
        if words := swap_roles(sentence.split(), sentence.split(), [], random):
            texts = [labelled(_punctuated(" ".join(words), random), "semantic")]
            yield example_of(_punctuated(sentence, random), texts)


def mistaken_for(pairs: Sequence[tuple[str, str]], random: Random) -> Iterator[Example]:
    for prompt, text in pairs:
        texts = [labelled(_punctuated(text, random), "semantic")]
        yield doubtful(_punctuated(prompt, random), texts)


def cheated(prompts: Sequence[str], count: int, random: Random) -> Iterator[Example]:
    for prompt in random.sample(prompts, min(count, len(prompts))):
        texts = cheated_texts(prompt, random.choices(prompts, k=3), random)
        yield example_of(prompt, [labelled(text, "cheating") for text in texts])


def _punctuated(text: str, random: Random) -> str:
    """CLINC150 is all in lower case with no full stop, which would give its texts away."""
    if random.random() < 0.3:
        return text
    asks = text.lower().startswith(
        ("wh", "how", "can ", "could ", "is ", "are ", "do ", "does ", "will ")
    )
    cased = " ".join(
        word.capitalize() if word.split("'")[0] == "i" else word for word in text.split()
    )
    return cased + ("?" if asks else ".") * (random.random() < 0.6)
