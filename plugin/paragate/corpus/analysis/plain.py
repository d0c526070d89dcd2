"""One spelling for a sentence, however its corpus was tokenised or capitalised."""

import unicodedata
from functools import lru_cache

import regex

_REWRITES = [
    (regex.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\s+", " "),
        (r"-l[rsc]b-", "("),
        (r"-r[rsc]b-", ")"),
        (r"``|''|[\"“”]", " "),
        (r"[`‘’]", "'"),
        (r"-{2,}|[–—]", " - "),
        (r" (n't|'(?:s|t|re|ve|ll|d|m))\b", r"\1"),
        (r"(?<!\w)'|'(?!\w)", ""),
        (r" +", " "),
        (r" (?=[.,;:!?%)])|(?<=[($]) ", ""),
        (r"(?<![.,;:!? ])[.,;:!? ]++$", ""),
    ]
]


@lru_cache(maxsize=256)  # a source comes again with each of its paraphrases
def plain_form(text: str) -> str:
    """Lower case, with no quotation marks, no space before punctuation and none at the end."""
    text = unicodedata.normalize("NFKC", text).lower()
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text.strip()
