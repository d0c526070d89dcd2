"""Send one event as Standard Webhooks specifies."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import aiohttp
from standardwebhooks.webhooks import Webhook

from paragate.platforms.attempt import TIMEOUT, Attempt, retry_after


async def send_webhook(
    http: aiohttp.ClientSession,
    *,
    url: str,
    secrets: Sequence[str],
    message_id: str,
    event: dict[str, Any],
) -> Attempt:
    """It carries a signature for each secret, and a receiver accepts any one of them."""
    body = json.dumps(event)
    now = datetime.now(UTC)
    headers = {
        "Content-Type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(Webhook(one).sign(message_id, now, body) for one in secrets),
    }
    try:
        async with http.post(
            url, data=body, headers=headers, allow_redirects=False, timeout=TIMEOUT
        ) as response:
            detail = f"HTTP {response.status}"
            if 200 <= response.status < 300:
                return Attempt(result="delivered", detail=detail)
            if response.status == 410:
                return Attempt(result="gone", detail=detail)
            return Attempt(result="retry", detail=detail, retry_after=retry_after(response))
    except (aiohttp.ClientError, TimeoutError) as error:
        return Attempt(result="retry", detail=f"No answer: {type(error).__name__}")
