"""Whether a word that the dictionary lacks is a slip, and for what."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from rapidfuzz import process
from rapidfuzz.distance import OSA

from paragate.checks.quick.language import Languages
from paragate.checks.quick.lexicon import RUN_TOGETHER, Lexicon
from paragate.checks.quick.suggestions import LONGEST_WORD, Suggester
from paragate.checks.quick.tokens import Token
from paragate.checks.quick.wording import Wording

# Evidence is in Zipf units: how much likelier the best correction is than the word as it stands.
SURE = 0.5
HOPELESS = -5.0
_PROMPT_WORD_ZIPF = 7.0  # in a paraphrase, each of the prompt's words is about as likely as "and"
_IN_USE_ZIPF = 1.5
# A slip is far rarer than the word that was meant. Two spellings within this are both accepted.
_VARIANT_GAP = 0.9
_SUGGESTIONS = 3
_SUGGESTION_SPREAD = 2.0


@dataclass(frozen=True, kw_only=True)
class Slip:
    cause: Literal["unknown", "real_word", "split", "mashed"]
    start: int
    end: int
    suggestions: tuple[str, ...] = ()
    evidence: float = HOPELESS


class Speller:
    def __init__(self, lexicon: Lexicon, languages: Languages) -> None:
        self._lexicon = lexicon
        self._languages = languages
        self._suggester = Suggester(lexicon)
        self.corrections = lru_cache(maxsize=8192)(self._search)

    def slip(self, token: Token, wording: Wording) -> Slip | None:
        """None for a word in its own right: a name, slang or a spelling from another region."""
        word = token.key
        if len(word) > LONGEST_WORD:
            return Slip(cause="unknown", start=token.start, end=token.end)
        # A name is corrected only to one of the prompt's words: no dictionary holds every name.
        chances = self._splits(word, wording)
        if token.is_name:
            chances = {
                pair: chance for pair, chance in chances.items() if pair.split()[1] in wording.names
            }
        else:
            chances |= self.corrections(word)
        edits = 1 if len(word) < 7 else 2
        for meant, distance, _ in process.extract(
            word, wording.words, scorer=OSA.distance, score_cutoff=edits
        ):
            if len(meant) > 2 and meant.isalpha():
                near_prompt = _PROMPT_WORD_ZIPF - 0.5 - 2 * distance
                chances[meant] = max(near_prompt, chances.get(meant, HOPELESS) + 1)
        ranked = sorted(chances, key=lambda meant: -chances[meant])[:_SUGGESTIONS]
        best = chances[ranked[0]] if ranked else HOPELESS
        evidence = max(HOPELESS, best - self._chance_as_it_stands(word)) if ranked else HOPELESS
        # Nearly every string of three letters is in use, as initials.
        in_use = len(word) > 3 and self._lexicon.zipf(word) >= _IN_USE_ZIPF
        if in_use and (evidence < 0 or self._is_variant(word, ranked[0], wording)):
            return None
        return Slip(
            cause="unknown",
            start=token.start,
            end=token.end,
            suggestions=tuple(
                self.written_like(token.text, meant, wording)
                for meant in ranked
                if chances[meant] >= best - _SUGGESTION_SPREAD
            ),
            evidence=evidence,
        )

    def _is_variant(self, word: str, meant: str, wording: Wording) -> bool:
        zipf = self._lexicon.zipf
        is_plain_word = self._lexicon.in_dictionary(meant) and meant not in wording.names
        return is_plain_word and zipf(meant) - zipf(word) < _VARIANT_GAP

    def written_like(self, typed: str, meant: str, wording: Wording) -> str:
        parts = (wording.names.get(part) or self._lexicon.spelling(part) for part in meant.split())
        spelling = " ".join(parts)
        if len(typed) > 1 and typed.isupper():
            return spelling.upper()
        return spelling[0].upper() + spelling[1:] if typed[0].isupper() else spelling

    def _search(self, word: str) -> dict[str, float]:
        if word in RUN_TOGETHER:
            return {RUN_TOGETHER[word]: _PROMPT_WORD_ZIPF}
        costs = self._suggester.costs(word)
        return {meant: self._lexicon.zipf(meant) - cost for meant, cost in costs.items()}

    def _splits(self, word: str, wording: Wording) -> dict[str, float]:
        """The pairs of words that a lost space would have run together."""
        chances = {}
        for cut in range(1, len(word)):
            left, right = word[:cut], word[cut:]
            if (first := self._as_part(left, wording)) and (last := self._as_part(right, wording)):
                chances[f"{left} {right}"] = first + last - 10.5 - 1.5 * (cut in (1, len(word) - 1))
        return chances

    def _as_part(self, part: str, wording: Wording) -> float:
        zipf = self._lexicon.zipf(part)
        if len(part) < 3:
            return zipf if zipf > 6 else 0.0
        if part in wording.vocabulary:
            return max(zipf, _PROMPT_WORD_ZIPF - 1)
        return zipf if zipf > 3.5 and self._lexicon.in_dictionary(part) else 0.0

    def _chance_as_it_stands(self, word: str) -> float:
        zipf = self._lexicon.zipf(word)
        # Names and brands occur in many languages.
        travels = len(self._languages.zipfs(word)) >= 3
        # A short word is near some other by chance, and is often an acronym; a long one is not.
        length = 0.3 * min(3, len(word) - 6) if zipf else 0.35 * max(0, min(4, len(word) - 5))
        return zipf + 1.5 * travels - length
