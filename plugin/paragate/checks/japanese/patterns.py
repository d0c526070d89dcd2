"""The patterns of `paragate_workers`, over Japanese words, less what honest Japanese does.

A writer may drop or add the polite endings, particles and pronouns, and may put phrases in almost
any order. Read as English is read, that would be word dropping, filler and shuffling.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, pairwise

import regex
from rapidfuzz.distance import Indel

from paragate.checks.context import Context
from paragate.checks.japanese.script import closed_up, mashed_spans, same_form
from paragate.checks.japanese.words import Word, analyse
from paragate_workers import patterns
from paragate_workers.patterns import (
    chatbot_reply,
    copied_text,
    filler,
    keyboard_mashing,
    markup,
    random_characters,
    reused_template,
    shuffled_words,
    word_dropping,
)
from paragate_workers.patterns.case import Case
from paragate_workers.wording import in_brief, quoted
from paragate_workers.work import Finding, Prompt, WrittenSet

# These stand only if the content words alone show them too.
_OF_CONTENT = frozenset(one.KIND for one in (word_dropping, filler, reused_template, copied_text))
# These read the punctuation, which splitting into words removes.
_AS_WRITTEN = {one.KIND: one.PATTERN for one in (chatbot_reply, markup)}
_STRAY = regex.compile(r"[\p{Hiragana}\p{Katakana}a-z]{1,3}")
# One letter, alone or held down, that is no particle, ending, laugh or dialect's ending.
_NO_ENDING = regex.compile(
    r"([あえおこせそつぬひふほむめゆをぎぐげごじぢづびぶぼぱぴぷぽa-vx-z])\1*"
)
_ENDS_A_CLAUSE = frozenset({"動詞", "助動詞", "助詞"})
_VOWELS = {
    "あ": "かがさただなやらわ",
    "え": "けげせぜてでねめれ",
    "お": "こぞとのもよろ",
}  # as in なあ


class SplitSet:
    """A set in words. It is split when first needed, and once for all the sets that follow it."""

    def __init__(self, written: WrittenSet, summary: tuple[float, ...] = ()) -> None:
        self.written = written
        self.summary = summary  # what its assessment left for the worker's later sets

    @cached_property
    def prompt(self) -> list[Word]:
        return analyse(self.written.prompt.text)

    @cached_property
    def texts(self) -> list[list[Word]]:
        texts: list[list[Word]] = []
        for text in self.written.texts:
            # Sudachi splits by context, so it would split a jumbled or cut sentence another way.
            reused = (_in_words_of(base, text) for base in (self.prompt, *texts[:1]))
            texts.append(next(filter(None, reused), []) or analyse(text))
        return texts

    @cached_property
    def spaced(self) -> Case:
        texts = zip(self.texts, self.written.texts, strict=True)
        return self._as(_spaced(self.prompt), [_spaced(words) or text for words, text in texts])

    @cached_property
    def content(self) -> Case:
        prompt, *texts = (
            _spaced([word for word in words if word.is_content])
            for words in (self.prompt, *self.texts)
        )
        return self._as(prompt, texts)

    def _as(self, prompt: str, texts: Sequence[str]) -> Case:
        written = replace(self.written, prompt=Prompt(text=prompt), texts=tuple(texts))
        return Case(written=written, is_english=False)


def patterns_of(
    split: SplitSet, context: Context[SplitSet], similarities: Sequence[float] | None
) -> list[Finding]:
    def found_in(view: str) -> list[Finding]:
        history, peers = (
            [getattr(earlier, view) for earlier in sets]
            for sets in (context.history, context.peers)
        )
        case = replace(
            getattr(split, view), history=history, peers=peers, similarities=similarities
        )
        return [one for one in patterns.patterns_of(case) if one.kind not in _AS_WRITTEN]

    findings = found_in("spaced")
    kinds = {finding.kind for finding in findings}
    excused = kinds & _OF_CONTENT
    if excused:
        in_content = {(one.kind, one.text_index) for one in found_in("content")}
        findings = [
            one
            for one in findings
            if one.kind not in excused or (one.kind, one.text_index) in in_content
        ]
    if shuffled_words.KIND in kinds and not _tears_phrases(split):
        findings = [one for one in findings if one.kind != shuffled_words.KIND]
    if mashed := list(_mashed(split)):
        findings = [*mashed, *(one for one in findings if one.kind != keyboard_mashing.KIND)]
    if random_characters.KIND not in kinds:
        findings += _with_stray_letters(split)
    for pattern in _AS_WRITTEN.values():
        findings += pattern.find(Case(written=split.written))
    return [replace(one, message=closed_up(one.message)) for one in findings]


def _spaced(words: Sequence[Word]) -> str:
    return " ".join(word.key for word in words)


def _in_words_of(base: Sequence[Word], text: str) -> list[Word] | None:
    """The text as some of the words of `base`, in any order, if that is all that it holds."""
    rest = same_form(text)
    left = Counter(word.key for word in base)
    by_key = {word.key: word for word in base}
    lengths = sorted({len(key) for key in left}, reverse=True)
    found = []
    while rest := rest.lstrip():
        if not (key := next((rest[:size] for size in lengths if left[rest[:size]]), None)):
            return None
        left[key] -= 1
        found.append(by_key[key])
        rest = rest[len(key) :]
    return found


def _tears_phrases(split: SplitSet) -> bool:
    """Whether most texts part particles or endings from their words, which no free order does."""
    written = [words for words in split.texts if words]
    return any(
        2 * sum(_torn(base, words) >= 2 for words in written) > len(written)
        for base in (split.prompt, written[0])
    )


def _torn(base: Sequence[Word], text: Sequence[Word]) -> int:
    if Counter(word.key for word in base) != Counter(word.key for word in text):
        return 0
    kept = set(pairwise(word.key for word in text))
    return sum(one.is_attached and (host.key, one.key) not in kept for host, one in pairwise(base))


def _mashed(split: SplitSet) -> Iterator[Finding]:
    messages = {}
    for index, text in enumerate(split.written.texts):
        runs = [text[start:end] for start, end in mashed_spans(text, split.written.prompt.text)]
        if 2 * sum(map(len, runs)) > len(same_form(text)) > 0:
            messages[index] = f"Paraphrase {index + 1} has {quoted(runs)} in place of words."
    return Case(written=split.written).report(keyboard_mashing.KIND, messages)


def _with_stray_letters(split: SplitSet) -> Iterator[Finding]:
    changes = [
        f"Paraphrase {index + 1} is the prompt with {quoted(stray)} put {where}."
        for index, words in enumerate(split.texts)
        for where, find in (("inside a word", _stray_letters), ("after it", _stray_tail))
        if (stray := find(split.prompt, words))
    ]
    if split.spaced.is_most(len(changes)):
        yield Finding(kind=random_characters.KIND, message=in_brief(changes))


def _stray_tail(prompt: Sequence[Word], text: Sequence[Word]) -> str | None:
    before, after = ("".join(word.key for word in words) for words in (prompt, text))
    # After a noun, を is a terse request. After a verb it is nothing.
    if not (prompt and after.startswith(before) and prompt[-1].part in _ENDS_A_CLAUSE):
        return None
    tail = after[len(before) :]
    is_drawn_out = tail[:1] in _VOWELS and before[-1] in _VOWELS[tail[:1]]
    return tail if _NO_ENDING.fullmatch(tail) and not is_drawn_out else None


def _stray_letters(prompt: Sequence[Word], text: Sequence[Word]) -> str | None:
    """The few letters that are all that `text` adds, if each breaks a word of the prompt."""
    before, after = ("".join(word.key for word in words) for words in (prompt, text))
    if not 0 < len(after) - len(before) <= 3:
        return None
    # 申込 and 申し込み are one word, and keep their lemma or their reading.
    lemmas, reading = {word.lemma for word in text}, "".join(word.reading for word in text)
    broken = {
        place
        for word, end in zip(prompt, accumulate(len(word.key) for word in prompt), strict=True)
        if word.is_content and word.lemma not in lemmas and word.reading not in reading
        for place in range(end - len(word.key) + 1, end)
    }
    edits = Indel.editops(before, after)
    if not all(edit.tag == "insert" and edit.src_pos in broken for edit in edits):
        return None
    stray = "".join(after[edit.dest_pos] for edit in edits)
    return stray if _STRAY.fullmatch(stray) else None
