"""Results files into an Office's project, and its paraphrases out."""

import csv
import io

from sqlalchemy import select

from paragate.corpus.options import ReadOptions
from paragate.corpus.results import read_results
from paragate.platforms.results_file import ResultsFile
from paragate.services.export.exporting import ExportQuery, export_pages
from paragate.services.intake.importing import import_results
from paragate.store.columns import Base

TURKLE = (
    "AssignmentId",
    "WorkerId",
    "AssignmentStatus",
    "Input.sentence",
    "Answer.p1",
    "Answer.p2",
    "Answer.paragate_receipt",
)


def as_csv(*rows):
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    return file.getvalue().encode()


def turkle_row(submission, worker, prompt, texts, receipt="", status="Submitted"):
    return [submission, worker, status, prompt, *texts, receipt]


async def import_rows(office, header, *rows, **more):
    read = read_results(as_csv(header, *rows), "results.csv", ReadOptions(), **more)
    return await import_results(office.backend, office.project.id, ResultsFile(read), "test")


async def exported(office, **query):
    pages = export_pages(office.backend, office.project.id, ExportQuery(**query))
    return [row async for page in pages for row in page]


async def everything(office):
    """Every row of every table."""
    async with office.backend.read() as tx:
        return {
            name: (await tx.db.execute(select(table).order_by(*table.primary_key))).all()
            for name, table in Base.metadata.tables.items()
        }
