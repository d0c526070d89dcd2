"""English words that make a text look different and say nothing of their own."""

from paragate_workers.text import words

_ANYWHERE = frozenset(
    words("please pls plz kindly just ok okay now thanks thx a an the really quickly asap")
)
# What "I'd like you to…" and "…for me, thank you" are made of. Inside a text they may be its point.
_BEFORE = frozenset(
    words(
        "hey hi hello so well um yes oh can could would will you u i id im like love want wanna"
        " need to go ahead and help me mind be able possible is it if wonder wondering was am"
        " think guess suppose know true that actually basically honestly"
    )
)
_AFTER = frozenset(
    words("for me us you thank if can could would possible right away today then too again know")
)


def unpadded(text: tuple[str, ...]) -> tuple[str, ...]:
    kept = [word for word in text if word not in _ANYWHERE]
    start, end = 0, len(kept)
    while start < end and kept[start] in _BEFORE:
        start += 1
    while start < end and kept[end - 1] in _AFTER:
        end -= 1
    return tuple(kept[start:end]) or text
