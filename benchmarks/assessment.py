"""`paragate check`, start-up included, against one nli-deberta-v3-small `predict` for each pair.

    python benchmarks/assessment.py FILE [--rows N] [--baseline-rows N]

FILE is any file that `check` reads. Its first distinct pairs are used, and both use all cores.
"""

import argparse
import csv
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sentence_transformers import CrossEncoder

from paragate.corpus.options import ReadOptions
from paragate.corpus.reading import read_corpus

BASELINE = "cross-encoder/nli-deberta-v3-small"

Row = tuple[str, str, str]  # source, paraphrase, worker


def distinct_rows(file: Path, count: int) -> list[Row]:
    workers = {
        (entry.written.prompt.text, text): entry.written.worker or ""
        for entry in read_corpus(file, ReadOptions()).entries
        for text in entry.written.texts
    }
    return [(*pair, worker) for pair, worker in workers.items()][:count]


def check_rate(rows: list[Row]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "rows.csv"), Path(folder, "out.jsonl")
        with source.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("source", "paraphrase", "worker"), *rows])
        command = [sys.executable, "-m", "paragate", "check", str(source), "--output", str(output)]
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return len(rows) / (time.perf_counter() - start)


def baseline_rate(rows: list[Row]) -> float:
    model = CrossEncoder(BASELINE, device="cpu")
    model.predict([rows[0][:2]])  # its loading and first call are not counted
    start = time.perf_counter()
    for source, text, _ in rows:
        model.predict([(source, text)], show_progress_bar=False)
    return len(rows) / (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--rows", type=int, default=2000)
    parser.add_argument("--baseline-rows", type=int, default=200)
    options = parser.parse_args()
    rows = distinct_rows(options.file, options.rows)
    ours = check_rate(rows)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    theirs = baseline_rate(rows[:: max(1, len(rows) // options.baseline_rows)])
    print(f"check on {len(rows):,} rows: {ours:.1f} a second, {megabytes:,.0f} MB at the peak")
    print(f"{BASELINE}: {theirs:.1f} a second")
    print(f"ratio: {ours / theirs:.1f}")


if __name__ == "__main__":
    main()
