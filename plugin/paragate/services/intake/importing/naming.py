"""Give each row the id under which it is paid. Work that is already here keeps the id it has.

This is what keeps a file without ids, or a longer download, from paying anybody again.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import select

from paragate.platforms.result_rows import ResultRow
from paragate.services.core.backend import Transaction
from paragate.services.intake.identity import Name
from paragate.services.intake.importing.content import (
    Content,
    contains,
    stored_wordings,
    wording_of,
    written,
)
from paragate.store.tables import StoredSet, Submission

MADE_UP = "file-"
_IDS_PER_QUERY = 5_000


@dataclass(frozen=True, kw_only=True, slots=True)
class NamedRow:
    row: ResultRow
    external_id: str
    is_whole: bool = True  # false: the submission may have sets that the row does not name
    named_as: str | None = None  # the file's own id for it, where the page's id stands

    @property
    def name(self) -> Name:
        return Name(worker=self.row.worker, submission=self.external_id, receipt=self.row.receipt)


async def name_rows(
    tx: Transaction, project_id: str, by_worker: dict[str, list[ResultRow]], taken: set[str]
) -> list[NamedRow]:
    """`taken` holds every id that the file has or was given so far. It is added to."""
    theirs = (Submission.claimed_worker.in_(by_worker), Submission.preview.is_(False))
    stored: dict[str, list[Any]] = defaultdict(list)
    columns = select(
        Submission.id,
        Submission.project_id,
        Submission.claimed_worker,
        Submission.worker_id,
        Submission.external_id,
        Submission.receipt,
        Submission.submitted_at,
    )
    for one in await tx.db.execute(columns.where(*theirs).order_by(Submission.id)):
        if one.project_id == project_id:  # in the query, it would pick the wrong index
            stored[one.claimed_worker].append(one)
    ids = [one.id for own in stored.values() for one in own]
    contents: dict[int, Content] = {}
    for start in range(0, len(ids), _IDS_PER_QUERY):
        some = StoredSet.submission_id.in_(ids[start : start + _IDS_PER_QUERY])
        contents |= await stored_wordings(tx, some)
    named = []
    for worker, rows in by_worker.items():
        for row in _Namer(tx, project_id, stored[worker], contents, taken).named(rows):
            named.append(await _under_claimed_id(tx, project_id, row, taken))
    return named


class _Namer:
    """For one worker's rows."""

    def __init__(
        self,
        tx: Transaction,
        project_id: str,
        stored: Sequence[Any],
        contents: dict[int, Content],
        taken: set[str],
    ) -> None:
        self._tx, self._project_id, self._contents, self._taken = tx, project_id, contents, taken
        self._ids = {one.external_id for one in stored if one.worker_id}
        self._by_receipt = {one.receipt: one for one in stored}
        self._on_prompt: dict[str, list[Any]] = defaultdict(list)
        for one in stored:
            for prompt in contents.get(one.id, ()):
                self._on_prompt[prompt].append(one)
        self._goes: dict[str, list[datetime | None]] = defaultdict(list)
        self._accounted_for: set[tuple[int, str]] = set()  # stored sets that a row stands for

    def named(self, rows: Sequence[ResultRow]) -> list[NamedRow]:
        contents = [wording_of((one.prompt.text, one.texts) for one in row.sets) for row in rows]
        # Sure matches come first, so that a loose one cannot take their place.
        sure = [self._known(row, content) for row, content in zip(rows, contents, strict=True)]
        return [
            found or self._grown(row, content) or self._new(row, content)
            for found, row, content in zip(sure, rows, contents, strict=True)
        ]

    def _known(self, row: ResultRow, content: Content) -> NamedRow | None:
        if row.submission and (row.submission in self._ids or not content):
            return NamedRow(row=row, external_id=row.submission)
        same = [one for one in self._near(content) if contains(self._contents[one.id], content)]
        sent = self._by_receipt.get(row.receipt)
        is_unnamed = sent and sent.worker_id and sent.external_id not in self._taken
        if sent and is_unnamed and (not row.submission or _is_made_up(sent) or sent in same):
            return self._as(sent, row, content)
        if row.submission:
            for one in same:
                if _is_made_up(one) and one.external_id not in self._taken:
                    return self._as(one, row, content)
            return NamedRow(row=row, external_id=row.submission)
        for one in same:
            if one.worker_id:
                return self._as(one, replace(row, sets=(), receipt=None), content)
        for one in same if not row.receipt else ():
            if written(self._contents[one.id]) == written(content):  # the host lost the receipt
                return self._new(replace(row, receipt=one.receipt), content)
        return None

    def _grown(self, row: ResultRow, content: Content) -> NamedRow | None:
        """A set that has gained or changed a text since the last download."""
        for one in self._near(content) if not row.receipt else ():
            stored = self._contents[one.id]
            is_free = not any((one.id, prompt) in self._accounted_for for prompt in content)
            shares_text = any(set(texts) & set(stored.get(p, ())) for p, texts in content.items())
            if one.worker_id and is_free and (shares_text or one.submitted_at == row.at):
                return replace(self._as(one, row, content), is_whole=False)
        return None

    def _new(self, row: ResultRow, content: Content) -> NamedRow:
        # The same again after erasure, so that what was paid is still recognised.
        work = json.dumps(content, sort_keys=True)
        go = str(self._go_at(work, row.at))
        digest = self._tx.signer.digest("imported", self._project_id, row.worker, work, go)
        return NamedRow(row=row, external_id=MADE_UP + digest[:24])

    def _go_at(self, work: str, at: datetime | None) -> int:
        """The same words at another time are another go. A spreadsheet may drop the seconds."""
        goes = self._goes[work]
        for number, earlier in enumerate(goes):
            if not at or not earlier or abs(at - earlier) <= timedelta(minutes=1):
                return number
        goes.append(at)
        return len(goes) - 1

    def _near(self, content: Content) -> Iterable[Any]:
        return {one.id: one for key in content for one in self._on_prompt.get(key, ())}.values()

    def _as(self, stored: Any, row: ResultRow, content: Content) -> NamedRow:
        self._taken.add(stored.external_id)
        self._accounted_for.update((stored.id, prompt) for prompt in content)
        return NamedRow(row=row, external_id=stored.external_id)


def _is_made_up(stored: Any) -> bool:
    return bool(stored.worker_id and stored.external_id.startswith(MADE_UP))


async def _under_claimed_id(
    tx: Transaction, project_id: str, named: NamedRow, taken: set[str]
) -> NamedRow:
    """A file with receipts and no ids: the page's id stands, unless anybody else has named it."""
    row = named.row
    if row.submission or not row.receipt or named.external_id in taken:
        return named
    in_project = select(Submission).filter_by(project_id=project_id)
    claim = await tx.db.scalar(in_project.filter_by(receipt=row.receipt, claimed_worker=row.worker))
    if not claim or not claim.external_id or claim.external_id in taken:
        return named
    namesakes = await tx.db.scalars(in_project.filter_by(external_id=claim.external_id))
    if any(one.worker_id or one.claimed_worker != row.worker for one in namesakes):
        return named
    taken.add(claim.external_id)
    return replace(named, external_id=claim.external_id, named_as=named.external_id)
