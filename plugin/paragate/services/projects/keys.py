"""Requester keys. Only their keyed hashes are stored."""

import hmac
import secrets
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, cast, get_args

from sqlalchemy import select

from paragate.errors import ConflictError, ForbiddenError, NotFoundError, UnauthorizedError
from paragate.services.core.audit import audit
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.fields import Id, RequesterInput
from paragate.store.paging import Page, PageQuery, newest_first
from paragate.store.tables import ApiKey

Role = Literal["read", "review", "admin"]  # each may do what those before it may
_ROLES = get_args(Role)
_KEYS_LOCK = "keys"
_CONFIGURED_NAME = "PARAGATE_API_KEY"
_RESERVED_NAMES = (_CONFIGURED_NAME, "policy", "deadline", "platform", "worker")
_AN_ADMIN_KEY = select(ApiKey.id).filter_by(role="admin", revoked_at=None).limit(1)


class NewKey(RequesterInput):
    name: Id
    role: Role


class KeyQuery(PageQuery):
    role: Role | None = None
    revoked: bool | None = None


@dataclass(frozen=True, kw_only=True)
class KeyView:
    id: int
    name: str
    role: Role
    created_at: datetime
    revoked_at: datetime | None


@dataclass(frozen=True, kw_only=True)
class IssuedKey(KeyView):
    key: str


@dataclass(frozen=True, kw_only=True)
class Requester:
    name: str
    role: Role
    key_digest: str

    def may(self, role: Role) -> bool:
        return _ROLES.index(self.role) >= _ROLES.index(role)

    def require(self, role: Role) -> None:
        if not self.may(role):
            raise ForbiddenError(f"This needs a key with the role {role}; yours has {self.role}.")


async def make_key(tx: Transaction, name: str, role: Role) -> tuple[ApiKey, str]:
    key = f"pg_{secrets.token_urlsafe(32)}"
    row = ApiKey(name=name, role=role, digest=tx.signer.digest("key", key), created_at=tx.now)
    tx.db.add(row)
    await tx.db.flush()
    return row, key


async def make_first_key(backend: Backend) -> str | None:
    """An admin key, where the server would otherwise have none."""
    if backend.settings.api_key:
        return None
    async with backend.write(_KEYS_LOCK) as tx:
        if await tx.db.scalar(_AN_ADMIN_KEY):
            return None
        _, key = await make_key(tx, "first key", "admin")
        return key


async def requester_with_key(backend: Backend, key: str) -> Requester:
    return await requester_with_digest(backend, backend.signer.digest("key", key))


async def requester_with_digest(backend: Backend, digest: str) -> Requester:
    if (configured := backend.settings.api_key) and hmac.compare_digest(
        digest, backend.signer.digest("key", configured.get_secret_value())
    ):
        return Requester(name=_CONFIGURED_NAME, role="admin", key_digest=digest)
    async with backend.read() as tx:
        row = await tx.db.scalar(select(ApiKey).where(ApiKey.digest == digest))
    if row is None or row.revoked_at:
        raise UnauthorizedError("The requester key is not valid on this server, or was revoked.")
    return Requester(name=row.name, role=cast(Role, row.role), key_digest=digest)


async def issue_key(backend: Backend, wanted: NewKey, actor: str) -> IssuedKey:
    async with backend.write(_KEYS_LOCK) as tx:
        # The name stands for the person in the audit trail and in reviewers' agreement.
        taken = select(ApiKey.id).filter_by(name=wanted.name, revoked_at=None)
        if wanted.name in _RESERVED_NAMES or await tx.db.scalar(taken.limit(1)):
            raise ConflictError(f"The name {wanted.name!r} is in use. Choose another.")
        row, key = await make_key(tx, wanted.name, wanted.role)
        audit(tx, actor, "make_key", note=f"{row.name} ({row.role})")
        return IssuedKey(key=key, **vars(_view(row)))


async def revoke_key(backend: Backend, key_id: int, actor: str) -> KeyView:
    async with backend.write(_KEYS_LOCK) as tx:
        if not (row := await tx.db.get(ApiKey, key_id)):
            raise NotFoundError(f"There is no key {key_id}.")
        if not row.revoked_at:
            row.revoked_at = tx.now
            if not tx.settings.api_key and not await tx.db.scalar(_AN_ADMIN_KEY):
                raise ConflictError("This is the last admin key. Make another before revoking it.")
            audit(tx, actor, "revoke_key", note=row.name)
        return _view(row)


async def list_keys(tx: Transaction, query: KeyQuery) -> Page[KeyView]:
    rows = select(ApiKey)
    if query.role:
        rows = rows.filter_by(role=query.role)
    if query.revoked is not None:
        rows = rows.where(ApiKey.revoked_at.is_not(None) == query.revoked)
    page = await newest_first(tx.db, rows, ApiKey.id, query)
    return Page(items=[_view(row) for row, _ in page.items], next=page.next)


def _view(row: ApiKey) -> KeyView:
    return KeyView(
        id=row.id,
        name=row.name,
        role=cast(Role, row.role),
        created_at=row.created_at,
        revoked_at=row.revoked_at,
    )
