"""Whether a submission holds the work that it owes, and whether that work is new."""

from collections.abc import Collection, Container, Mapping, Sequence

from paragate_workers.text import normalise


def count_missing(
    texts: Mapping[str, Sequence[str]],
    *,
    asked: Collection[str],
    sets_owed: int = 1,
    fields: int = 1,
) -> int:
    """The sets that are absent, or less than half filled in. `texts` is by prompt.

    Each prompt in `asked` is owed. Where none was asked for, any `sets_owed` prompts will do.
    """
    answered = {
        prompt
        for prompt, written in texts.items()
        if 2 * sum(bool(text.strip()) for text in written) >= max(fields, len(written))
    }
    return len(set(asked) - answered) if asked else max(0, sets_owed - len(answered))


def wording_of(texts: Sequence[str]) -> set[str]:
    """Its distinct texts, whatever their case and punctuation."""
    return {normalise(text) or text.strip() for text in texts} - {""}


def is_repeat(wording: Collection[str], sent_before: Container[str]) -> bool:
    """Its writer has sent all of it for that prompt before.

    Not "most": asked the same prompt again, honest workers often find two of the same three texts.
    """
    return bool(wording) and all(text in sent_before for text in wording)
