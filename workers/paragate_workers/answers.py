"""Whether a submission holds the work that it owes, and whether that work is new."""

import hashlib
import json
from collections.abc import Collection, Mapping, Sequence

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


def fingerprint(prompt: str, texts: Sequence[str]) -> str | None:
    """The same for the same set in any order, case or punctuation. None for a blank one."""
    wording = sorted({normalise(text) or text.strip() for text in texts} - {""})
    digest = hashlib.sha256(json.dumps([prompt, wording]).encode()).hexdigest()[:32]
    return digest if wording else None
