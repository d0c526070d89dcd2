"""Structured logs on stderr. No token, worker id or text goes into them."""

import sys
import traceback

import structlog

log: structlog.stdlib.BoundLogger = structlog.wrap_logger(
    structlog.PrintLogger(sys.stderr),
    processors=[
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper("iso"),
        structlog.processors.JSONRenderer(),
    ],
)


def log_failure(event: str, error: BaseException, **context: str) -> None:
    """Where it failed, without the message, which may quote a worker."""
    places = [f"{at.filename}:{at.lineno}" for at in traceback.extract_tb(error.__traceback__)]
    log.error(event, error=type(error).__name__, places=places, **context)
