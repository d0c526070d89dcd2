"""Real words that may be slips. These are too unsure for a hint; assessment weighs them."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import OSA

from paragate.checks.quick.proofreader import Proofreader
from paragate.checks.quick.real_words import is_slip_for
from paragate.checks.quick.spelling import Slip
from paragate.checks.quick.tokens import Token
from paragate.checks.quick.wording import Wording


class Guesses:
    def __init__(
        self, reader: Proofreader, text: str, written: Sequence[Token], wording: Wording
    ) -> None:
        self._speller = reader.speller
        self._lexicon = reader.lexicon
        self._text = text
        self._written = written
        self._wording = wording
        self._real_words = [
            token
            for token in written
            if token.key not in wording.vocabulary and not token.is_name
            if self._lexicon.knows(token.key) and not self._lexicon.is_name(token.key)
            if not reader.is_borrowed(token, written)
        ]

    def near(self, candidates: Collection[str]) -> Iterator[Slip]:
        """Words a keystroke from one of `candidates` that the text lacks."""
        absent = sorted(set(candidates).difference(token.key for token in self._written))
        for token in self._real_words:
            if (zipf := self._lexicon.zipf(token.key)) >= 6:
                continue
            for meant, _, _ in process.extract(
                token.key, absent, scorer=OSA.distance, score_cutoff=1
            ):
                if is_slip_for(token.key, meant) and self._lexicon.knows(meant):
                    yield self._slip(token, token, meant, self._lexicon.zipf(meant) - zipf)

    def near_commoner_words(self) -> Iterator[Slip]:
        """Rare words that are a far commoner one with a letter lost or moved: "wold", "lest"."""
        for token in self._real_words:
            zipf = self._lexicon.zipf(token.key)
            if zipf < (4.7 if len(token.key) < 4 else 3.7) and token.key.isascii():
                for meant, chance in self._speller.corrections(token.key).items():
                    # A letter that the other word lacks was more likely meant: "telly", "tho".
                    is_within = Counter(token.key) <= Counter(meant)
                    if chance - zipf > -1.3 and is_within and is_slip_for(token.key, meant):
                        yield self._slip(token, token, meant, chance - zipf)

    def split_compounds(self) -> Iterator[Slip]:
        """Pairs that are commoner as one word than chance would put them side by side."""
        zipf = self._lexicon.zipf
        for left, right in pairwise(self._written):
            joined = left.key + right.key
            if (
                self._lexicon.in_dictionary(joined)
                and min(len(left.key), len(right.key)) > 1
                and self._text[left.end : right.start] == " "
                and not self._wording.vocabulary.issuperset((left.key, right.key))
                and (gain := zipf(joined) - (zipf(left.key) + zipf(right.key) - 9)) > 0.5
            ):
                yield self._slip(left, right, joined, gain - 2)

    def _slip(self, first: Token, last: Token, meant: str, evidence: float) -> Slip:
        return Slip(
            cause="real_word" if first is last else "split",
            start=first.start,
            end=last.end,
            suggestions=(self._speller.written_like(first.text, meant, self._wording),),
            evidence=evidence,
        )
