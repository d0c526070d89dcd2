"""Requester keys. Only their keyed hashes are stored."""

import hmac
import secrets
from dataclasses import dataclass
from typing import Literal, cast, get_args

from sqlalchemy import select

from paragate.errors import ForbiddenError, UnauthorizedError
from paragate.services.backend import Backend, Transaction
from paragate.store.tables import ApiKey

Role = Literal["read", "review", "admin"]  # each may do what those before it may
_ROLES = get_args(Role)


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
    async with backend.write() as tx:
        usable = select(ApiKey.id).where(ApiKey.role == "admin", ApiKey.revoked_at.is_(None))
        if await tx.db.scalar(usable.limit(1)):
            return None
        _, key = await make_key(tx, "first key", "admin")
        return key


async def requester_with_key(backend: Backend, key: str) -> Requester:
    return await requester_with_digest(backend, backend.signer.digest("key", key))


async def requester_with_digest(backend: Backend, digest: str) -> Requester:
    if (configured := backend.settings.api_key) and hmac.compare_digest(
        digest, backend.signer.digest("key", configured.get_secret_value())
    ):
        return Requester(name="PARAGATE_API_KEY", role="admin", key_digest=digest)
    async with backend.read() as tx:
        row = await tx.db.scalar(select(ApiKey).where(ApiKey.digest == digest))
    if row is None or row.revoked_at:
        raise UnauthorizedError("The requester key is not valid on this server, or was revoked.")
    return Requester(name=row.name, role=cast(Role, row.role), key_digest=digest)
