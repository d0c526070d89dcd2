"""Which earlier sets an assessment may look at."""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from paragate_workers.work import WrittenSet

HISTORY_SETS = 20
PEER_SETS = 50


class _HasSet(Protocol):
    @property
    def written(self) -> WrittenSet: ...


Item = TypeVar("Item", bound=_HasSet)


@dataclass(frozen=True, kw_only=True)
class Context(Generic[Item]):
    history: tuple[Item, ...] = ()  # the same worker's, oldest first
    peers: tuple[Item, ...] = ()  # other workers' on the same prompt, oldest first


class Timeline(Generic[Item]):
    """Sets in time order. It keeps just those that a later set can still need."""

    def __init__(self, earlier: Iterable[Item] = ()) -> None:
        self._by_worker: dict[str, deque[Item]] = defaultdict(lambda: deque(maxlen=HISTORY_SETS))
        self._by_prompt: dict[str, deque[Item]] = defaultdict(
            lambda: deque(maxlen=PEER_SETS + HISTORY_SETS)
        )
        for item in earlier:
            self.add(item)

    def add(self, item: Item) -> None:
        if item.written.worker is not None:
            self._by_worker[item.written.worker].append(item)
            self._by_prompt[item.written.prompt.text].append(item)

    def context_of(self, written: WrittenSet) -> Context[Item]:
        if written.worker is None:
            return Context()
        on_prompt = self._by_prompt[written.prompt.text]
        peers = [item for item in on_prompt if item.written.worker != written.worker]
        return Context(
            history=tuple(self._by_worker[written.worker]), peers=tuple(peers[-PEER_SETS:])
        )
