"""Which answers form a set."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from paragate import limits
from paragate.corpus.answers import Answer
from paragate.corpus.cells import distinct_slots
from paragate.corpus.entries import Entry
from paragate_workers.work import WrittenSet

_Text = tuple[int, str, Answer]  # its place in the file, and the answer that it is part of


def group_answers(answers: Sequence[Answer]) -> list[Entry]:
    groups: dict[object, list[_Text]] = {}
    places = count()
    for index, answer in enumerate(_with_intents_filled_in(answers)):
        owner = (answer.worker, answer.submission)
        asked = (answer.prompt.text, answer.prompt.intent)
        key = index if answer.is_whole_set or not any(owner) else (*owner, *asked)
        groups.setdefault(key, []).extend((next(places), text, answer) for text in answer.texts)
    sets = [part for group in groups.values() for part in _within_limit(group)]
    sets_on_page = Counter(_page(texts[0][2]) for texts in sets)
    return [_entry(texts, sets_on_page[_page(texts[0][2])]) for texts in sets]


def _with_intents_filled_in(answers: Sequence[Answer]) -> Iterator[Answer]:
    """People often name a source's intent on its first row alone."""
    named = {one.prompt.text: one.prompt for one in reversed(answers) if one.prompt.intent}
    for one in answers:
        first = None if one.prompt.intent else named.get(one.prompt.text)
        yield replace(one, prompt=replace(one.prompt, intent=first.intent)) if first else one


def _within_limit(texts: list[_Text]) -> Iterator[list[_Text]]:
    """Many rows for one source are ordinary, so they become several sets of even size."""
    parts = -(-len(texts) // limits.TEXTS_PER_SET)
    for part in range(parts):
        yield texts[part * len(texts) // parts : (part + 1) * len(texts) // parts]


def _page(answer: Answer) -> object:
    """Figure Eight gives each answer of a page its own id; the times show the page."""
    if answer.worker and answer.at:
        return answer.worker, answer.at, answer.page_seconds
    return answer.submission or answer.row


def _entry(texts: list[_Text], sets_on_page: int) -> Entry:
    answers = [answer for _, _, answer in texts]
    first = answers[0]
    slots = distinct_slots(slot for answer in answers for slot in answer.prompt.slots)
    # Rows written together repeat their set's seconds; rows written apart add up.
    sittings = {(answer.at, answer.seconds) for answer in answers}
    spent = [seconds for _, seconds in sittings if seconds is not None]
    if first.page_seconds is not None:
        spent = [first.page_seconds / sets_on_page]
    return Entry(
        written=WrittenSet(
            prompt=replace(first.prompt, slots=slots[: limits.SLOTS_PER_PROMPT]),
            texts=tuple(text for _, text, _ in texts),
            worker=first.worker,
            seconds=math.fsum(spent) if spent else None,
        ),
        places=tuple(place for place, _, _ in texts),
        at=max((answer.at for answer in answers if answer.at), default=None),
        submission=first.submission,
    )
