"""From a file's sets to decisions, by the same checks and policy as the server."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from paragate.checks.intents.vectors import Vectors
from paragate.checks.results import SetAssessment
from paragate.corpus.by_intent import fitted_to_intents
from paragate.corpus.entries import Entry, submissions, time_order, times
from paragate.corpus.records import Record, result_records
from paragate_workers.answers import count_missing
from paragate_workers.evidence import Evidence
from paragate_workers.filters import Filter, share_incorrect
from paragate_workers.policy import Policy, Verdict
from paragate_workers.replay import ReplayedSubmission, replay
from paragate_workers.reputation import Reputation
from paragate_workers.work import WrittenSet

Assess = Callable[[Sequence[WrittenSet]], Iterable[SetAssessment]]

_USUAL = Filter()


@dataclass(frozen=True, kw_only=True)
class DecidedSubmission:
    worker: str | None
    entries: Sequence[int]  # indexes
    verdict: Verdict


@dataclass(frozen=True, kw_only=True)
class Judgement:
    submissions: Sequence[DecidedSubmission]  # in time order
    reputations: dict[str, Reputation]
    prompts_at_fault: frozenset[str]

    def decisions(self) -> list[str]:
        """One for each entry, in the entries' order."""
        found = {index: one.verdict.decision for one in self.submissions for index in one.entries}
        return [found[index] for index in sorted(found)]


def assess_entries(entries: Sequence[Entry], assess: Assess) -> list[SetAssessment]:
    """Assess in time order, so that no set sees a later one. Answers in the entries' order."""
    order = time_order(entries)
    found = dict(zip(order, assess([entries[index].written for index in order]), strict=True))
    return [found[index] for index in range(len(entries))]


def evidence_of(
    entries: Sequence[Entry], assessments: Sequence[SetAssessment], text_filter: Filter = _USUAL
) -> list[Evidence]:
    return [
        Evidence(
            at=at,
            prompt=entry.written.prompt.text,
            cheating=assessment.cheating,
            findings=assessment.findings,
            incorrect=share_incorrect(text.labels for text in assessment.filtered(text_filter)),
        )
        for entry, at, assessment in zip(entries, times(entries), assessments, strict=True)
    ]


def judge(
    entries: Sequence[Entry],
    assessments: Sequence[SetAssessment],
    policy: Policy,
    text_filter: Filter = _USUAL,
) -> Judgement:
    groups, replayed = submissions(entries), as_replayed(entries, assessments, text_filter)
    outcome = replay(replayed, policy)
    return Judgement(
        submissions=[
            DecidedSubmission(worker=one.worker, entries=group, verdict=verdict)
            for one, group, verdict in zip(replayed, groups, outcome.verdicts, strict=True)
        ],
        reputations=outcome.reputations,
        prompts_at_fault=outcome.prompts_at_fault,
    )


def decided_records(
    entries: Sequence[Entry],
    assessments: Sequence[SetAssessment],
    text_filter: Filter,
    vectors: Vectors | None = None,
) -> tuple[Judgement, list[Record]]:
    """By the default policy. `vectors` are for entries that are accepted by intent."""
    judgement = judge(entries, assessments, Policy(), text_filter)
    decisions = judgement.decisions()
    if vectors:
        assessments = fitted_to_intents(entries, assessments, decisions, vectors)
    return judgement, result_records(entries, assessments, decisions, text_filter)


def as_replayed(
    entries: Sequence[Entry], assessments: Sequence[SetAssessment], text_filter: Filter = _USUAL
) -> list[ReplayedSubmission]:
    evidence, replayed = evidence_of(entries, assessments, text_filter), []
    for group in submissions(entries):
        sets = [entries[index].written for index in group]
        texts = {one.prompt.text: one.texts for one in sets}
        replayed.append(
            ReplayedSubmission(
                worker=sets[0].worker,
                evidence=tuple(evidence[index] for index in group),
                # A file's row shows what was asked, so each of its prompts is owed.
                missing_sets=count_missing(texts, asked=texts),
                texts=texts,
            )
        )
    return replayed
