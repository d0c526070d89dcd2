"""Decide a whole history of submissions as the server would have, without waiting."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from paragate_workers.answers import is_repeat, wording_of
from paragate_workers.blame import BLAME_WINDOW, Attempt, prompt_at_fault, worth_rechecking
from paragate_workers.evidence import Evidence
from paragate_workers.facts import Facts, facts_of
from paragate_workers.policy import Policy, Verdict, decide
from paragate_workers.reputation import EVIDENCE_WINDOW, Reputation, reputation_of


@dataclass(frozen=True, kw_only=True)
class ReplayedSubmission:
    worker: str | None  # None: it stands alone
    evidence: tuple[Evidence, ...]
    missing_sets: int = 0
    texts: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by prompt, to find repeats


@dataclass(frozen=True, kw_only=True)
class Replay:
    verdicts: tuple[Verdict, ...]  # in the order of the input
    reputations: dict[str, Reputation]  # as of each worker's last decision
    prompts_at_fault: frozenset[str]


@dataclass(frozen=True, kw_only=True)
class Settled:
    """What is known of a submission when its settle window ends."""

    index: int
    facts: Facts


def replay(submissions: Sequence[ReplayedSubmission], policy: Policy) -> Replay:
    ledger = Ledger()
    verdicts, reputations = {}, {}
    for settled in ledger.settle(submissions, policy.settle_seconds):
        verdicts[settled.index] = decide(policy, settled.facts)
        if (worker := submissions[settled.index].worker) is not None:
            reputations[worker] = settled.facts.reputation
    return Replay(
        verdicts=tuple(verdicts[index] for index in range(len(submissions))),
        reputations=reputations,
        prompts_at_fault=frozenset(ledger.at_fault),
    )


class Ledger:
    """The evidence so far, in the windows that the server loads from its database."""

    def __init__(self) -> None:
        self.at_fault: set[str] = set()
        self._by_worker: defaultdict[str, deque[Evidence]] = defaultdict(
            lambda: deque(maxlen=EVIDENCE_WINDOW)
        )
        self._by_prompt: defaultdict[str, dict[str, Evidence]] = defaultdict(dict)
        self._sent: defaultdict[tuple[str, str], set[str]] = defaultdict(set)  # by worker, prompt
        self._repeated: Counter[int] = Counter()  # sets, by submission

    def settle(
        self, submissions: Sequence[ReplayedSubmission], settle_seconds: float
    ) -> Iterator[Settled]:
        """Yield each submission in the order in which the settle windows end."""
        window = timedelta(seconds=settle_seconds)
        arrivals = sorted((_arrival(one), index) for index, one in enumerate(submissions))
        waiting = deque(arrivals)
        for arrived, index in arrivals:
            now = arrived + window
            while waiting and waiting[0][0] <= now:
                _, following = waiting.popleft()
                self._record(following, submissions[following])
            submission, worker = submissions[index], submissions[index].worker
            facts = facts_of(
                tuple(map(self._with_blame, submission.evidence)),
                now=now,
                reputation=None if worker is None else self._reputation(worker, now),
                missing_sets=submission.missing_sets,
                repeated_sets=self._repeated[index],
            )
            yield Settled(index=index, facts=facts)

    def _record(self, index: int, submission: ReplayedSubmission) -> None:
        if submission.worker is None:
            return
        repeats = set()
        for prompt, texts in submission.texts.items():
            wording, sent = wording_of(texts), self._sent[submission.worker, prompt]
            if is_repeat(wording, sent):
                repeats.add(prompt)
            if not submission.missing_sets:  # or it is held, and a whole one may take its place
                sent |= wording
        self._repeated[index] = len(repeats)
        new = [one for one in submission.evidence if one.prompt not in repeats]
        self._by_worker[submission.worker].extend(new)
        for evidence in new:
            latest = self._by_prompt[evidence.prompt]
            latest.pop(submission.worker, None)
            latest[submission.worker] = evidence
            if len(latest) > BLAME_WINDOW:
                del latest[next(iter(latest))]
            self._recheck(evidence.prompt, evidence.at)

    def _recheck(self, prompt: str, now: datetime) -> None:
        latest = self._by_prompt[prompt]
        if not worth_rechecking(list(latest.values()), at_fault=prompt in self.at_fault):
            return
        attempts = [
            Attempt(evidence=evidence, reputation=self._reputation(worker, now))
            for worker, evidence in latest.items()
        ]
        if prompt_at_fault(attempts):
            self.at_fault.add(prompt)
        else:
            self.at_fault.discard(prompt)

    def _reputation(self, worker: str, now: datetime) -> Reputation:
        return reputation_of([self._with_blame(one) for one in self._by_worker[worker]], now=now)

    def _with_blame(self, evidence: Evidence) -> Evidence:
        if evidence.prompt in self.at_fault:
            return replace(evidence, prompt_at_fault=True)
        return evidence


def _arrival(submission: ReplayedSubmission) -> datetime:
    return max((one.at for one in submission.evidence), default=datetime.min.replace(tzinfo=UTC))
