"""Machine-made paraphrases in a project's export: only those that a reviewer accepted."""

from collections.abc import AsyncIterator, Sequence

from sqlalchemy import exists, tuple_

from paragate.services.core.backend import Backend, Transaction
from paragate.services.review.candidates import AT_ONCE, in_state
from paragate.store.exported import ExportRow
from paragate.store.tables import MachineCandidate, ProjectPrompt

_PLACE = (MachineCandidate.prompt_id, MachineCandidate.id)


async def candidates_on_prompts(
    tx: Transaction, prompts: Sequence[ProjectPrompt]
) -> list[ExportRow]:
    by_id = {prompt.id: prompt for prompt in prompts}
    accepted = in_state(prompts[0].project_id, "accepted").order_by(*_PLACE)
    found = await tx.db.scalars(accepted.where(MachineCandidate.prompt_id.in_(by_id)))
    return [_row(one, by_id[one.prompt_id]) for one in found]


async def other_candidates(backend: Backend, project_id: str) -> AsyncIterator[list[ExportRow]]:
    """Pages of those whose source is none of the project's prompts, as a translation never is."""
    is_prompt = exists().where(ProjectPrompt.id == MachineCandidate.prompt_id)
    rest = wanted = in_state(project_id, "accepted").where(~is_prompt).order_by(*_PLACE)
    while True:
        async with backend.read() as tx:
            found = (await tx.db.scalars(rest.limit(AT_ONCE))).all()
        if not found:
            return
        yield [_row(one, None) for one in found]
        rest = wanted.where(tuple_(*_PLACE) > (found[-1].prompt_id, found[-1].id))


def _row(candidate: MachineCandidate, prompt: ProjectPrompt | None) -> ExportRow:
    return ExportRow(
        prompt_id=candidate.prompt_id,
        source=candidate.source,
        slots=tuple(prompt.slots) if prompt else (),
        intent=prompt.intent if prompt else None,
        paraphrase=candidate.paraphrase,
        origin="machine",
        accepted=True,
        labelled_by="reviewer",
    )
