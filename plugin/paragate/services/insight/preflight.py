"""What would stop a real launch."""

import asyncio
import secrets
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Literal

import aiohttp
from sqlalchemy import select
from yarl import URL

from paragate.checks.languages import LANGUAGES, other_languages
from paragate.platforms.attempt import TIMEOUT
from paragate.platforms.protocol import PlatformError
from paragate.platforms.webhook import send_webhook
from paragate.services.core.backend import Backend
from paragate.services.payments.reconcile import approves_by_itself
from paragate.services.payments.webhooks import PAUSED, secrets_of
from paragate.services.projects.options import ProjectOptions, options_of
from paragate.store.tables import Project, ProjectPrompt

PING = "project.ping"

Result = Literal["stops", "warns", "untried", "passes"]


@dataclass(frozen=True, kw_only=True)
class Check:
    name: str
    result: Result
    message: str


@dataclass(frozen=True, kw_only=True)
class Preflight:
    ready: bool  # everything was tried, and nothing stops a launch
    checks: list[Check]


async def preflight(
    backend: Backend, project: Project, http: aiohttp.ClientSession | None
) -> Preflight:
    """With `http`, it also calls the public address, the webhook and the platform."""
    options = options_of(project)
    address, webhook, study = await asyncio.gather(
        _address(backend.settings.public_url, http),
        _webhook(backend, project, http),
        _study(options, http),
    )
    found = {
        "address": address,
        "prompts": await _prompts(backend, project),
        "study": study,
        "identity": _identity(options),
        "webhook": webhook,
        "policy": _policy(project, options),
    }
    checks = [Check(name=name, result=one[0], message=one[1]) for name, one in found.items() if one]
    return Preflight(ready=all(one.result in ("warns", "passes") for one in checks), checks=checks)


async def _address(
    public_url: str | None, http: aiohttp.ClientSession | None
) -> tuple[Result, str]:
    advice = "Put the server behind an HTTPS address, and start it with --public-url set to that."
    if not public_url:
        return "stops", f"The server has no public address, so workers cannot reach it. {advice}"
    url = URL(public_url)
    if url.scheme != "https":
        return (
            "stops",
            f"{public_url} is plain HTTP, which platforms' pages refuse to load. {advice}",
        )
    if _is_private(url.host or ""):
        return "stops", f"{public_url} cannot be reached from the internet. {advice}"
    return await try_address(url, http) if http else ("untried", f"{public_url} is not tried yet.")


async def try_address(url: URL, http: aiohttp.ClientSession) -> tuple[Result, str]:
    try:
        async with http.get(url / "healthz", allow_redirects=False, timeout=TIMEOUT) as response:
            if response.status == 200:
                return "passes", f"{url} answers, and the models are ready."
            return "stops", f"{url / 'healthz'} answers HTTP {response.status} instead of 200."
    except (aiohttp.ClientError, TimeoutError) as error:
        return "stops", f"{url} does not answer this server: {type(error).__name__}."


def _is_private(host: str) -> bool:
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".localhost", ".local", ".internal"))


async def _prompts(backend: Backend, project: Project) -> tuple[Result, str]:
    confirmed = select(ProjectPrompt.text).filter_by(project_id=project.id, confirmed=True)
    async with backend.read() as tx:
        first = (await tx.db.scalars(confirmed.order_by(ProjectPrompt.position).limit(100))).all()
    language = LANGUAGES[options_of(project).language]
    for other, count in other_languages(first, language).items():
        return "stops", (
            f"{count} of the first {len(first)} prompts are in {other.name}, but the project's"
            f" language is {language.name}, so honest work on them would be misjudged."
        )
    if first and language.checks_off:
        return (
            "warns",
            f"In {language.name}, these checks are off: {', '.join(language.checks_off)}.",
        )
    if first:
        return "passes", "The project has prompts to deal."
    return "stops", (
        "The project has no prompts. The task link has nothing to show, and work on your own"
        " page's prompts stays pending until you confirm them."
    )


async def _study(
    options: ProjectOptions, http: aiohttp.ClientSession | None
) -> tuple[Result, str] | None:
    if not options.platform:
        return None
    if not (code := options.completion_code):
        return "stops", "No completion code is set, so workers cannot finish the study."
    if not http or not (platform := options.connect(http)):
        return "untried", f"{options.platform.title} has not been asked about {options.study} yet."
    try:
        study = await platform.study()
    except PlatformError as error:
        return "stops", f"The study {options.study} cannot be read. {error}"
    if study.approves_by_itself:
        return "stops", approves_by_itself(platform)
    if code not in study.completion_codes:
        return "stops", (
            f"The completion code {code} is not one of the study's, so {platform.title} would not"
            f" take it. The study has: {', '.join(study.completion_codes) or 'none'}."
        )
    return "passes", "The study waits for a review before it pays."


def _identity(options: ProjectOptions) -> tuple[Result, str]:
    if options.platform:
        return "passes", f"{options.platform.title} confirms who each worker is."
    if options.trust_url_ids:
        return "warns", "Ids in the link are believed, so give it only to people you trust."
    return "warns", (
        "Work stays pending until you confirm who sent it: import the platform's results file,"
        " or open the sessions from your own server."
    )


async def _webhook(
    backend: Backend, project: Project, http: aiohttp.ClientSession | None
) -> tuple[Result, str] | None:
    options = options_of(project)
    if not options.webhook_url:
        if options.platform:
            return None
        return "warns", "No webhook is set, so you pay from the decisions file or the gate call."
    if project.webhook_gone_at:
        return "stops", PAUSED
    if not http:
        return "untried", "The webhook has not been sent a test event yet."
    attempt = await send_webhook(
        http,
        url=str(options.webhook_url),
        secrets=secrets_of(project, backend.clock()),
        message_id=f"msg_{secrets.token_hex(16)}",
        event={
            "type": PING,
            "timestamp": backend.clock().isoformat(),
            "data": {"project": project.id},
        },
    )
    if attempt.result == "delivered":
        return "passes", f"The webhook accepted a signed {PING} event."
    return "stops", f"The webhook did not accept a signed {PING} event. {attempt.detail}."


def _policy(project: Project, options: ProjectOptions) -> tuple[Result, str]:
    if project.breaker_tripped_at:
        return "stops", "The breaker has paused automatic holds. Reset it on the overview."
    if options.shadow:
        return "warns", "Shadow mode pays everyone, and only records who would have been held."
    return "passes", "Doubtful work is held for review."
