"""Import made-up results beside a live writer, import them again, and export them.

Run: python benchmarks/transfer.py [--paraphrases N] [--database URL]
"""

import asyncio
import csv
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import click

from paragate.corpus.export_formats import FORMATS
from paragate.services.core.audit import audit
from paragate.services.core.backend import Backend, open_backend
from paragate.services.export.exporting import ExportQuery, export_pages
from paragate.services.projects.options import ProjectOptions
from paragate.services.projects.projects import create_project
from paragate.settings import Settings


def write_results(path: Path, paraphrases: int) -> None:
    """Submissions of five sets of three, and ten submissions for each worker."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["submission", "worker", "source", "slots", "paraphrase"])
        for text in range(paraphrases):
            room = text // 3 % max(5, paraphrases // 60)
            prompt, paraphrase = f"Book room {room} for me", f"I need room {room}, take {text}"
            writer.writerow([f"s{text // 15}", f"w{text // 150}", prompt, room, paraphrase])


async def timed_import(backend: Backend, project_id: str, file: Path) -> tuple[float, float]:
    """The seconds that the command takes, and the longest that a write waits meanwhile."""
    started, longest = time.perf_counter(), 0.0
    command = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "paragate", "import", file, "--project", project_id),
        *("--database", backend.settings.database),
        stdout=asyncio.subprocess.DEVNULL,
    )
    while command.returncode is None:
        asked = time.perf_counter()
        async with backend.write() as tx:
            audit(tx, "benchmark", "write")
        longest = max(longest, time.perf_counter() - asked)
        await asyncio.sleep(0.05)
    if command.returncode:
        raise click.ClickException("The import failed.")
    return time.perf_counter() - started, longest


async def export(backend: Backend, project_id: str) -> int:
    pages = export_pages(backend, project_id, ExportQuery(include="all"))
    return sum([text.count("\n") async for text in FORMATS["jsonl"].write(pages, True)])


async def measure(folder: Path, paraphrases: int, database: str | None) -> None:
    write_results(folder / "results.csv", paraphrases)
    async with open_backend(Settings(database=database or f"sqlite:///{folder}/p.db")) as backend:
        project, _ = await create_project(backend, ProjectOptions(name="Rooms"), [], "benchmark")
        for title in ("Import", "Import again"):
            seconds, longest = await timed_import(backend, project.id, folder / "results.csv")
            click.echo(f"{title}: {seconds:.1f} s; a live write waited at most {longest:.2f} s")
        started = time.perf_counter()
        rows = await export(backend, project.id)
        click.echo(f"Export: {rows:,} rows in {time.perf_counter() - started:.1f} s")
        tracemalloc.start()
        await export(backend, project.id)
        click.echo(f"Export's peak memory: {tracemalloc.get_traced_memory()[1] / 2**20:.1f} MB")


@click.command()
@click.option("--paraphrases", default=100_000, show_default=True)
@click.option("--database", metavar="URL", help="An empty one.  [default: a temporary SQLite file]")
def main(paraphrases: int, database: str | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder), paraphrases, database))


if __name__ == "__main__":
    main()
