"""Find what is stored for each row, and what the row would change. Nothing is written."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from sqlalchemy import select

from paragate.services.core.backend import Transaction
from paragate.services.intake.importing.content import Content, content_of, stored_contents, written
from paragate.services.intake.importing.naming import NamedRow
from paragate.services.payments.tombstones import settled_digest
from paragate.store.tables import Proposal, StoredSet, Submission, Tombstone

LeftOut = Literal["erased", "unfinished", "conflicts"]


@dataclass(kw_only=True)
class Match:
    named: NamedRow
    left_out: LeftOut | None = None
    own: Submission | None = None  # verified as this worker's, under this id
    claim: Submission | None = None  # unverified, and to be verified by this row
    id_is_held: bool = False  # by a session that someone abandoned
    free_receipt: str | None = None  # the widget may yet deliver under it
    foreign_receipt: bool = False
    stored: Content = field(default_factory=dict)
    given: Content = field(default_factory=dict)

    @property
    def submission(self) -> Submission | None:
        return self.claim or self.own

    @property
    def brings_text(self) -> bool:
        if not self.given or not self.named.row.is_finished:
            return False
        if not self.stored:
            return True
        given = written(self.given)
        compared = self.stored if self.named.is_whole else given
        return given != written({key: self.stored.get(key, ()) for key in compared})

    @property
    def brings_status(self) -> bool:
        status = self.named.row.status
        if not self.submission:
            return bool(status)
        # An older download says nothing new of what the platform has settled.
        is_old = self.submission.confirmed_at and not self.named.row.settled
        return bool(status) and status != self.submission.platform_status and not is_old

    @property
    def changes(self) -> bool:
        is_news = not self.own or self.claim or self.brings_text or self.brings_status
        return not self.left_out and bool(is_news)


async def match_rows(tx: Transaction, project_id: str, rows: Sequence[NamedRow]) -> list[Match]:
    """The rows have different ids."""
    found = await _Stored.load(tx, project_id, rows)
    matches = [found.match(named) for named in rows]
    ids = [match.submission.id for match in matches if match.submission]
    contents = await stored_contents(tx, StoredSet.submission_id.in_(ids))
    for match in matches:
        match.given = content_of(project_id, match.named.row)
        match.stored = contents.get(match.submission.id, {}) if match.submission else {}
    return matches


@dataclass(frozen=True, kw_only=True)
class _Stored:
    by_id: dict[str | None, list[Submission]]
    by_receipt: dict[str | None, Submission]
    proposed: set[int]
    settled_and_erased: set[str | None]  # ids and receipts
    receipts_used: set[str | None] = field(default_factory=set)

    @classmethod
    async def load(cls, tx: Transaction, project_id: str, rows: Sequence[NamedRow]) -> "_Stored":
        ids = [named.external_id for named in rows]
        receipts = [named.row.receipt for named in rows if named.row.receipt]
        in_project = select(Submission).filter_by(project_id=project_id, preview=False)
        by_id = defaultdict(list)
        for one in await tx.db.scalars(in_project.where(Submission.external_id.in_(ids))):
            by_id[one.external_id].append(one)
        sent = select(Submission).filter_by(project_id=project_id)
        sent_under = await tx.db.scalars(sent.where(Submission.receipt.in_(receipts)))
        holders = [one.id for named in by_id.values() for one in named if one.worker_id]
        proposed = select(Proposal.submission_id).where(Proposal.submission_id.in_(holders))
        names = {settled_digest(tx, project_id, name): name for name in ids + receipts}
        erased = await tx.db.scalars(select(Tombstone.digest).where(Tombstone.digest.in_(names)))
        return cls(
            by_id=by_id,
            by_receipt={one.receipt: one for one in sent_under},
            settled_and_erased={names[digest] for digest in erased},
            proposed=set(await tx.db.scalars(proposed)),
        )

    def match(self, named: NamedRow) -> Match:
        row, match = named.row, Match(named=named)
        holder = next((one for one in self.by_id[named.external_id] if one.worker_id), None)
        if holder and holder.claimed_worker == row.worker:
            match.own = holder
        elif {named.external_id, row.receipt} & self.settled_and_erased:
            return Match(named=named, left_out="erased")
        elif holder and not self._is_abandoned(holder):
            return Match(named=named, left_out="conflicts" if row.is_finished else "unfinished")
        match.id_is_held = bool(holder)
        if not match.own or self._is_abandoned(match.own):
            match.claim = self._claim_for(match)
        if not row.is_finished and not (match.submission and match.submission.submitted_at):
            return Match(named=named, left_out="unfinished")
        return match

    def _claim_for(self, match: Match) -> Submission | None:
        row = match.named.row
        sent = self.by_receipt.get(row.receipt)
        if sent and sent is match.own:
            return None
        if row.receipt and row.receipt not in self.receipts_used and not sent:
            self.receipts_used.add(row.receipt)
            match.free_receipt = row.receipt
            return None
        candidates = [sent] if sent and self._is_open_to(sent, row.worker) else []
        match.foreign_receipt = bool(row.receipt) and not candidates
        finished = [
            one
            for one in self.by_id[match.named.external_id]
            if one.submitted_at and one.claimed_worker and self._is_open_to(one, row.worker)
        ]
        candidates = candidates or sorted(finished, key=lambda one: (one.submitted_at, one.id))
        if not candidates:
            return None
        self.receipts_used.add(candidates[-1].receipt)
        return candidates[-1]

    def _is_open_to(self, one: Submission, worker: str) -> bool:
        is_free = not (one.worker_id or one.preview or one.receipt in self.receipts_used)
        return is_free and one.claimed_worker in (None, worker)

    def _is_abandoned(self, one: Submission) -> bool:
        return not one.submitted_at and one.decision == "pending" and one.id not in self.proposed
