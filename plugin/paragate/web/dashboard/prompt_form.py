"""The fields in which prompts are pasted or uploaded."""

import asyncio

from paragate.corpus.prompt_files import read_pasted_prompts, read_prompt_file
from paragate.services.core.fields import NewPrompt
from paragate.services.projects.prompts import as_given
from paragate.web.dashboard.formats import counted
from paragate.web.dashboard.visit import Visit
from paragate_workers.work import Prompt


async def uploaded_prompts(visit: Visit) -> list[Prompt]:
    if not (file := await visit.upload("file")):
        return []
    column = visit.form.get("column", "").strip() or None
    return await asyncio.to_thread(read_prompt_file, *file, column)


async def given_prompts(visit: Visit) -> list[NewPrompt]:
    pasted = await asyncio.to_thread(read_pasted_prompts, visit.form.get("prompts", ""))
    return [as_given(one) for one in [*pasted, *await uploaded_prompts(visit)]]


def describe_prompts(ids: list[str]) -> str:
    repeats = len(ids) - len(set(ids))
    return counted(len(set(ids)), "prompt") + (
        f" ({counted(repeats, 'repeat')} left out)" * bool(repeats)
    )
