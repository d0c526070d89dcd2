"""Shares one thread among callers, a step at a time. The models are not thread-safe."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from paragate.checks.steps import Result, Steps


class Turns:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(max_workers=1)

    async def run(self, work: Steps[Result]) -> Result:
        """Each step goes to the back of the queue. Once cancelled, the work takes no more."""
        loop = asyncio.get_running_loop()
        while not (done := await loop.run_in_executor(self._thread, _step, work)):
            pass
        return done[0]


def _step(work: Steps[Result]) -> tuple[Result] | None:
    try:
        next(work)
    except StopIteration as end:  # which no future can carry
        return (end.value,)
    return None
