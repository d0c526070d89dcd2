"""A row that meets something stored: a claim to verify, other text, or a new status."""

from sqlalchemy import delete, select

from paragate.services.core.alerts import clear_alert, raise_alert
from paragate.services.core.audit import audit
from paragate.services.core.backend import Transaction
from paragate.services.intake import dealing
from paragate.services.intake.identity import new_receipt, note_never_received, verify
from paragate.services.intake.importing.adding import (
    arrival,
    is_blank,
    set_columns,
    sets_to_store,
    slots_by_prompt,
    time_of,
)
from paragate.services.intake.importing.content import sets_of
from paragate.services.intake.importing.matching import Match
from paragate.services.intake.importing.platform_status import take_status
from paragate.services.intake.importing.report import ImportReport
from paragate.services.intake.submit import is_answered
from paragate.services.payments.events import FINAL
from paragate.services.projects.options import options_of
from paragate.store.tables import Deal, Project, Proposal, StoredSet, Submission

_CHANGED_LATE = (
    "The results file has other text than was judged, and the decision is final."
    " The file's text is assessed and exported."
)


async def update_submission(
    tx: Transaction, project: Project, match: Match, actor: str, report: ImportReport
) -> Submission:
    row = match.named.row
    brings_text, brings_status = match.brings_text, match.brings_status
    if not (submission := match.submission):
        receipt = match.free_receipt or new_receipt()
        submission = Submission(
            project_id=project.id, receipt=receipt, opened_at=time_of(tx, match)
        )
        tx.db.add(submission)
    if submission is not match.own:
        await verify(tx, submission, row.worker, match.named.external_id)
        submission.named_as = match.named.named_as
        report.verified += bool(submission.submitted_at) and not brings_text

    if brings_text:
        report.replaced += bool(submission.submitted_at)
        report.added += not submission.submitted_at
        await _take_text(tx, project, submission, match, actor)
    elif row.is_finished:
        submission.missing_sets = max(submission.missing_sets, sum(map(is_blank, row.sets)))
    if brings_status:
        report.settled += bool(row.settled)
        await take_status(tx, submission, row)
    if not submission.submitted_at and submission.decision not in FINAL:
        report.never_received += 1
        await note_never_received(tx, submission)
    submission.importing = submission.decision not in FINAL
    return submission


async def _take_text(
    tx: Transaction, project: Project, submission: Submission, match: Match, actor: str
) -> None:
    if submission.submitted_at:
        await _judge_again(tx, submission)
    else:
        for column, value in arrival(tx, project, match).items():
            setattr(submission, column, value)
        await clear_alert(tx, project.id, "never_received", submission)
    await _replace_sets(tx, submission, match, actor)

    options, sets = options_of(project), sets_of(project.id, match.named.row)
    answered = {key for key, one in sets.items() if is_answered(one.texts, options)}
    if not match.named.is_whole:
        answered |= {key for key, texts in match.stored.items() if texts and key not in match.given}
    dealt = {one.prompt_id for one in await dealing.deals_of(tx, submission.id) if one.required}
    submission.missing_sets = len((dealt | match.given.keys()) - answered)
    await dealing.count_deals(tx, submission.id, counted=submission.decision in ("pending", "pay"))


async def _judge_again(tx: Transaction, submission: Submission) -> None:
    """The digest stays the widget's, so that its retries are still acknowledged."""
    submission.assess_at, submission.assess_attempts = tx.now, 0
    submission.paused_by_breaker = False
    submission.awaits_policy = submission.decision == "hold" and submission.decided_by == "policy"
    # A rejection needs a finding in this very text.
    await tx.db.execute(delete(Proposal).filter_by(submission_id=submission.id, decision="reject"))
    if submission.decision in FINAL:
        await raise_alert(tx, submission.project_id, "text_differs", _CHANGED_LATE, submission)


async def _replace_sets(tx: Transaction, submission: Submission, match: Match, actor: str) -> None:
    """A set that is the same keeps its reviews. One that goes is kept in the audit trail."""
    wanted = sets_to_store(sets_of(submission.project_id, match.named.row))
    of_it = select(StoredSet).filter_by(submission_id=submission.id).order_by(StoredSet.id)
    typing = {}
    for old in (await tx.db.scalars(of_it)).all():
        key = old.prompt_id
        if key in wanted and match.given[key] == match.stored[key]:
            del wanted[key]
        elif key in wanted or match.named.is_whole:
            typing[key] = {"seconds": old.seconds, "typed": old.typed, "pasted": old.pasted}
            audit(tx, actor, "replace_text", note=repr(old.texts), submission=submission)
            await tx.db.delete(old)
    await tx.db.flush()  # before new sets take the same prompts

    slots = await slots_by_prompt(tx, set(wanted))
    dealt = {deal.prompt_id for deal in await dealing.deals_of(tx, submission.id)}
    for position, (key, one) in enumerate(wanted.items(), len(dealt)):
        place = {"submission_id": submission.id, "prompt_id": key}
        columns = set_columns(one) | typing.get(key, {})
        columns["slots"] = slots[key] or columns["slots"]
        tx.db.add(StoredSet(submitted_at=submission.submitted_at, **place, **columns))
        if key not in dealt:
            shown = {"text": one.prompt.text, "slots": columns["slots"], "position": position}
            tx.db.add(Deal(required=False, **place, **shown))
