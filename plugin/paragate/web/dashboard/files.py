"""Files out and in."""

import asyncio
import re

from aiohttp import web

from paragate.corpus.results import first_pair
from paragate.errors import InvalidInputError, MalformedInputError
from paragate.platforms.results_file import ResultsFile
from paragate.services.intake.importing import import_results
from paragate.web.api.transfer import ImportQuery
from paragate.web.dashboard.section import Section
from paragate.web.dashboard.visit import Visit, api_link

section = Section("files", "Export and import", group="Run")


@section.page()
async def files(visit: Visit) -> web.Response:
    return await _show(visit, [])


@section.action("import", "admin")
async def import_file(visit: Visit) -> web.Response:
    if not (file := await visit.upload("file")):
        raise InvalidInputError("Choose a results file.")
    name, data = file
    query = visit.fields(ImportQuery).model_copy(update={"name": name})
    try:
        rows = await asyncio.to_thread(query.read, data)
        report = await import_results(
            visit.backend, visit.project.id, ResultsFile(rows), visit.call.actor
        )
    except (InvalidInputError, MalformedInputError) as error:
        raise type(error)(_in_the_forms_words(str(error))) from error
    return await _show(visit, [*report.sentences(), first_pair(rows)])


def _in_the_forms_words(message: str) -> str:
    """The readers name the command line's options."""
    names = "|".join(name.replace("_", "-") for name in ImportQuery.model_fields)
    return re.sub(
        rf"--({names})\b", lambda found: f"“{found[1].replace('-', ' ').capitalize()}”", message
    )


async def _show(visit: Visit, report: list[str]) -> web.Response:
    api = api_link(f"projects/{visit.project.id}")
    return await visit.render("files.html", refresh=None, api=api, report=report)
