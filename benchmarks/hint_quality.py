"""How often each quick hint is right, on public corpora.

    python benchmarks/hint_quality.py DATA

DATA holds paraquality/para-quality.json, language/xsid.tsv and language/misspellings.tsv.
"""

import argparse
import csv
import zlib
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

from rapidfuzz.distance import OSA

from paragate.checks.quick.hints import QuickHints
from paragate.checks.quick.proofreader import shared_proofreader
from paragate.corpus.paraquality import read_paraquality
from paragate_workers.work import Prompt

NEUTRAL = Prompt(text="Say something")


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def paraquality(quick: QuickHints, path: Path) -> None:
    corpus = read_paraquality(path)
    totals: Counter[bool] = Counter()
    counts: dict[str, Counter[bool]] = defaultdict(Counter)
    for entry, labels in zip(corpus.entries, corpus.labels, strict=True):
        answer = quick.hints(entry.written.prompt, entry.written.texts)
        for hints, its_labels in zip(answer, labels, strict=True):
            incorrect = "incorrect" in its_labels
            totals[incorrect] += 1
            names = {f"{hint.severity} {kind}" for hint in hints for kind in (hint.kind, "(any)")}
            for name in names:
                counts[name][incorrect] += 1
    print(f"{'ParaQuality':22} {'correct':>8} {'incorrect':>10}")
    for name, count in sorted(counts.items()):
        print(f"{name:22} {count[False] / totals[False]:8.1%} {count[True] / totals[True]:10.1%}")


def languages(quick: QuickHints, path: Path) -> None:
    warned = defaultdict(list)
    for row in rows_of(path):
        if row["split"] == "test":  # the thresholds were set on the other split
            prompt = NEUTRAL if row["lang"] == "en" else Prompt(text=row["english"])
            [hints] = quick.hints(prompt, [row["text"]])
            warned[row["lang"]].append(any(hint.kind == "language" for hint in hints))
    others = [one for language, rows in warned.items() if language != "en" for one in rows]
    print(f"\nxSID, test split: language hint on {mean(others):.1%} of {len(others)} other rows")
    print(", ".join(f"{language} {mean(rows):.1%}" for language, rows in warned.items()))


def misspellings(quick: QuickHints, path: Path) -> None:
    lexicon = shared_proofreader().lexicon
    outcomes = defaultdict(list)
    for row in rows_of(path):
        wrong, right = row["wrong"], row["correct"]
        held_out = zlib.crc32(right.encode()) % 2  # the ranking was fitted on the other half
        if held_out and (wrong + right).isalpha() and (wrong + right).islower():
            [hints] = quick.hints(NEUTRAL, [f"the {wrong}"])
            offered = next((hint.suggestions for hint in hints if hint.suggestions), ())
            group = "a real word" if lexicon.knows(wrong) else f"{OSA.distance(wrong, right)} edits"
            outcomes[group].append((bool(offered), offered[:1] == (right,), right in offered))
    print("\nMisspellings: words, hinted, right first, right among the suggestions")
    for group in ("1 edits", "2 edits", "3 edits", "a real word"):
        shares = " ".join(f"{mean(column):6.1%}" for column in zip(*outcomes[group], strict=True))
        print(f"{group:12} {len(outcomes[group]):6} {shares}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    loaded = QuickHints.load()
    paraquality(loaded, data / "paraquality/para-quality.json")
    languages(loaded, data / "language/xsid.tsv")
    misspellings(loaded, data / "language/misspellings.tsv")
