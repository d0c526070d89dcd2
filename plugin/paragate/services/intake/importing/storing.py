"""Report each row's facts to its submission's lifecycle: who sent it, its text and its status."""

from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy import select

from paragate.services.core.backend import Transaction
from paragate.services.intake.batches import Batching
from paragate.services.intake.identity import Identities
from paragate.services.intake.importing.content import sets_of
from paragate.services.intake.importing.matching import Match
from paragate.services.intake.importing.report import ImportReport
from paragate.services.intake.importing.texts import sets_to_store, store_texts
from paragate.services.intake.submit import content_digest
from paragate.services.intake.terms import missing_from_session
from paragate.services.payments import lifecycle
from paragate.services.payments.tombstones import note_closed
from paragate.services.projects.options import options_of
from paragate.store.tables import Deal, Project, Submission
from paragate_workers.answers import count_missing


async def store_matches(
    tx: Transaction,
    project: Project,
    identities: Identities,
    matches: Sequence[Match],
    batching: Batching,
    report: ImportReport,
    actor: str,
) -> None:
    kept = []
    for match in matches:
        report.foreign_receipts += bool(match.identity.foreign_receipt)
        if match.left_out or not match.changes:
            report.count(match.left_out or "unchanged")
        else:
            kept.append(match)
            await identities.worker(match.named.row.worker)  # now, so that the rest go in together
        if match.left_out and match.changes:
            await _note_closure(tx, project, match)
    dealt = await _dealt_prompts(tx, kept)
    stored = [
        await _take_row(
            tx, project, identities, match, dealt.get(match.identity.submission, ()), report
        )
        for match in kept
    ]
    await batching.add(tx, stored)
    pairs = [pair for pair in zip(stored, kept, strict=True) if pair[1].brings_text]
    await store_texts(tx, pairs, actor)


async def _note_closure(tx: Transaction, project: Project, match: Match) -> None:
    row = match.named.row
    if own := match.identity.own:
        await lifecycle.platform_reports(tx, own, str(row.status))
    else:
        note_closed(tx, project.id, match.named.external_id, row.worker, row.status)


async def _dealt_prompts(
    tx: Transaction, matches: Sequence[Match]
) -> dict[Submission | None, set[str]]:
    known = {one.id: one for match in matches if (one := match.identity.submission)}
    required = select(Deal.submission_id, Deal.prompt_id).filter_by(required=True)
    dealt: dict[Submission | None, set[str]] = {one: set() for one in known.values()}
    for key, prompt_id in await tx.db.execute(required.where(Deal.submission_id.in_(known))):
        dealt[known[key]].add(prompt_id)
    return dealt


async def _take_row(
    tx: Transaction,
    project: Project,
    identities: Identities,
    match: Match,
    dealt: Collection[str],
    report: ImportReport,
) -> Submission:
    row, at = match.named.row, _time_of(tx, match)
    submission = await identities.verify(match.identity, opened_at=at)
    if submission is not match.identity.own:
        submission.named_as = match.named.named_as
        report.verified += bool(submission.submitted_at) and not match.brings_text
    missing = _missing(project, submission, match, dealt)
    if match.brings_text and not submission.submitted_at:
        report.added += 1
        sets = sets_to_store(project.id, row)
        submission.content_digest = content_digest({key: one.texts for key, one in sets.items()})
        await lifecycle.receive(tx, submission, options_of(project), at, missing)
    elif match.brings_text or missing != submission.missing_sets:
        # The digest stays the widget's, so that its retries are still acknowledged.
        report.replaced += match.brings_text
        await lifecycle.replace_work(tx, submission, missing)
    if lifecycle.is_news(submission, row.status, is_current=match.is_current):
        report.settled += bool(row.settled)
        await lifecycle.platform_reports(tx, submission, str(row.status))
    if lifecycle.lacks_work(submission):
        report.never_received += 1
        lifecycle.expect(tx, submission)
    return submission


def _time_of(tx: Transaction, match: Match) -> datetime:
    """A file's time zone may be unknown, and work from the future would never settle."""
    return min(match.named.row.at or tx.now, tx.now)


def _missing(project: Project, submission: Submission, match: Match, dealt: Collection[str]) -> int:
    row, claim = match.named.row, match.identity.claim
    if row.sets and row.is_finished and (match.brings_text or claim):
        # The file shows what the worker was asked, and what the requester received.
        given = {key: one.texts for key, one in sets_of(project.id, row).items()}
        texts = given if match.named.is_whole else match.stored | given
        return count_missing(texts, asked={*dealt, *given})
    if claim and claim.submitted_at and claim.receipt != row.receipt:
        by_code = missing_from_session(submission, match.stored, dealt, by_code_alone=True)
        return max(submission.missing_sets, by_code)
    return submission.missing_sets
