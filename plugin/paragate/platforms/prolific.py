"""The calls that Paragate makes to Prolific's API."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, TypeVar

import aiohttp
from pydantic import AliasChoices, BaseModel, Field, ValidationError
from yarl import URL

from paragate.errors import UnavailableError
from paragate.platforms.attempt import TIMEOUT, Attempt, retry_after
from paragate.settings import Settings

COMPLETION_URL = URL("https://app.prolific.com/submissions/complete")
PAID = ("APPROVED", "PARTIALLY APPROVED")
CLOSED_UNPAID = ("RETURNED", "TIMED-OUT", "SCREENED OUT")

Answer = TypeVar("Answer", bound=BaseModel)

# Prolific wants at least 100 characters, which this alone provides.
_REJECTION = (
    "We are sorry, but this submission does not follow the task's instructions, which ask for"
    " each sentence to be said again in your own words."
)


class ProlificError(UnavailableError):
    def __init__(self, message: str, http_status: int = 0, wait: timedelta = timedelta(0)) -> None:
        super().__init__(message)
        self.http_status, self.wait = http_status, wait


class ProlificSubmission(BaseModel):
    id: str
    participant: str = Field(validation_alias=AliasChoices("participant", "participant_id"))
    status: str
    study_id: str | None = None


class _Page(BaseModel):
    results: list[ProlificSubmission]
    links: dict[str, Any] = Field(default={}, validation_alias="_links")

    @property
    def is_last(self) -> bool:
        following = self.links.get("next")
        return not (following.get("href") if isinstance(following, dict) else following)


class _CompletionCode(BaseModel):
    actions: list[dict[str, Any]] = []


class _Study(BaseModel):
    completion_codes: list[_CompletionCode] = []


class Prolific:
    def __init__(self, http: aiohttp.ClientSession, settings: Settings) -> None:
        self._http, self._base = http, URL(settings.prolific_url)
        self._token = settings.prolific_token

    async def submission(self, submission_id: str) -> ProlificSubmission:
        return await self._get(ProlificSubmission, self._url("submissions", submission_id))

    async def submissions(self, study: str) -> list[ProlificSubmission]:
        found: list[ProlificSubmission] = []
        for number in range(1, 10_000):
            url = self._url("submissions").with_query(study=study, page=number, page_size=100)
            page = await self._get(_Page, url)
            found += page.results
            if page.is_last:
                break
        return found

    async def approves_by_itself(self, study: str) -> bool:
        codes = (await self._get(_Study, self._url("studies", study))).completion_codes
        actions = [action.get("action") for code in codes for action in code.actions]
        return "AUTOMATICALLY_APPROVE" in actions

    async def approve(self, submission_id: str) -> Attempt:
        return await self._change(submission_id, "transition", {"action": "APPROVE"}, PAID)

    async def reject(self, submission_id: str, reasons: Sequence[str]) -> Attempt:
        body = {
            "action": "REJECT",
            "message": " ".join([_REJECTION, *reasons]),
            "rejection_category": "FAILED_INSTRUCTIONS",
        }
        return await self._change(submission_id, "transition", body, ("REJECTED",))

    async def request_return(self, submission_id: str, reasons: Sequence[str]) -> Attempt:
        body = {"request_return_reasons": list(reasons)}
        return await self._change(submission_id, "request-return", body, ("RETURNED",))

    async def _change(
        self, submission_id: str, verb: str, body: dict[str, Any], wanted: tuple[str, ...]
    ) -> Attempt:
        try:
            await self._request("POST", self._url("submissions", submission_id, verb), body)
        except ProlificError as error:
            if error.http_status in (400, 403, 409, 422):
                return await self._understand_refusal(submission_id, wanted, error)
            unknown = error.http_status == 404
            return Attempt(
                result="refused" if unknown else "retry", detail=str(error), retry_after=error.wait
            )
        return Attempt(result="delivered", detail="Prolific accepted it.")

    async def _understand_refusal(
        self, submission_id: str, wanted: tuple[str, ...], refusal: ProlificError
    ) -> Attempt:
        """The submission's status says whether waiting can help."""
        try:
            status = (await self.submission(submission_id)).status
        except ProlificError as error:
            return Attempt(result="retry", detail=str(error), retry_after=error.wait)
        detail = f"{refusal} The submission is {status} there."
        if status in wanted:
            return Attempt(result="delivered", detail=detail)
        # An approval can fail just after the worker finishes and work minutes later.
        too_early = status in ("RESERVED", "ACTIVE") or (
            status == "AWAITING REVIEW" and wanted == PAID
        )
        return Attempt(result="retry" if too_early else "refused", detail=detail)

    def _url(self, resource: str, *ids: str) -> URL:
        # Ids come from pages' addresses, and the token has full rights.
        if not all(part.isascii() and part.replace("-", "").isalnum() for part in ids):
            raise ProlificError("That is not a Prolific id.", http_status=404)
        return self._base.joinpath(resource, *ids, "")

    async def _get(self, answer: type[Answer], url: URL) -> Answer:
        try:
            return answer.model_validate_json(await self._request("GET", url))
        except ValidationError:
            raise ProlificError("Prolific's answer does not have the expected form.") from None

    async def _request(self, method: str, url: URL, body: Any = None) -> bytes:
        if not self._token:
            raise ProlificError("PARAGATE_PROLIFIC_TOKEN is not set.")
        headers = {"Authorization": f"Token {self._token.get_secret_value()}"}
        try:
            async with self._http.request(
                method, url, json=body, headers=headers, allow_redirects=False, timeout=TIMEOUT
            ) as response:
                if not 200 <= response.status < 300:
                    message = f"Prolific answered HTTP {response.status}."
                    raise ProlificError(message, response.status, retry_after(response))
                return await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise ProlificError(f"Prolific did not answer: {type(error).__name__}.") from error
