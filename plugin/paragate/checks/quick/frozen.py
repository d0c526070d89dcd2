"""Openings that talk about the sentence in place of restating it: "This sentence says that…".

"It means" and "The author describes" are as often the paraphrase itself. Such an opening counts
only where it restates nothing of the prompt, and the rest stands for the prompt without it.
"""

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from paragate.checks.results import Hint

_CHARACTERS_READ = 120
_CHARACTERS_COMPARED = 400
_STEM = 4  # letters
_WORD = regex.compile(r"\p{L}+(?:['’]\p{L}+)?")

_TEXT = "sentence|statement|passage|paragraph|phrase|prompt|original|text|author|writer|quote"
_SAYS = (
    "says|say|said|saying|means|mean|meaning|states|stating|explains|explaining|describes"
    "|describing|(?:talks|talking|talkin|talk) about|(?:tells|telling) (?:us|you|me)"
)
_ASIDE = "(?:(?:basically|just|simply|really|mainly|is|are|trying to) )*"
_LEAD = "(?:(?:so|well|ok|okay|basically|i think|i believe|that) )*"
_OF_THE_TASK = regex.compile(
    rf"{_LEAD}(?:"
    rf"what (?:this|the) (?:sentence|one) {_ASIDE}(?:{_SAYS}) is"
    rf"|(?:this|the|that) sentence {_ASIDE}(?!means (?!that))(?:{_SAYS}|is about|asks|asking)"
    rf"|in (?:this|the) (?:sentence|one) (?:it|its|they|theyre|he|she) {_ASIDE}(?:{_SAYS})"
    r"|according to (?:this|the) sentence"
    r"|in (?:other|my own) words"
    r"|(?:another|a different|one) way (?:to say|of saying|to put) (?:this|it|that) is"
    r"|(?:my|the|a) paraphrase (?:is|would be)"
    r") (?:that )?"
)
_DOUBTFUL = regex.compile(
    rf"{_LEAD}(?:"
    rf"what (?:(?:this|the) (?:{_TEXT})|this|it|its) {_ASIDE}(?:{_SAYS}) is"
    rf"|(?:this|the|that) (?:{_TEXT}) {_ASIDE}(?:{_SAYS}|is about|asks|asking)"
    rf"|in (?:this|the) (?:{_TEXT}) (?:it|its|they|theyre|he|she) {_ASIDE}(?:{_SAYS})"
    rf"|(?:this one|this|it|its|they|theyre) {_ASIDE}(?:saying|(?:{_SAYS}) that)"
    rf"|(?:this one|this|it|its) {_ASIDE}(?:says|means|(?:talks|talking|talkin) about)"
    rf"|according to (?:this|the) (?:{_TEXT})"
    r") (?:that )?"
)
_CAPTION = regex.compile(
    r"(?i)\W{0,3}(?:(?:sure|ok|okay)\W{1,2})?(?:here(?: is|['’]?s) )?(?:(?:a|my|the|one|another) )?"
    r"(?:paraphrased?|rephras(?:ed|ing)|reword(?:ed|ing))(?: version| sentence| ?#?\d)?"
    r"(?: of (?:the|this|your) sentence)?(?: ?:| [-–—])"
)
_LONG_WORDS = sorted(set(regex.findall("[a-z]{6,}", _OF_THE_TASK.pattern + _DOUBTFUL.pattern)))
_FIRST_WORD = regex.compile(
    "so|well|ok|okay|basically|i|that|what|this|the|in|its?|they(?:re)?|according|another|a|one|my"
)

# The patterns below read folded words, each with a space after it.
_ABOUT_A_TEXT = regex.compile(
    rf"(?:in |according to )?(?:the|this|that|these|those|an?) (?:\w+ )?"
    rf"(?:{_TEXT}|line|word|wording|clause|verse|ruling|verdict|judge|court)s? "
    r"|(?:that is to say|put (?:\w+ )?(?:way|differently|simply)|to put it|simply put|in short) "
)
_SAYS_OR_SHOWS = regex.compile(
    rf"\b(?:{_TEXT}|sa(?:y|id)|t(?:ell|old)|stat(?:e|ing)|mean|writ|wrote|read|show|display|report"
    "|claim|argu|describ|depict|portray|discuss|expla|mention|announc|warn|indicat|impl[yi]"
    "|suggest|signif|according|apparent|alleg|suppos|rumou?r|hear[ds ]|insist|believ|think|message"
    "|error|screen|alert|notif|notice|sign[s ]|label|note|letter|e ?mail|book[s ](?:is|was|has|by)"
    "|novel|poe[mt]|essay|article|story|topic|subject|therefore|consequen|hence|thus|that )"
)
_IS_SAYING = regex.compile(r"\b(?:saying|trying to say) that $")
_NAMES_A_TEXT = regex.compile(rf"\b(?:{_TEXT}|that) ")
_VERB = regex.compile(
    r"(?:is|are|was|were|has|have|had|do|does|did|could|would|should|must)(?:nt)?|am|will|wont|cant?"
)
_EMPTY_WORD = regex.compile(
    rf"{_VERB.pattern}|an?|the|to|of|in|on|at|by|for|from|with|and|or|please|some|very|there"
)


def opening_length(prompt: str, text: str) -> int:
    """In code points. It is 0 with no such opening, and where the opening may be the prompt's."""
    if caption := _CAPTION.match(text, 0, _CHARACTERS_READ):
        return 0 if ":" in prompt[:_CHARACTERS_READ] or _CAPTION.match(prompt) else caption.end()
    first = _WORD.search(text, 0, _CHARACTERS_READ)
    if not first or not _FIRST_WORD.fullmatch(_folded(first[0])):
        return 0
    found = list(_WORD.finditer(text, 0, _CHARACTERS_READ))
    start = _spaced([_mended(_folded(word[0])) for word in found])
    if not (match := _OF_THE_TASK.match(start) or _DOUBTFUL.match(start)):
        return 0
    end: int = found[match[0].count(" ") - 1].end()
    asked = _spaced(_words(prompt))
    if _ABOUT_A_TEXT.match(asked) or _OF_THE_TASK.match(asked) or _DOUBTFUL.match(asked):
        return 0
    return end if match.re is _OF_THE_TASK or _is_spare(match[0], text[end:], asked) else 0


def frozen_hint(prompt: str, text: str) -> Hint | None:
    if not (end := opening_length(prompt, text)):
        return None
    message = "Could you leave out this opening, and write only the paraphrase itself?"
    return Hint(kind="frozen_opening", severity="info", message=message, start=0, end=end)


def _is_spare(opening: str, rest: str, asked: str) -> bool:
    if _SAYS_OR_SHOWS.search(asked):
        return False
    if _IS_SAYING.search(opening):
        return not asked.startswith(("they ", "theyre ", "people "))
    left = _words(rest)
    # After a bare "It says" or "It means", what has no verb is the object of that one.
    if not (_NAMES_A_TEXT.search(opening) or any(map(_VERB.fullmatch, left))):
        return False
    stems = {word[:_STEM] for word in left}
    content = dict.fromkeys(w[:_STEM] for w in asked.split() if not _EMPTY_WORD.fullmatch(w))
    kept = [stem in stems for stem in content]
    # An opening that restates anything restates the prompt's own start.
    return bool(kept) and kept[0] and 2 * sum(kept) >= len(kept)


def _words(text: str) -> list[str]:
    return list(map(_folded, _WORD.findall(text, 0, _CHARACTERS_COMPARED)))


def _spaced(words: list[str]) -> str:
    return "".join(f"{word} " for word in words)


def _folded(word: str) -> str:
    return word.casefold().replace("'", "").replace("’", "")


def _mended(word: str) -> str:
    """A long word may be one slip away: "sentance"."""
    if len(word) < 6:
        return word
    near = process.extractOne(word, _LONG_WORDS, scorer=OSA.distance, score_cutoff=1)
    return near[0] if near else word
