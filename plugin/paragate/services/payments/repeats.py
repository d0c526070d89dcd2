"""Sets that their writer has also sent in another submission. One piece of work is paid once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select

from paragate.services.core.backend import Transaction
from paragate.services.payments.tombstones import paid_text_digest, tombstones_among
from paragate.store.statements import many
from paragate.store.tables import StoredSet, Submission
from paragate_workers.answers import is_repeat, wording_of

_IS_PAID = (Submission.decision == "pay") | (Submission.upcoming["decision"].as_string() == "pay")
# Work that timed out or came incomplete may be sent again, unless a person objected to it.
_MAY_BE_REDONE = ~Submission.return_requested & (
    (Submission.state == "closed")
    | ((Submission.missing_sets > 0) & (Submission.decision != "reject"))
)
_PROMPTS = select(StoredSet.prompt_id).where(StoredSet.submission_id.in_(many("ids")))
_ON_SAME_PROMPTS = (
    select(StoredSet.id, StoredSet.submission_id, StoredSet.worker_id, StoredSet.prompt_id)
    .add_columns(StoredSet.texts, _IS_PAID.label("is_paid"), _MAY_BE_REDONE.label("may_be_redone"))
    .join_from(StoredSet, Submission)
    .where(StoredSet.worker_id.in_(many("workers")))
    .where(StoredSet.prompt_id.in_(_PROMPTS.correlate(None)))
    .order_by(Submission.submitted_at, Submission.id)
)


@dataclass(frozen=True, kw_only=True)
class Repeat:
    set_id: int
    is_later: bool  # false where the original is a later submission that got paid first
    originals: frozenset[int]  # submissions; none if they are erased


async def repeats_in(tx: Transaction, submissions: Sequence[Submission]) -> dict[int, list[Repeat]]:
    """By submission: its assessed sets that repeat earlier work, or any that is paid."""
    verified = {one.id: one for one in submissions if one.worker_id}
    named = {"ids": list(verified), "workers": list({one.worker_id for one in verified.values()})}
    rows = (await tx.db.execute(_ON_SAME_PROMPTS, named)).all() if verified else []
    earlier: dict[tuple[int, str, str], int] = {}  # the first submission with that text
    paid: dict[tuple[int, str, str], list[int]] = defaultdict(list)
    own: list[tuple[Any, dict[str, str], dict[str, int]]] = []
    for row in rows:
        places = {text: (row.worker_id, row.prompt_id, text) for text in wording_of(row.texts)}
        if submission := verified.get(row.submission_id):
            worker = submission.claimed_worker
            digests = {text: paid_text_digest(tx, worker, row.prompt_id, text) for text in places}
            own.append(
                (row, digests, {t: earlier[at] for t, at in places.items() if at in earlier})
            )
        for place in places.values():
            if row.is_paid:
                paid[place].append(row.submission_id)
            if row.is_paid or not row.may_be_redone:
                earlier.setdefault(place, row.submission_id)
    erased = await tombstones_among(tx, [one for _, digests, _ in own for one in digests.values()])
    found = defaultdict(list)
    for row, digests, before in own:
        paid_as = {
            text: other
            for text in digests
            for other in paid[row.worker_id, row.prompt_id, text][:2]
            if other != row.submission_id
        }
        gone = {text for text, digest in digests.items() if digest in erased}
        if is_repeat(digests, {*before, *paid_as, *gone}):
            originals = frozenset((before | paid_as).values())
            repeat = Repeat(set_id=row.id, is_later=is_repeat(digests, before), originals=originals)
            found[row.submission_id].append(repeat)
    return found
