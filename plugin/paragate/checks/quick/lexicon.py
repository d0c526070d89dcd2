"""Which English words exist, and how common each is."""

import re
from collections.abc import Iterator

import wordfreq
from spellchecker import SpellChecker

# Frequencies are Zipf values: 3 is once in a million words, 6 is once in a thousand.
_COMMON_ZIPF = 3.3  # the commonest misspellings in wordfreq's list lie just below
_SUGGESTED_ZIPF = 2.0
_POSSESSIVE_GAP = 1.6

# Frequency alone misjudges these: slips that are common, and chat spellings that are rare.
RUN_TOGETHER = {
    pair.replace(" ", ""): pair
    for pair in ("a lot", "as well", "at least", "each other", "every time", "in front", "no one")
}
_INFORMAL = {
    *("appt", "bday", "brb", "coulda", "cya", "dm", "dunno", "gimme", "gotcha", "hafta", "heya"),
    *("heyo", "hiya", "lemme", "mins", "msg", "naw", "nite", "oughta", "pls", "plz", "shoulda"),
    *("thanx", "thnx", "thx", "tmr", "tmrw", "tonite", "txt", "whatcha", "woulda", "yeap", "yup"),
}
_NEVER_SUGGESTED = re.compile(
    r"fuck|shit|cunt|bitch|whore|slut|^nigg|^(?:anal|anus|ass|asshole|cock|dick|dyke|fag|faggot"
    r"|homo|penis|piss|porn|pussy|rape|raped|retard|tit|twat|wank)s?$"
)

# The dictionary is American; each rule turns a British spelling into the American one.
_BRITISH = [
    (re.compile(pattern), american)
    for pattern, american in [
        (r"(?<=\w\w)our(?=s?$|ed|ing|ite|abl|ful|less|hood|ly|er|al|y$)", "or"),
        (r"ou(?=l[dt])", "o"),
        (r"(?<=\w\w[iy])s(?=e$|e[sdr]|ing|ation|abl)|(?<=co)s(?=[iy])", "z"),
        (r"(?<=\w[tbg])re(?=s?$)", "er"),
        (r"(?<=\w[tbg])red$", "ered"),
        (r"(?<=\w\w[aeiou])ll(?=ed|en|er|i|or|ous)", "l"),
        (r"(?<=\w\w[aio])l(?=s?$|ment|ful)", "ll"),
        (r"(?<=\w[gkrz])e(?=ing|ment|abl|y$)", ""),
        (r"(?<=\w\w)ence(?=s?$|less)", "ense"),
        (r"ogue(?=s?$)", "og"),
        (r"(?<=n)ium$", "um"),
        (r"(?<=g)h(?=[ou]\w\w)|o(?=us\w{4})", ""),
        (r"[ao]e(?=\w\w|a$)", "e"),
    ]
]
# A British spelling is about as common as the American one; a slip is far rarer.
_BRITISH_GAP = 1.3
# Pet forms ("brekkie", "doggo") and words run on in speech ("lotsa", "wouldja").
_PET_FORM = re.compile(r"([b-df-hkmnpstvz])\1(?:ies?|y|os?|ers)$")
_RUN_ON = re.compile(r"(?:[jy]a|cha|a)$")
_DRAWN_OUT = re.compile(r"([aeiouy])\1{3,}")


def zipf_bands(language: str, size: str) -> Iterator[tuple[float, list[str]]]:
    """wordfreq's words, commonest first, read past its cache, which would keep them all."""
    bands = wordfreq.read_cBpack(wordfreq.available_languages(size)[language])
    return ((9 - centibels / 100, band) for centibels, band in enumerate(bands) if band)


class Lexicon:
    """pyspellchecker's dictionary, with wordfreq for frequencies, names and newer words."""

    def __init__(self) -> None:
        self._zipf: dict[str, float] = {}
        self._owners: set[str] = set()
        for zipf, band in zipf_bands("en", "large"):
            for word in band:
                self._zipf.setdefault(word.replace("'", ""), zipf)
                # Names are written with "'s", and slips too seldom to be listed so.
                if word.endswith("'s") and self.zipf(word[:-2]) - zipf < _POSSESSIVE_GAP:
                    self._owners.add(word[:-2])
        spellings = SpellChecker().word_frequency.dictionary
        self._dictionary = {word.replace("'", "") for word in spellings}
        self._dictionary -= RUN_TOGETHER.keys()
        self._zipf.update(dict.fromkeys(RUN_TOGETHER, 0.0))
        frequent = {word for word, zipf in self._zipf.items() if zipf >= _COMMON_ZIPF}
        self.common = frozenset(frequent | _INFORMAL)
        self._with_apostrophe = {
            folded: word
            for word in spellings
            if "'" in word and (folded := word.replace("'", "")) in frequent
            if folded not in spellings and not word.endswith(("'s", "s'"))
        }
        self.suggestible = sorted(
            word
            for word in frequent | spellings.keys()
            if word.isascii() and word.isalpha() and not _NEVER_SUGGESTED.search(word)
            if self.zipf(word) >= (_SUGGESTED_ZIPF if word in spellings else _COMMON_ZIPF + 0.3)
        )

    def spelling(self, word: str) -> str:
        """A folded word as it is written: "dont" is "don't"."""
        return self._with_apostrophe.get(word, word)

    def zipf(self, word: str) -> float:
        return self._zipf.get(word, 0.0)

    def in_dictionary(self, word: str) -> bool:
        return word in self._dictionary

    def is_name(self, word: str) -> bool:
        return word in self._owners and word not in self._dictionary

    def knows(self, word: str) -> bool:
        """Whether a word, as `words` folds it, is surely spelt right."""
        if word in self.common or word in self._dictionary or self.is_name(word):
            return True
        return self._is_british(word) or self._is_spoken(word)

    def _is_british(self, word: str) -> bool:
        if not (zipf := self.zipf(word)):
            return False
        return any(
            american in self._dictionary and self.zipf(american) - zipf < _BRITISH_GAP
            for american in americanised(word)
        )

    def _is_spoken(self, word: str) -> bool:
        """Written as it is said: "waitin", "brekkie", "lotsa" or "soooo"."""
        if self.zipf(word) and (_PET_FORM.search(word) or self.zipf(_RUN_ON.sub("", word)) > 4.8):
            return True
        if word.endswith("in"):
            return self.zipf(word) > 2.3 and f"{word}g" in self.common
        return any(len(plain) > 1 and plain in self.common for plain in _undrawn(word))


def americanised(word: str) -> set[str]:
    return {pattern.sub(american, word) for pattern, american in _BRITISH} - {word}


def _undrawn(word: str) -> tuple[str, ...]:
    drawn_out = _DRAWN_OUT.search(word)
    return (_DRAWN_OUT.sub(r"\1", word), _DRAWN_OUT.sub(r"\1\1", word)) if drawn_out else ()
