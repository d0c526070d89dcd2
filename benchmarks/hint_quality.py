"""How often each quick hint is right, on public corpora.

    python benchmarks/hint_quality.py DATA

DATA holds paraquality/para-quality.json, crowd/paranlu.tsv, language/{xsid,misspellings}.tsv and
utterances/{overnight,clinc150,banking77}.tsv.
"""

import argparse
import csv
import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from rapidfuzz.distance import OSA

from paragate.checks.quick.hints import QuickHints
from paragate.checks.quick.proofreader import shared_proofreader
from paragate.corpus.paraquality import read_paraquality
from paragate_workers.work import Prompt

NEUTRAL = Prompt(text="Say something")
ADVICE = ("meaning", "misspelling", "gibberish", "language")
PAIRS = 2000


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


def advice(quick: QuickHints, name: str, pairs: Sequence[tuple[Prompt, str]]) -> None:
    outcomes = []
    for prompt, text in pairs:
        [hints] = quick.hints(prompt, [text])
        given = {hint.kind for hint in hints}.intersection(ADVICE)
        warned = any(hint.severity == "warn" for hint in hints)
        outcomes.append((warned, bool(given), "meaning" in given, "misspelling" in given))
    shares = " ".join(f"{mean(column):6.1%}" for column in zip(*outcomes, strict=True))
    print(f"{name:26} {len(pairs):6} {shares}")


def crowds(quick: QuickHints, data: Path) -> None:
    print("\nOther crowds: texts, warned, given any advice, on meaning, on spelling")
    valid = [row for row in rows_of(data / "crowd/paranlu.tsv") if row["valid"] == "1"]
    advice(quick, "ParaNLU, valid", [(Prompt(text=r["source"]), r["paraphrase"]) for r in valid])
    rows = random.Random(0).sample(rows_of(data / "utterances/overnight.tsv"), PAIRS)
    advice(quick, "Overnight", [(Prompt(text=row["source"]), row["target"]) for row in rows])


def intents(quick: QuickHints, path: Path) -> None:
    by_intent = defaultdict(list)
    for row in rows_of(path):
        if row["intent"] != "oos":
            by_intent[row["intent"]].append(row["text"])
    # The threshold was set on the other half of the intents.
    groups = [by_intent[intent] for intent in sorted(by_intent)[1::2]]
    chance = random.Random(0)
    same = [chance.sample(chance.choice(groups), 2) for _ in range(PAIRS)]
    other = [list(map(chance.choice, chance.sample(groups, 2))) for _ in range(PAIRS)]
    for name, pairs in (("same intent", same), ("another intent", other)):
        asked = [(Prompt(text=seed, accept="intent"), text) for seed, text in pairs]
        advice(quick, f"{path.stem}, {name}", asked)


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
    crowds(loaded, data)
    intents(loaded, data / "utterances/clinc150.tsv")
    intents(loaded, data / "utterances/banking77.tsv")
    languages(loaded, data / "language/xsid.tsv")
    misspellings(loaded, data / "language/misspellings.tsv")
