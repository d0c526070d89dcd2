"""Time and memory of an analysis as the corpus grows. Each size runs in a process of its own."""

import json
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from paragate.checks.assessor import Assessor
from paragate.checks.results import LABELS, SetAssessment, TextAssessment
from paragate.corpus.analysis import negatives
from paragate.corpus.analysis.analyst import Analyst, rate_by_words
from paragate.corpus.analysis.profile import profile_of
from paragate.corpus.analysis.report import report_of
from paragate.corpus.analysis.run import analyse
from paragate.corpus.reading import read_corpus
from paragate.corpus.records import write_records
from paragate.settings import Settings
from paragate.training.analysis.figures import Row
from paragate.training.outside.tables import CLINC, read_rows
from paragate_workers.filters import Filter
from paragate_workers.work import WrittenSet

HEADINGS = ("Pairs", "CPU seconds", "ms a pair", "Peak memory added, MB", "kB a pair")
_PAIRS_PER_PROMPT, _PAIRS_PER_SET, _SETS_PER_WORKER = 12, 3, 20


def scaling(folder: Path, sizes: Sequence[int], *, with_models: bool) -> Iterator[Row]:
    for size in sizes:
        pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
        with pool, TemporaryDirectory() as scratch:
            file = Path(scratch) / "corpus.jsonl"
            # Not written here: a child starts with its parent's peak, which would hide its own.
            pool.submit(_write_corpus, file, folder, size).result()
            seconds, kilobytes = pool.submit(_measure, file, with_models).result()
        yield size, seconds, 1000 * seconds / size, kilobytes // 1000, kilobytes / size


def _write_corpus(file: Path, folder: Path, size: int) -> None:
    with file.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(row) + "\n" for row in _corpus(folder, size))


def _corpus(folder: Path, size: int) -> Iterator[dict[str, str]]:
    """Utterances of one intent as paraphrases of each other. A number keeps each prompt new."""
    by_intent = defaultdict(list)
    for row in read_rows(folder / CLINC, "text", "intent"):
        by_intent[row["intent"]].append(row["text"])
    random, groups = Random(0), list(by_intent.values())
    for number in range(size):
        prompt = number // _PAIRS_PER_PROMPT
        group = groups[prompt % len(groups)]
        if number % _PAIRS_PER_SET == 0:
            worker = random.randrange(1 + size // (_PAIRS_PER_SET * _SETS_PER_WORKER))
        yield {
            "source": f"{group[prompt // len(groups) % len(group)]} {prompt}",
            "paraphrase": f"{random.choice(group)} {prompt}",
            "worker": f"w{worker}",
        }


def _measure(file: Path, with_models: bool) -> tuple[float, int]:
    assessor = Assessor.load(Settings().models_folder) if with_models else None
    rate = Analyst(assessor.read).rate if assessor else lambda ps: [rate_by_words(*p) for p in ps]
    start, memory = time.process_time(), _peak_kilobytes()
    entries = read_corpus(file).entries
    assess = assessor.assess if assessor else _all_correct
    analysis = analyse(entries, assess, rate, lambda _: None, Filter())
    write_records(file.with_name("records.jsonl"), analysis.rated_records())
    report_of(profile_of(analysis.pairs), file.name)
    analysis.balanced(None)
    negatives.candidates(analysis.pairs)
    return time.process_time() - start, _peak_kilobytes() - memory


def _all_correct(sets: Sequence[WrittenSet]) -> Iterator[SetAssessment]:
    """In place of the models, which leaves just the steps that see the whole corpus."""
    for written in sets:
        texts = tuple(
            TextAssessment(
                incorrect=False, labels=(), scores=dict.fromkeys(("incorrect", *LABELS), 0.0)
            )
            for _ in written.texts
        )
        yield SetAssessment(texts=texts, findings=(), cheating=0.01, summary=(), model_version="")


def _peak_kilobytes() -> int:
    import resource  # Windows lacks it, and can run every other measurement

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak // 1024 if sys.platform == "darwin" else peak
