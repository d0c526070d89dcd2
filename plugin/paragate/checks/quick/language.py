"""Whether a text is in English: word lists decide, and langdetect settles what they leave open."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import regex
from langdetect import DetectorFactory, LangDetectException
from langdetect.detector_factory import PROFILES_DIRECTORY

from paragate.checks.quick.lexicon import Lexicon, zipf_bands

# wordfreq's languages that are written in Latin letters.
_LANGUAGES = (
    *("ca", "cs", "da", "de", "es", "fi", "fil", "fr", "hu", "id", "is", "it", "lt"),
    *("lv", "nb", "nl", "pl", "pt", "ro", "sh", "sk", "sl", "sv", "tr", "vi"),
)
_UNLISTED_ZIPF = 2.0  # the lists end at 3
_SURE_LEAD = 5.0
_DOUBTFUL_LEAD = 1.0
_FOREIGN_GAP = 0.7  # a word this much commoner in another language belongs to that one
# An everyday word that is this much commoner in English than in the other language is English.
_ENGLISH_GAP = 1.0
_EVERYDAY_ZIPF = 4.3
_LONGEST_BORROWING = 4  # words
_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}]")
_DETECTED_CHARACTERS = 200


@dataclass(frozen=True, kw_only=True)
class LanguageEvidence:
    foreign: bool = False
    other_script: float = 0.0  # share of the letters that are not Latin
    lead: float = 0.0  # Zipf units by which the likeliest other language beats English
    foreign_words: int = 0  # words far commoner in that language
    unknown_words: int = 0
    borrows: bool = False  # it is English with a few foreign words, which the rest do not count


class Languages:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        # A million words, kept as sorted hashes: a dict of them would take over 100 MB.
        hashes, languages, zipfs = [], [], []
        for index, language in enumerate(_LANGUAGES):
            for zipf, band in zipf_bands(language, "small"):
                hashes.append(np.fromiter(map(hash, band), np.int64))
                languages.append(np.full(len(band), index, np.uint8))
                zipfs.append(np.full(len(band), zipf, np.float32))
        order = np.argsort(np.concatenate(hashes))
        self._hashes = np.concatenate(hashes)[order]
        self._languages = np.concatenate(languages)[order]
        self._zipfs = np.concatenate(zipfs)[order]
        self.zipfs = lru_cache(maxsize=4096)(self._look_up)
        self._detectors = DetectorFactory()
        self._detectors.load_profile(PROFILES_DIRECTORY)
        self._detectors.set_seed(0)

    def _look_up(self, word: str) -> dict[int, float]:
        """The word's frequency in each other language that lists it."""
        key = hash(word)
        rows = slice(self._hashes.searchsorted(key), self._hashes.searchsorted(key, "right"))
        return dict(zip(self._languages[rows].tolist(), self._zipfs[rows].tolist(), strict=True))

    def judge(self, words: Sequence[str], own: Sequence[str]) -> LanguageEvidence:
        """`own` are words that the writer chose, and that no translation would have kept."""
        if not words:
            return LanguageEvidence()
        lead, foreign_words, likeliest = self._likeliest_other(words)
        # English names a dish or a song in a few foreign words, and says the rest in its own.
        english = {word for word in own if self._is_english(word, likeliest)}
        others = [word for word in words if self._lexicon.zipf(word) < _EVERYDAY_ZIPF]
        unknown = sum(not self._lexicon.knows(word) for word in words)
        if english and max(foreign_words, len(others)) <= _LONGEST_BORROWING:
            return LanguageEvidence(borrows=bool(foreign_words and unknown))
        if unknown and foreign_words >= 2 and lead >= _SURE_LEAD:
            foreign = True
        else:
            leans_foreign = unknown and foreign_words >= 2 and lead >= _DOUBTFUL_LEAD
            # A language without a list shows only as words that English lacks.
            unlisted = unknown >= max(3, 0.6 * len(words)) and lead >= 0
            foreign = bool(leans_foreign or unlisted) and not self._may_be_english(words)
        return LanguageEvidence(
            foreign=foreign, lead=lead, foreign_words=foreign_words, unknown_words=unknown
        )

    def are_borrowed(self, first: str, second: str) -> bool:
        """Whether two words side by side belong to one other language: "au chocolat"."""
        return not self._homes(first).isdisjoint(self._homes(second))

    def _homes(self, word: str) -> set[int]:
        least = self._lexicon.zipf(word) + _FOREIGN_GAP
        return {language for language, zipf in self.zipfs(word).items() if zipf > least}

    def _is_english(self, word: str, other: int) -> bool:
        # Most pairs of letters are a word somewhere, so only the likes of "is" and "my" count.
        least = _EVERYDAY_ZIPF if len(word) > 2 else _EVERYDAY_ZIPF + 2
        abroad = self.zipfs(word).get(other, _UNLISTED_ZIPF)
        return len(word) > 1 and self._lexicon.zipf(word) >= max(least, abroad + _ENGLISH_GAP)

    def _likeliest_other(self, words: Sequence[str]) -> tuple[float, int, int]:
        english = [max(self._lexicon.zipf(word), _UNLISTED_ZIPF) for word in words]
        abroad = [self.zipfs(word) for word in words]
        totals = [_UNLISTED_ZIPF * len(words)] * len(_LANGUAGES)
        for listed in abroad:
            for language, zipf in listed.items():
                totals[language] += zipf - _UNLISTED_ZIPF
        likeliest = totals.index(max(totals))
        foreign_words = sum(
            listed.get(likeliest, 0) > zipf + _FOREIGN_GAP
            for listed, zipf in zip(abroad, english, strict=True)
        )
        return totals[likeliest] - sum(english), foreign_words, likeliest

    def _may_be_english(self, words: Sequence[str]) -> bool:
        detector = self._detectors.create()
        detector.append(" ".join(words)[:_DETECTED_CHARACTERS])
        try:
            return any(guess.lang == "en" for guess in detector.get_probabilities())
        except LangDetectException:  # no letter that it knows
            return False


def other_script_share(words: Sequence[str]) -> float:
    letters = "".join(word for word in words if not word.isdigit())
    return 0.0 if letters.isascii() else len(_OTHER_SCRIPT.findall(letters)) / len(letters)
