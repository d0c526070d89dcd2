"""One request, as a handler sees it: who is asking, and what they sent."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from ipaddress import ip_address

from aiohttp import web

from paragate import limits
from paragate.errors import MalformedInputError, TooLargeError, UnauthorizedError, UnavailableError
from paragate.services.core.backend import Backend
from paragate.services.projects.keys import Requester
from paragate.web.state import STATE, State


@dataclass(slots=True)
class Call:
    request: web.Request
    requester: Requester | None = None

    @property
    def state(self) -> State:
        return self.request.app[STATE]

    @property
    def backend(self) -> Backend:
        return self.state.backend

    @property
    def actor(self) -> str:
        assert self.requester
        return self.requester.name

    @property
    def is_admin(self) -> bool:
        return bool(self.requester and self.requester.may("admin"))

    @property
    def address(self) -> str:
        """The caller's. Only a proxy on our own network is believed, for the hop that it saw."""
        peer = self.request.remote or ""
        forwarded = self.request.headers.get("X-Forwarded-For")
        if forwarded and peer and ip_address(peer).is_private:
            return forwarded.rpartition(",")[2].strip()[:64]
        return peer

    def url(self, path: str) -> str:
        """Without a public address, the one that the caller reached us by."""
        public = self.backend.settings.public_url
        return (public.rstrip("/") if public else f"http://{self.request.host}") + path

    def bearer(self, what: str) -> str:
        scheme, _, credential = self.request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not credential:
            raise UnauthorizedError(f"Send the {what} in the header `Authorization: Bearer …`.")
        return credential.strip()

    def allow_body(self, limit: int) -> None:
        if (self.request.content_length or 0) > limit:
            raise _too_large(limit)
        if limit != self.request.client_max_size:
            self.request = self.request.clone(client_max_size=limit)

    async def text(self) -> str:
        async with self._reading():
            return (await self.request.read()).decode("utf-8-sig")

    async def file(self) -> bytes:
        async with self._reading():
            return await self.request.read()

    async def form(self) -> dict[str, str]:
        async with self._reading():
            fields = await self.request.post()
        return {name: value for name, value in fields.items() if isinstance(value, str)}

    @asynccontextmanager
    async def _reading(self) -> AsyncIterator[None]:
        """Strangers' bodies are bounded in time, and the large ones in number."""
        length = self.request.content_length
        is_large = not self.requester and (length is None or length > limits.LARGE_BODY_BYTES)
        if is_large and self.state.large_bodies.locked():
            raise UnavailableError("The server is busy with other large bodies. Try again.")
        try:
            async with (
                self.state.large_bodies if is_large else nullcontext(),
                asyncio.timeout(None if self.requester else limits.SECONDS_TO_SEND_BODY),
            ):
                yield
        except web.HTTPRequestEntityTooLarge:
            raise _too_large(self.request.client_max_size) from None
        except UnicodeDecodeError as error:
            raise MalformedInputError(f"The body is not UTF-8: see byte {error.start}.") from None
        except (web.RequestPayloadError, OSError, ValueError, LookupError):
            raise MalformedInputError("The body is cut off, or not as its headers say.") from None


def _too_large(limit: int) -> TooLargeError:
    return TooLargeError(f"The body is too large: the limit is {limit:,} bytes.")
