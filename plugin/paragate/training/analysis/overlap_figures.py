"""How hard public corpora are for word overlap, and how well hard negatives are mined."""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from paragate.checks.overlap import TRIVIAL, overlap_of
from paragate.corpus.analysis.negatives import differ_in_meaning
from paragate.corpus.analysis.neighbours import closest_outside_group
from paragate.corpus.analysis.profile import difficulty_of
from paragate.training.analysis import samples
from paragate.training.analysis.figures import Row
from paragate.training.analysis.fit import ReadAll
from paragate.training.analysis.samples import Rated
from paragate.training.outside.tables import CLINC, PAWS, read_rows
from paragate_workers.text import normalise, words

DIFFICULTY_HEADINGS = ("Corpus", "Pairs", "Trivial", "Overlap alone", "Always guessing")
MINING_HEADINGS = ("Figure", "Of", "Share")
_LABELLED = {
    "MRPC": ("meaning/mrpc.tsv", "source", "target"),
    "PAWS": (PAWS, "source", "target"),
    "TMUP": ("tmup/tmup.tsv", "sentence_A_ja", "sentence_B_ja"),  # its words are parted by spaces
}
_SENTENCES = 5_000  # every pair of them is compared, to know what there is to find


def difficulties(folder: Path) -> Iterator[Row]:
    corpora = {
        name: [
            Rated(source=row[source], text=row[text], value=float(row["label"]))
            for row in read_rows(folder / path, source, text, "label")
        ]
        for name, (path, source, text) in _LABELLED.items()
    }
    splits: tuple[samples.Split, ...] = ("train", "dev", "test")
    corpora["ParaQuality"] = [one for split in splits for one in samples.paraquality(folder, split)]
    for name, rated in corpora.items():
        overlaps = [overlap_of(*one.pair) for one in rated]
        truths = [one.value == 1 for one in rated]
        trivial = fmean(np.array(overlaps)[truths] >= TRIVIAL)
        if difficulty := difficulty_of(overlaps, truths):
            yield name, len(rated), trivial, difficulty.accuracy, difficulty.majority


def mining(folder: Path, read: ReadAll) -> Iterator[Row]:
    yield _found_by_hashing(folder)
    rated = samples.paws(folder, "test")
    kept = np.array([differ_in_meaning(pair) for pair in read("PAWS", [one.pair for one in rated])])
    differ = np.array([one.value == 0 for one in rated])
    yield "PAWS pairs that are no paraphrases", len(rated), fmean(differ)
    yield "The same, among those that the check keeps", int(kept.sum()), fmean(differ[kept])
    yield "Non-paraphrases that it keeps", int(differ.sum()), fmean(kept[differ])


def _found_by_hashing(folder: Path) -> Row:
    rows = read_rows(folder / CLINC, "text", "intent")
    intents = {normalise(row["text"]): row["intent"] for row in rows if words(row["text"])}
    sentences = list(intents)[:: max(1, len(intents) // _SENTENCES)][:_SENTENCES]
    groups = np.unique([intents[one] for one in sentences], return_inverse=True)[1]
    found = {at for pair in closest_outside_group(sentences, groups, TRIVIAL) for at in pair}
    has_word = CountVectorizer(analyzer=words, binary=True).fit_transform(sentences)
    shared = (has_word @ has_word.T).tocoo()
    sizes = np.diff(has_word.indptr)
    overlaps = shared.data / (sizes[shared.row] + sizes[shared.col] - shared.data)
    exact = set(shared.row[(overlaps >= TRIVIAL) & (groups[shared.row] != groups[shared.col])])
    return "CLINC150 sentences whose close partner is found", len(exact), len(found) / len(exact)
