"""Whether the corpus is any good: the plots of `analyze --report`, and an export by them."""

from aiohttp import web

from paragate.checks.ratings import TASK_TYPES
from paragate.corpus.analysis.plots import plots_of
from paragate.services.export.exporting import ExportQuery
from paragate.web.api.corpus import describe_corpus
from paragate.web.dashboard.section import Done, Section
from paragate.web.dashboard.visit import Visit, api_link

section = Section("corpus", "Corpus", group="Watch")


@section.page()
async def corpus(visit: Visit) -> web.Response:
    view = await describe_corpus(visit.call, visit.project.id)
    return await visit.render(
        "corpus.html",
        refresh=None,
        json=api_link(f"projects/{visit.project.id}/corpus"),
        profile=view.profile,
        plots=plots_of(view.profile),
        is_whole=view.is_whole,
        task_types=TASK_TYPES,
    )


@section.action("export", "read")
async def export(visit: Visit) -> Done:
    """Checks the filters first, so that a mistake is shown beside them."""
    return Done(location=api_link(f"projects/{visit.project.id}/export", visit.fields(ExportQuery)))
