"""Each command at a usual size and at ten times that, start-up included. Linux only.

    python benchmarks/commands.py FILE [COMMAND ...]

FILE is any file that `check` reads, with 3,000 distinct pairs or more.
"""

import asyncio
import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

# Each takes the file and a size, writes its input to the current folder, and returns the arguments.
Prepare = Callable[[Path, int], str]


def _rows(file: Path, count: int) -> list[tuple[str, str, str]]:
    from assessment import distinct_rows

    return distinct_rows(file, count)


def _write(name: str, rows: Sequence[Sequence[str]]) -> None:
    with Path(name).open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows(rows)


def _fill(paraphrases: int) -> str:
    from dashboard_rows import fill

    from paragate.services.core.backend import open_backend
    from paragate.services.projects.options import ProjectOptions
    from paragate.services.projects.projects import create_project
    from paragate.settings import Settings

    async def run() -> str:
        async with open_backend(Settings()) as backend:
            if paraphrases:
                return await fill(backend, paraphrases)
            empty, _ = await create_project(backend, ProjectOptions(name="Empty"), [], "benchmark")
            return empty.id

    return asyncio.run(run())


def check(file: Path, pairs: int) -> str:
    _write("in.csv", [("source", "paraphrase", "worker"), *_rows(file, pairs)])
    return "check in.csv --output out.jsonl"


def analyze(file: Path, pairs: int) -> str:
    outputs = "--report report.html --balanced balanced.csv --hard-negatives negatives.jsonl"
    return f"{check(file, pairs).replace('check', 'analyze')} {outputs}"


def candidates(file: Path, prompts: int) -> str:
    _write("in.csv", [("source",), *((text,) for _, text, _ in _rows(file, 30 * prompts)[::30])])
    return "candidates in.csv --output out.jsonl"


def import_(_file: Path, paraphrases: int) -> str:
    from transfer import write_results

    write_results(Path("in.csv"), paraphrases)
    return f"import in.csv --project {_fill(0)}"


def export(_file: Path, paraphrases: int) -> str:
    return f"export --project {_fill(paraphrases)} --output out.csv"


def train(_file: Path, labelled: int) -> str:
    _fill(25 * labelled)  # one submission in 25 has labels
    return "train"


COMMANDS: dict[str, tuple[Prepare, int, str]] = {
    "check": (check, 300, "pairs"),
    "analyze": (analyze, 300, "pairs"),
    "candidates": (candidates, 10, "prompts"),
    "import": (import_, 10_000, "paraphrases"),
    "export": (export, 10_000, "paraphrases"),
    "train": (train, 400, "labels"),
}


def measured(arguments: str) -> str:
    command = [sys.executable, "-m", "paragate", *arguments.split()]
    start = time.perf_counter()
    with Path("log").open("w") as log:
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=log, stderr=log).pid, 0)
    if status:
        raise SystemExit(Path("log").read_text())
    return f"{time.perf_counter() - start:7.1f} s {usage.ru_maxrss / 1024:6,.0f} MB"


def in_a_new_folder(prepare: Prepare | None, file: Path, size: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        arguments = "--help"
        if prepare:
            # Not in this process: a child starts with its parent's peak memory.
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                arguments = pool.submit(prepare, file, size).result()
        return measured(arguments)


def main() -> None:
    if len(sys.argv) < 2:
        raise SystemExit(__doc__)
    file, names = Path(sys.argv[1]).resolve(), sys.argv[2:] or COMMANDS
    os.environ["PARAGATE_DATABASE"] = "sqlite:///benchmark.db"
    print(f"{'--help':32}{in_a_new_folder(None, file, 0)}")
    for name in names:
        prepare, size, unit = COMMANDS[name]
        both = (in_a_new_folder(prepare, file, scale * size) for scale in (1, 10))
        print(f"{f'{name}, {size:,} {unit}':32}{'   ten times: '.join(both)}", flush=True)


if __name__ == "__main__":
    main()
