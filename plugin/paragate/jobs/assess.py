"""The assess job: take a batch of submitted work to the models, and store their answer."""

import asyncio

from paragate.errors import UnavailableError
from paragate.services.assessment import assess
from paragate.services.assessment.model_client import ModelClient
from paragate.services.core.backend import Backend


async def assess_next(backend: Backend, models: ModelClient) -> bool:
    # Models that are away are not a set's fault, so nothing is leased until they are back.
    if not await assess.has_unassessed(backend) or not await models.is_ready():
        return False
    if not (batch := await assess.lease_batch(backend)):
        return False
    answer = asyncio.ensure_future(models.assess(batch.call))
    try:
        while not (await asyncio.wait([answer], timeout=assess.LEASE.total_seconds() / 3))[0]:
            await assess.extend_lease(backend, batch)
    finally:
        answer.cancel()
    try:
        assessments = answer.result()
    except UnavailableError:
        await assess.store_failure(backend, batch)
    else:
        await assess.store_assessments(backend, batch, assessments)
    return True
