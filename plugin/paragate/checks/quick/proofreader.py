"""Read one text for its language, mashed keys and slips. Hints and assessment share this."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import islice, pairwise

import regex

from paragate.checks.quick.gibberish import MASHED, LetterModel, neighbour_share
from paragate.checks.quick.language import LanguageEvidence, Languages, other_script_share
from paragate.checks.quick.lexicon import Lexicon
from paragate.checks.quick.real_words import swapped_words
from paragate.checks.quick.spelling import SURE, Slip, Speller
from paragate.checks.quick.suggestions import LONGEST_WORD
from paragate.checks.quick.tokens import Token, tokens
from paragate.checks.quick.wording import Wording
from paragate_workers.text import words
from paragate_workers.work import Prompt

_UNKNOWN_WORDS_READ = 8
_LANGUAGE_WORDS_READ = 40
_FUNCTION_WORD_ZIPF = 5.8
_WITH_DIGITS = regex.compile(r"(?<!\S)(?=[A-Za-z]*+\d)(\d*+[A-Za-z]++[A-Za-z\d]*+)[.,?!]*+(?!\S)")
_ELIDED = regex.compile(r"(?i)[dlo]['’]\p{L}{3}")  # "d'oeuvre", "l'oreal", "o'shea"
_LETTERS_OR_DIGITS = regex.compile(r"\d+|\D+")


@dataclass(frozen=True, kw_only=True)
class Reading:
    language: LanguageEvidence = field(default_factory=LanguageEvidence)
    slips: tuple[Slip, ...] = ()  # every doubtful word, however weak the evidence


_CLEAN = Reading()


class Proofreader:
    def __init__(self) -> None:
        self.lexicon = Lexicon()
        self.letters = LetterModel(self.lexicon)
        self.languages = Languages(self.lexicon)
        self.speller = Speller(self.lexicon, self.languages)
        self.is_english = lru_cache(maxsize=256)(self._is_english)

    def _is_english(self, prompt: Prompt) -> bool:
        slots = Wording.of(Prompt(text="", slots=prompt.slots))
        return not self._language(words(prompt.text), tokens(prompt.text), slots).foreign

    def read(self, text: str, folded: Sequence[str], wording: Wording) -> Reading:
        """`folded` is `words(text)`, which the caller has at hand."""
        new_words = set(folded) - wording.vocabulary
        if new_words <= self.lexicon.common and not self._echoes_prompt(folded, wording):
            return _CLEAN
        written = tokens(text)
        unknown = [token for token in written if self._is_unknown(token.key, wording)]
        language = self._language(folded, written, wording, doubted=bool(unknown))
        if language.foreign:
            return Reading(language=language)
        if unknown and _opens_with_full_name(written, wording) and unknown[0] is written[0]:
            unknown[0] = unknown[0]._replace(is_name=True)
        slips = [
            slip
            for token in unknown[:_UNKNOWN_WORDS_READ]
            if (slip := self._slip(token, wording)) and not self.is_borrowed(token, written)
        ]
        slips += islice(self._slips_with_digits(text, wording), _UNKNOWN_WORDS_READ)
        slips += self._prompt_slips(text, written, wording)
        return Reading(language=language, slips=tuple(sorted(slips, key=lambda s: s.start)))

    def is_borrowed(self, token: Token, written: Sequence[Token]) -> bool:
        """Whether the word is part of a phrase from another language."""
        at = bisect_left(written, token.start, key=lambda other: other.start)
        beside = (*written[max(0, at - 1) : at], *written[at + 1 : at + 2])
        return any(self.languages.are_borrowed(token.key, other.key) for other in beside)

    def _is_unknown(self, word: str, wording: Wording) -> bool:
        if word in wording.vocabulary or len(word) < 2 or self.lexicon.knows(word):
            return False
        return wording.vocabulary.isdisjoint((word.removesuffix("s"), f"{word}s"))

    def _language(
        self, folded: Sequence[str], written: list[Token], wording: Wording, doubted: bool = True
    ) -> LanguageEvidence:
        script = other_script_share([word for word in folded if word not in wording.vocabulary])
        if script > 0 and other_script_share(folded) >= 0.2 and script >= 0.5:
            return LanguageEvidence(foreign=True, other_script=script)
        if not doubted:
            return _CLEAN.language
        # Names and the prompt's subject matter are kept in any language, so they tell nothing.
        telling = [
            token.key
            for token in written[:_LANGUAGE_WORDS_READ]
            if not token.is_name
            and len(token.key) <= LONGEST_WORD
            and (token.key not in wording.vocabulary or self._is_function_word(token.key))
            and not self._is_mashed(token.key)
        ]
        # The opening word frames the sentence, also where it is the prompt's: "Order osso buco".
        own = [word for word in telling if word not in wording.vocabulary]
        own += [word for word in folded[:1] if word not in wording.names]
        return replace(self.languages.judge(telling, own), other_script=script)

    def _is_function_word(self, word: str) -> bool:
        return self.lexicon.zipf(word) >= _FUNCTION_WORD_ZIPF

    def _is_mashed(self, word: str) -> bool:
        if len(word) < 3 or self.lexicon.zipf(word) > 2 or not word.isascii():
            return False
        if len(word) > LONGEST_WORD:
            return not self.lexicon.knows(word)
        # A short string is odd by chance, and an odd one that others write too is a name.
        if (len(word) < 6 or self.lexicon.zipf(word)) and neighbour_share(word) < 0.6:
            return False
        return self.letters.mashing(word) >= MASHED and not self.languages.zipfs(word)

    def _slip(self, token: Token, wording: Wording) -> Slip | None:
        if not token.key.isascii() or _ELIDED.match(token.text):  # a loan word or a name
            return None
        slip = self.speller.slip(token, wording)
        is_sure = slip is not None and slip.evidence >= SURE
        if not is_sure and not token.is_name and self._is_mashed(token.key):
            return Slip(cause="mashed", start=token.start, end=token.end)
        return slip

    def _slips_with_digits(self, text: str, wording: Wording) -> Iterator[Slip]:
        """Most words with digits are codes, but "for2" lost a space and "7sdfsdfg" is mashed."""
        for match in _WITH_DIGITS.finditer(text):
            start, end = match.span(1)
            if (word := match[1].lower()) in wording.vocabulary:
                continue
            parts = _LETTERS_OR_DIGITS.findall(word)
            if word[0].isalpha() and all(
                part in wording.vocabulary if part.isdigit() else self._is_everyday(part)
                for part in parts
            ):
                spaced = " ".join(_LETTERS_OR_DIGITS.findall(match[1]))
                yield Slip(cause="unknown", start=start, end=end, suggestions=(spaced,), evidence=2)
            elif (
                len(parts) == 3
                and (meant := parts[0] + parts[2]) in wording.vocabulary
                and meant.isalpha()
            ):
                mended = self.speller.written_like(match[1], meant, wording)
                yield Slip(cause="unknown", start=start, end=end, suggestions=(mended,), evidence=2)
            elif any(len(part) > 6 and part.isalpha() and self._is_mashed(part) for part in parts):
                yield Slip(cause="mashed", start=start, end=end)

    def _is_everyday(self, word: str) -> bool:
        return len(word) > 1 and self.lexicon.zipf(word) >= (5.3 if len(word) > 2 else 6.3)

    def _echoes_prompt(self, folded: Sequence[str], wording: Wording) -> bool:
        return any(swapped_words(folded, wording, self.lexicon)) or any(
            left + right in wording.vocabulary for left, right in pairwise(folded)
        )

    def _prompt_slips(self, text: str, written: list[Token], wording: Wording) -> Iterator[Slip]:
        folded = [token.key for token in written]
        for index, meant, neighbours in swapped_words(folded, wording, self.lexicon):
            token = written[index]
            # Two function words a letter apart, such as "the" and "she", are a choice of words.
            chosen = self._is_function_word(token.key) and self._is_function_word(meant)
            hyphenated = "-" in text[max(0, token.start - 1) : token.end + 1]
            if self.lexicon.knows(token.key) and not (chosen or hyphenated):
                rarer = self.lexicon.zipf(token.key) < self.lexicon.zipf(meant)
                yield Slip(
                    cause="real_word",
                    start=token.start,
                    end=token.end,
                    suggestions=(self.speller.written_like(token.text, meant, wording),),
                    # Never sure: the worker may have meant the other word.
                    evidence=min(0.0, neighbours + rarer - 2.0),
                )
        for left, right in pairwise(written):
            meant = left.key + right.key
            if (
                meant in wording.vocabulary
                and len(right.key) > 1  # a label may be written either way: "plan B"
                and text[left.end : right.start] == " "
                and wording.vocabulary.isdisjoint((left.key, right.key))
            ):
                yield Slip(
                    cause="split",
                    start=left.start,
                    end=right.end,
                    suggestions=(self.speller.written_like(left.text, meant, wording),),
                    evidence=0.0,
                )


def _opens_with_full_name(written: list[Token], wording: Wording) -> bool:
    """The first word's capital tells nothing, unless a surname follows it."""
    if len(written) < 2 or not written[0].text.istitle():
        return False
    return (
        written[1].is_name and len(written[1].key) > 2 and written[1].key not in wording.vocabulary
    )


@cache
def shared_proofreader() -> Proofreader:
    """One for the process: it takes a second to build and never changes."""
    return Proofreader()
