"""Signed tokens, each bound to one purpose, and keyed hashes."""

import hmac
import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

import jwt

from paragate.errors import UnauthorizedError

Purpose = Literal["session", "status", "sign-in", "dashboard"]


@dataclass(frozen=True, kw_only=True)
class Signed:
    subject: str
    expires_at: datetime | None


class Signer:
    def __init__(self, secret: str) -> None:
        self._secret = secret

    def sign(self, purpose: Purpose, subject: str, expires_at: datetime | None = None) -> str:
        expiry = {"exp": expires_at} if expires_at else {}
        return jwt.encode({"aud": purpose, "sub": subject, **expiry}, self._secret, "HS256")

    def open(self, purpose: Purpose, token: str) -> Signed:
        """Checks the signature. The caller checks expiry, since late work is still taken."""
        try:
            claims = jwt.decode(
                token, self._secret, ["HS256"], {"verify_exp": False}, audience=purpose
            )
        except (jwt.InvalidTokenError, UnicodeError):
            raise UnauthorizedError(f"The {purpose} token is not valid on this server.") from None
        expires_at = datetime.fromtimestamp(claims["exp"], UTC) if "exp" in claims else None
        return Signed(subject=claims["sub"], expires_at=expires_at)

    def digest(self, *parts: str) -> str:
        return hmac.new(self._secret.encode(), json.dumps(parts).encode(), "sha256").hexdigest()
