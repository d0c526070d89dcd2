"""Measures a trained model on bare pairs from domains that it has not learnt from."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from rich.table import Table
from sklearn.metrics import roc_auc_score

from paragate.checks.assessor import Assessor
from paragate.checks.deep.reading import Pair, Reading
from paragate.checks.quick.hints import QuickHints
from paragate.checks.results import SetAssessment
from paragate.training.outside.tables import mean_rating, parabank_halves, read_rows
from paragate_workers.text import normalise
from paragate_workers.work import Prompt, WrittenSet

_FALCON = "meaning/falcon.tsv"
_XSID = "language/xsid.tsv"
_LOW_RATING = 60
_XSID_STEP = 4  # of the rows that are not English, every fourth is read

Rated = dict[str, list[tuple[Pair, bool]]]  # by corpus: each pair, and whether it is bad


@dataclass(frozen=True, kw_only=True)
class TransferData:
    rated: Rated
    by_language: dict[str, list[Pair]]

    @classmethod
    def read(cls, folder: Path) -> "TransferData":
        return cls(rated=rated_pairs(folder), by_language=_xsid(folder))

    @property
    def pairs(self) -> list[Pair]:
        rated = [pair for rows in self.rated.values() for pair, _ in rows]
        return list(dict.fromkeys(sum(self.by_language.values(), rated)))


def rated_pairs(folder: Path) -> Rated:
    falcon = read_rows(folder / _FALCON, "source", "target", "is_invalid")
    return {
        "Falcon": [((row["source"], row["target"]), row["is_invalid"] == "1") for row in falcon],
        "ParaBank": [
            ((row["source"], row["target"]), rating < _LOW_RATING)
            for row in parabank_halves(folder)[1]
            if (rating := mean_rating(row["meaning_0_100"])) is not None
        ],
    }


def _xsid(folder: Path) -> dict[str, list[Pair]]:
    rows = read_rows(folder / _XSID, "text", "lang", "english", "intent")
    by_intent = defaultdict(list)
    for row in rows:
        if row["lang"] == "en":
            by_intent[row["intent"]].append(row["text"])
    # An English row is its own source, so another command of its intent serves as the prompt.
    english = [pair for texts in by_intent.values() for pair in pairwise([texts[-1], *texts])]
    others = [(row["english"], row["text"]) for row in rows if row["lang"] != "en"]
    return {"English": english, "Other languages": others[::_XSID_STEP]}


def ranking_table(
    data: TransferData, assessor: Assessor, readings: Mapping[Pair, Reading]
) -> Table:
    table = Table(
        *("Corpus", "Pairs", "Bad", "AUC", "AUC of cosine"),
        *("Good pairs called incorrect", "Good pairs called cheating"),
        title="Ranking bad paraphrases above good ones",
    )
    for name, rows in data.rated.items():
        # Both corpora accept a copy of the source, which a paraphrasing job does not.
        reworded = [row for row in rows if normalise(row[0][0]) != normalise(row[0][1])]
        for title, chosen in ((name, rows), (f"{name}, no copies", reworded)):
            pairs, bad = [pair for pair, _ in chosen], np.array([is_bad for _, is_bad in chosen])
            texts = [result.texts[0] for result in _assess(assessor, pairs)]
            good = [text for text, is_bad in zip(texts, bad, strict=True) if not is_bad]
            table.add_row(
                *(title, str(len(pairs)), str(bad.sum())),
                f"{roc_auc_score(bad, [text.scores['incorrect'] for text in texts]):.3f}",
                f"{roc_auc_score(bad, [-readings[pair].similarity for pair in pairs]):.3f}",
                _share([text.incorrect for text in good]),
                _share(["cheating" in text.labels for text in good]),
            )
    return table


def language_table(data: TransferData, assessor: Assessor, quick: QuickHints) -> Table:
    table = Table(
        *("xSID rows", "Pairs", "Labelled translation", "Language warning", "Any warning"),
        title="Other languages",
    )
    for name, pairs in data.by_language.items():
        results = _assess(assessor, pairs)
        warnings = [
            {hint.kind for hint in hints if hint.severity == "warn"}
            for source, text in pairs
            for hints in [
                quick.hints(Prompt(text=source), [text])[0]
                + assessor.deep_hints(Prompt(text=source), [text])[0]
            ]
        ]
        table.add_row(
            *(name, str(len(pairs))),
            _share(["translation" in result.texts[0].labels for result in results]),
            _share(["language" in kinds for kinds in warnings]),
            # The English rows are no paraphrases of their prompts, so other warnings are due.
            "" if name == "English" else _share([bool(kinds) for kinds in warnings]),
        )
    return table


def _assess(assessor: Assessor, pairs: Sequence[Pair]) -> list[SetAssessment]:
    sets = [WrittenSet(prompt=Prompt(text=source), texts=(text,)) for source, text in pairs]
    return list(assessor.assess(sets))


def _share(flags: Sequence[bool]) -> str:
    return f"{sum(flags) / max(1, len(flags)):.1%}"
