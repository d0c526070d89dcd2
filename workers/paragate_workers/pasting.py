"""Pasted work. It is known only from a page's typing summary, and never guessed from style."""

from collections.abc import Sequence
from typing import Literal

Pasting = Literal["refuse", "allow"]
# Why a page let in text from outside: the worker needs a tool, or it had not stated the rule.
Excuse = Literal["tool", "unwarned"]
# What there is to say of a set that is mostly pasted. Only `against_rule` can hold pay.
Pasted = Literal["against_rule", "allowed", "tool", "unwarned"]


def is_mostly_pasted(texts: Sequence[str], *, typed: int | None, pasted: int | None) -> bool:
    """The totals include deleted text, so whoever pastes and then writes it anew has typed it."""
    return (typed or 0) < sum(map(len, texts)) / 2 < (pasted or 0)


def pasted_under(rule: Pasting, excuse: Excuse | None) -> Pasted:
    return "allowed" if rule == "allow" else excuse or "against_rule"
