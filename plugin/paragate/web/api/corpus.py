"""The call that describes a project's corpus."""

import asyncio
from dataclasses import dataclass

from paragate.checks.languages import LANGUAGES
from paragate.corpus.analysis.coverage import unjudged_prompts
from paragate.corpus.analysis.profile import Profile, profile_of
from paragate.services.core.fields import Id
from paragate.services.insight.corpus_sample import corpus_sample
from paragate.services.projects.options import options_of
from paragate.web.call import Call
from paragate.web.routing import Routes
from paragate_workers.work import Prompt

routes = Routes()


@dataclass(frozen=True, kw_only=True)
class CorpusView:
    profile: Profile
    is_whole: bool  # else it is of the latest paraphrases only


@routes.get("/api/v1/projects/{project_id}/corpus", "read")
async def describe_corpus(call: Call, project_id: Id) -> CorpusView:
    """Dimensions, word overlap, diversity and task types of the latest verified paraphrases."""
    async with call.backend.read() as tx:
        language = LANGUAGES[options_of(await tx.project(project_id)).language]
    sample = await corpus_sample(call.backend, project_id)
    prompts = {Prompt(text=pair.source) for pair in sample.pairs}
    unjudged = await asyncio.to_thread(unjudged_prompts, prompts, language)
    profile = await asyncio.to_thread(profile_of, sample.pairs, language.words, unjudged)
    return CorpusView(profile=profile, is_whole=sample.is_whole)
