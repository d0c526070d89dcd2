"""The assess job: take batches of submitted work to the models, and store their answers."""

import asyncio
from collections import Counter
from contextlib import suppress
from itertools import count

from paragate.checks.intents.chances import Fit
from paragate.checks.results import SetAssessment
from paragate.errors import UnavailableError
from paragate.logs import log_failure
from paragate.services.assessment import leases, results
from paragate.services.assessment.leases import Lease, Queue
from paragate.services.assessment.model_client import AssessCall, FitCall, ModelClient
from paragate.services.core.backend import Backend

_AT_ONCE = 4
# Two for a project, so that one long submission does not stop it, and the database works while the
# models do. Anyone can send unverified work, so all of that shares one.
_AT_ONCE_A_QUEUE = 2


class AssessJob:
    """Verified work first, and the projects in turn."""

    def __init__(self, backend: Backend, models: ModelClient) -> None:
        self._backend, self._models = backend, models
        self._under_way: dict[asyncio.Task[None], Queue] = {}
        self._turns, self._last_turn = count(1), Counter[Queue]()

    async def step(self) -> bool:
        if await self._start_next():
            return True
        if not self._under_way:
            return False
        await asyncio.wait(self._under_way, timeout=0.2, return_when=asyncio.FIRST_COMPLETED)
        return True

    async def finish(self) -> None:
        await asyncio.gather(*self._under_way)

    async def _start_next(self) -> bool:
        if len(self._under_way) >= _AT_ONCE:
            return False
        queue = self._choose(await leases.waiting_queues(self._backend))
        # Models that are away are not a set's fault, so nothing is leased until they are back.
        if not queue or not await self._models.is_ready():
            return False
        self._last_turn[queue] = next(self._turns)
        if not (lease := await leases.lease_batch(self._backend, queue)):
            return False
        task = asyncio.create_task(self._assess(lease))
        self._under_way[task] = queue
        task.add_done_callback(self._under_way.pop)
        return True

    def _choose(self, waiting: list[Queue]) -> Queue | None:
        busy = Counter(self._under_way.values())
        verified = [one for one in waiting if one.verified]
        free = [one for one in verified if busy[one] < _AT_ONCE_A_QUEUE]
        if not verified and all(one.verified for one in busy):
            free = waiting
        return min(free, key=lambda one: (busy[one], self._last_turn[one]), default=None)

    async def _assess(self, lease: Lease) -> None:
        try:
            await self._ask_and_store(lease)
        except Exception as error:
            log_failure("assessment_failed", error)
            try:
                await results.store_failure(self._backend, lease)
            except Exception as error:  # the lease ends, and it is taken again
                log_failure("job_failed", error, job="assess")

    async def _ask_and_store(self, lease: Lease) -> None:
        call = await leases.call_for(self._backend, lease)
        answer = asyncio.ensure_future(self._ask(lease, call))
        try:
            while not (await asyncio.wait([answer], timeout=leases.LEASE.total_seconds() / 3))[0]:
                await results.extend_lease(self._backend, lease)
        finally:
            answer.cancel()
        await results.store_assessments(self._backend, lease, *answer.result())

    async def _ask(
        self, lease: Lease, call: AssessCall
    ) -> tuple[list[SetAssessment], dict[int, list[Fit]]]:
        """With the fits, by set id, of those that are accepted by intent."""
        assessments = await self._models.assess(call)
        sets = zip(lease.set_ids, call.sets, strict=True)
        if by_intent := {key: one for key, one in sets if one.prompt.accept == "intent"}:
            # Pay does not depend on the fits, so it goes ahead without them. A job adds them.
            with suppress(UnavailableError):
                asked = FitCall(project_id=lease.project_id, sets=list(by_intent.values()))
                return assessments, dict(
                    zip(by_intent, await self._models.fits(asked), strict=True)
                )
        return assessments, {}
