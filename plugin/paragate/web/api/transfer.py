"""Files out of a project, and into it."""

import asyncio

from aiohttp import web
from pydantic import Field

from paragate.corpus.export_formats import FORMATS
from paragate.corpus.options import DateOrder, ReadOptions
from paragate.corpus.results import read_results
from paragate.errors import InvalidInputError
from paragate.logs import log_failure
from paragate.platforms.result_rows import ResultRow
from paragate.platforms.results_file import ResultsFile
from paragate.services.core.fields import Id, Note, RequesterInput
from paragate.services.export.exporting import ExportQuery, check_export, export_pages
from paragate.services.intake.importing import ImportReport, import_results
from paragate.web.call import Call
from paragate.web.routing import Routes

routes = Routes()


@routes.get("/api/v1/projects/{project_id}/export", "read")
async def export_project(call: Call, project_id: Id, query: ExportQuery) -> web.StreamResponse:
    """The project's paraphrases as CSV, JSON Lines or Rasa NLU YAML, streamed."""
    query = _with_every_condition(call, query)
    await check_export(call.backend, project_id, query)
    chosen = FORMATS[query.format]
    name = f"paraphrases-{query.include}{chosen.suffixes[0]}"
    response = web.StreamResponse(headers={"Content-Disposition": f'attachment; filename="{name}"'})
    response.content_type, response.charset = chosen.media_type, "utf-8"
    await response.prepare(call.request)
    pages = export_pages(call.backend, project_id, query)
    try:
        if query.format == "csv":  # Excel reads UTF-8 only after a byte-order mark
            await response.write("\ufeff".encode())
        async for text in chosen.write(pages, query.include == "all"):
            await response.write(text.encode())
    except Exception as error:
        # The status has gone out. Only a broken connection says that the file is not whole.
        if call.request.transport:
            call.request.transport.abort()
        if not isinstance(error, ConnectionError):
            log_failure("export_failed", error)
    return response


def _with_every_condition(call: Call, query: ExportQuery) -> ExportQuery:
    """`query` holds only one value of a parameter that is repeated."""
    given = call.request.query
    for name in given:
        if name != "rated" and len(set(given.getall(name))) > 1:
            raise InvalidInputError(f"Give {name} only once.")
    conditions = ",".join(given.getall("rated", ()))
    return ExportQuery.model_validate(query.model_dump() | {"rated": conditions})


class ImportQuery(RequesterInput):
    name: Id = Field(
        default="The file", description="The file's name. Its ending may tell its format."
    )
    source_column: Id | None = None
    paraphrase_column: Note | None = Field(default=None, description="Commas part several.")
    worker_column: Id | None = None
    sheet: Id | None = None
    encoding: Id | None = None
    date_order: DateOrder | None = None
    already_paid: bool = Field(
        default=False, description="All work that the file does not reject has been paid."
    )

    def read(self, data: bytes) -> list[ResultRow]:
        options = ReadOptions(
            source_columns=(self.source_column,) if self.source_column else (),
            paraphrase_columns=(self.paraphrase_column,) if self.paraphrase_column else (),
            **self.model_dump(include={"worker_column", "sheet", "encoding", "date_order"}),
        )
        return read_results(data, self.name, options, already_paid=self.already_paid)


@routes.post("/api/v1/projects/{project_id}/import", "admin")
async def import_into_project(
    call: Call, project_id: Id, query: ImportQuery, file: bytes
) -> ImportReport:
    """Add a platform's results file, sent as the body. Importing it again changes nothing."""
    if call.request.content_type.startswith("multipart/"):
        raise InvalidInputError("Send the file itself as the body, as curl --data-binary does.")
    rows = await asyncio.to_thread(query.read, file)
    return await import_results(call.backend, project_id, ResultsFile(rows), call.actor)
