"""Tie a submission to a worker and to the platform's id for it. Until then both are claims.

Sessions, the gate call, results files and platforms all verify by these rules.
"""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Self

from sqlalchemy import bindparam, select

from paragate.platforms.statuses import CLOSED
from paragate.services.core.backend import Transaction, worker_lock
from paragate.services.intake.terms import fix_terms
from paragate.services.payments import lifecycle
from paragate.services.payments.tombstones import closed_digest, settled_digest, tombstones_among
from paragate.services.reputation.standing import ensure_worker
from paragate.store.statements import locked, many
from paragate.store.tables import Project, Submission, Tombstone, Worker

# Who says that a worker and an id belong together.
Voucher = Literal[
    "session",  # whoever opens it; no work exists yet
    "gate",  # the requester, who must give the receipt, since anyone can claim the ids
    "listing",  # the platform's own record, which outranks any session under way
]

_IN_PROJECT = select(Submission.id).filter_by(project_id=bindparam("project"))
_WITH_ID = _IN_PROJECT.where(
    Submission.external_id.in_(many("ids")),
    Submission.worker_id.is_not(None) | Submission.submitted_at.is_not(None) | Submission.displaced,
)
_WITH_RECEIPT = _IN_PROJECT.where(Submission.receipt.in_(many("receipts")))
_NAMED = select(Submission).where(Submission.id.in_(_WITH_ID.union_all(_WITH_RECEIPT)))
_NAMED_LOCKED = locked(_NAMED.order_by(Submission.id), Submission)


@dataclass(frozen=True, kw_only=True)
class Name:
    worker: str
    submission: str
    receipt: str | None = None


@dataclass(kw_only=True)
class Identity:
    """What a name refers to."""

    name: Name
    refusal: str | None = None  # why it cannot have the id
    is_erased: bool = False
    own: Submission | None = None  # verified as this worker's, under this id
    claim: Submission | None = None  # unverified, and to be verified by this name
    free_receipt: str | None = None  # the widget may yet deliver under it
    foreign_receipt: str | None = None  # why the receipt is not this worker's
    closed_as: str | None = None  # the platform's status, from before anything was stored

    @property
    def submission(self) -> Submission | None:
        return self.claim or self.own


def new_receipt() -> str:
    # Starts with a letter, so that a spreadsheet of results never reads it as a formula.
    return f"r{secrets.token_hex(16)}"


def new_submission(
    project: Project, receipt: str | None, opened_at: datetime, abandon_at: datetime | None = None
) -> Submission:
    submission = Submission(
        project_id=project.id, receipt=receipt or new_receipt(), opened_at=opened_at
    )
    fix_terms(submission, project)
    lifecycle.begin(submission, abandon_at)
    return submission


def receipt_lock(project_id: str, receipt: str) -> str:
    return f"receipt:{project_id}:{receipt}"


def locks_for(project_id: str, names: Sequence[Name]) -> list[str]:
    return [
        *(worker_lock(name.worker) for name in names),
        *(f"id:{project_id}:{name.submission}" for name in names),
        *(receipt_lock(project_id, name.receipt) for name in names if name.receipt),
    ]


class Identities:
    """What is stored under some names. To verify, hold `locks_for` them and load with `lock`."""

    def __init__(
        self,
        tx: Transaction,
        project: Project,
        stored: Sequence[Submission],
        tombstones: dict[str, Tombstone],
    ) -> None:
        self._tx, self._project, self._tombstones = tx, project, tombstones
        self._by_receipt = {one.receipt: one for one in stored}
        self._holders = {one.external_id: one for one in stored if one.worker_id}
        self._claims: dict[str | None, list[Submission]] = defaultdict(list)
        for one in stored:
            self._claims[one.external_id].append(one)
        self._receipts_used: set[str] = set()
        self._workers: dict[str, Worker] = {}

    @classmethod
    async def load(
        cls, tx: Transaction, project_id: str, names: Sequence[Name], *, lock: bool = False
    ) -> Self:
        ids = [name.submission for name in names]
        receipts = [name.receipt for name in names if name.receipt]
        named = {"project": project_id, "ids": ids, "receipts": receipts}
        stored = (await tx.db.scalars(_NAMED_LOCKED if lock else _NAMED, named)).all()
        digests = [settled_digest(tx, project_id, one) for one in ids + receipts]
        digests += [closed_digest(tx, project_id, one.submission, one.worker) for one in names]
        return cls(tx, await tx.project(project_id), stored, await tombstones_among(tx, digests))

    def own(self, name: Name) -> Submission | None:
        holder = self._holders.get(name.submission)
        return holder if holder and holder.claimed_worker == name.worker else None

    def received(self, names: Sequence[Name]) -> dict[Name, Submission]:
        """Verified work that has arrived. Neither its id nor its worker can change any more."""
        return {name: own for name in names if (own := self.own(name)) and own.submitted_at}

    def displaced(self, name: Name) -> Submission | None:
        """This worker's session from before the id passed to another."""
        earlier = (one for one in self._claims_of(name) if one.displaced)
        return max(earlier, key=lambda one: one.id, default=None)

    def match(self, name: Name, voucher: Voucher) -> Identity:
        """Writes nothing."""
        identity = Identity(name=name, own=self.own(name))
        if identity.own and not _is_vacant(identity.own):
            return identity
        holder = self._holders.get(name.submission)
        if not identity.own and (erased := self._erased(name)):
            settled = "paid" if erased.decision == "pay" else "rejected"
            identity.refusal = f"The submission {name.submission!r} is already {settled}."
            identity.is_erased = True
        elif holder and not identity.own and not _is_vacant(holder):
            identity.refusal = f"The submission {name.submission!r} belongs to another worker."
        else:
            self._find_claim(identity, voucher)
            is_others = holder and not identity.submission and holder.abandon_at
            if is_others and voucher == "gate" and not identity.foreign_receipt:
                identity.refusal = f"Another worker is still working on {name.submission!r}."
        closed = closed_digest(self._tx, self._project.id, name.submission, name.worker)
        if left := self._tombstones.get(closed):
            identity.closed_as = left.platform_status
        return identity

    async def worker(self, name: str) -> Worker:
        if name not in self._workers:
            self._workers[name] = await ensure_worker(self._tx, name)
        return self._workers[name]

    async def verify(
        self,
        identity: Identity,
        *,
        opened_at: datetime | None = None,
        abandon_at: datetime | None = None,
    ) -> Submission:
        """Its submission, which is new if nothing is stored for it."""
        tx, name = self._tx, identity.name
        if identity.own and not identity.claim:
            return identity.own
        worker = await self.worker(name.worker)
        submission = identity.claim or new_submission(
            self._project, identity.free_receipt, opened_at or tx.now, abandon_at
        )
        if holder := self._holders.get(name.submission):
            # Platforms hand an abandoned submission's id to the next worker.
            if holder is identity.own and holder.platform_status in CLOSED:
                identity.closed_as = holder.platform_status
            lifecycle.displace(tx, holder, submission)
            await tx.db.flush()
        lifecycle.verify(tx, submission, worker, name.submission, identity.closed_as)
        tx.db.add(submission)
        self._holders[name.submission] = self._by_receipt[submission.receipt] = submission
        return submission

    def _find_claim(self, identity: Identity, voucher: Voucher) -> None:
        name = identity.name
        sent = self._by_receipt.get(name.receipt or "")
        if sent and sent is identity.own:
            return
        if name.receipt and not (sent and sent.preview):
            if name.receipt in self._receipts_used or (sent and sent.worker_id):
                identity.foreign_receipt = (
                    "This receipt already belongs to another submission or worker."
                )
            elif sent and sent.claimed_worker not in (None, name.worker):
                identity.foreign_receipt = (
                    "This receipt was issued to another worker id than the one named."
                )
            elif sent:
                identity.claim = sent
            else:
                identity.free_receipt = name.receipt
        if not identity.claim and voucher == "listing" and not identity.free_receipt:
            finished = (one for one in self._claims_of(name) if one.submitted_at)
            identity.claim = max(finished, key=lambda one: (one.submitted_at, one.id), default=None)
        elif not identity.claim and voucher == "gate" and not identity.own:
            identity.claim = self.displaced(name)
        if voucher == "listing" and (used := identity.claim or identity.free_receipt):
            # A listing's rows are all matched before any is verified.
            self._receipts_used.add(used if isinstance(used, str) else used.receipt)

    def _claims_of(self, name: Name) -> list[Submission]:
        return [
            one
            for one in self._claims[name.submission]
            if one.claimed_worker == name.worker
            and not (one.worker_id or one.receipt in self._receipts_used)
        ]

    def _erased(self, name: Name) -> Tombstone | None:
        digests = (
            settled_digest(self._tx, self._project.id, one)
            for one in (name.submission, name.receipt)
            if one
        )
        return next(filter(None, map(self._tombstones.get, digests)), None)


def _is_vacant(submission: Submission) -> bool:
    """Nothing has come of it, so its id may go to another session."""
    return submission.state == "open" and not submission.upcoming
