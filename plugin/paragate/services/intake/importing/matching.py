"""What each row would change. Nothing is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from paragate.platforms.protocol import Listing
from paragate.platforms.statuses import CLOSED, WITHDRAWN
from paragate.services.core.backend import Transaction
from paragate.services.intake.identity import Identities, Identity
from paragate.services.intake.importing.content import Content, content_of, stored_contents, written
from paragate.services.intake.importing.naming import NamedRow
from paragate.services.payments import lifecycle
from paragate.store.tables import StoredSet

LeftOut = Literal["erased", "unfinished", "conflicts"]


@dataclass(frozen=True, kw_only=True)
class Match:
    named: NamedRow
    identity: Identity
    stored: Content
    given: Content
    is_current: bool

    @property
    def left_out(self) -> LeftOut | None:
        identity, submission = self.identity, self.identity.submission
        if identity.is_erased:
            return "erased"
        if not self.named.row.is_finished and not (submission and submission.submitted_at):
            return "unfinished"
        return "conflicts" if identity.refusal else None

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
    def brings_closure(self) -> bool:
        """It is closed, or open again, before its work is here. That work must not be paid."""
        status, own = self.named.row.status, self.identity.own
        if own:
            concerns_closure = status in CLOSED or own.platform_status in CLOSED
            return concerns_closure and lifecycle.is_news(own, status, is_current=self.is_current)
        return status in CLOSED and self.identity.closed_as not in (status, WITHDRAWN)

    @property
    def changes(self) -> bool:
        if self.left_out:
            return self.left_out == "unfinished" and self.brings_closure
        if not (own := self.identity.own) or self.identity.claim or self.brings_text:
            return True
        is_unnoticed = lifecycle.lacks_work(own) and not own.listed_at
        status = self.named.row.status
        return is_unnoticed or lifecycle.is_news(own, status, is_current=self.is_current)


async def match_rows(
    tx: Transaction,
    project_id: str,
    identities: Identities,
    rows: Sequence[NamedRow],
    listing: Listing,
) -> list[Match]:
    """The rows have different ids."""
    found = [identities.match(named.name, "listing") for named in rows]
    compared = [
        one.submission.id
        for named, one in zip(rows, found, strict=True)
        if one.submission and (named.row.sets or one.claim)
    ]
    contents = await stored_contents(tx, StoredSet.submission_id.in_(compared))
    return [
        Match(
            named=named,
            identity=identity,
            stored=contents.get(identity.submission.id, {}) if identity.submission else {},
            given=content_of(project_id, named.row),
            is_current=listing.is_current,
        )
        for named, identity in zip(rows, found, strict=True)
    ]
