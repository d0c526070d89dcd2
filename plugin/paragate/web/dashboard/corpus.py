"""Whether the corpus is any good: the plots of `analyze --report`, and an export by them."""

from aiohttp import web

from paragate.checks.languages import LANGUAGES
from paragate.corpus.analysis.plots import plots_of
from paragate.services.export.exporting import ExportQuery, check_export
from paragate.services.export.rating_filter import dimensions_in, task_types_in
from paragate.web.api.corpus import describe_corpus
from paragate.web.dashboard.section import Done, Section
from paragate.web.dashboard.visit import Visit, api_link

section = Section("corpus", "Corpus", group="Watch")


@section.page()
async def corpus(visit: Visit) -> web.Response:
    view = await describe_corpus(visit.call, visit.project.id)
    language = LANGUAGES[visit.options.language]
    return await visit.render(
        "corpus.html",
        refresh=None,
        json=api_link(f"projects/{visit.project.id}/corpus"),
        profile=view.profile,
        plots=plots_of(view.profile),
        is_whole=view.is_whole,
        dimensions=dimensions_in(language),
        task_types=task_types_in(language),
    )


@section.action("export", "read")
async def export(visit: Visit) -> Done:
    """Checks the filters first, so that a mistake is shown beside them."""
    query = visit.fields(ExportQuery)
    await check_export(visit.backend, visit.project.id, query)
    return Done(location=api_link(f"projects/{visit.project.id}/export", query))
