"""One request, as a handler sees it: who is asking, and what they sent."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from aiohttp import web

from paragate.errors import MalformedInputError, TooLargeError, UnauthorizedError
from paragate.services.backend import Backend
from paragate.services.keys import Requester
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
        with self._reading():
            return (await self.request.read()).decode("utf-8-sig")

    async def form(self) -> dict[str, str]:
        with self._reading():
            fields = await self.request.post()
        return {name: value for name, value in fields.items() if isinstance(value, str)}

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except web.HTTPRequestEntityTooLarge:
            raise _too_large(self.request.client_max_size) from None
        except UnicodeDecodeError as error:
            raise MalformedInputError(f"The body is not UTF-8: see byte {error.start}.") from None
        except (web.RequestPayloadError, ConnectionError, ValueError, LookupError):
            raise MalformedInputError("The body is cut off, or not as its headers say.") from None


def _too_large(limit: int) -> TooLargeError:
    return TooLargeError(f"The body is too large: the limit is {limit:,} bytes.")
