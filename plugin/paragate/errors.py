"""Every error that Paragate raises on purpose. The message names the cause for the user."""

from collections.abc import Sequence

from pydantic import ValidationError

_PROBLEMS_SHOWN = 10


class ParagateError(Exception):
    status = 500
    code = "internal"

    def __init__(self, message: str, **details: str) -> None:
        super().__init__(message)
        self.details = details


class MalformedInputError(ParagateError):
    """The bytes cannot be read at all."""

    status = 400
    code = "malformed"


class InvalidInputError(ParagateError):
    """The input was read, and something in it is wrong."""

    status = 422
    code = "invalid"


class TooLargeError(ParagateError):
    status = 413
    code = "too_large"


class UnauthorizedError(ParagateError):
    status = 401
    code = "unauthorized"


class ForbiddenError(ParagateError):
    status = 403
    code = "forbidden"


class WorkerBlockedError(ForbiddenError):
    code = "worker_blocked"


class NotFoundError(ParagateError):
    status = 404
    code = "not_found"


class ConflictError(ParagateError):
    status = 409
    code = "conflict"


class TooManyRequestsError(ParagateError):
    status = 429
    code = "too_many_requests"


class UnavailableError(ParagateError):
    """A model, the database or a platform cannot be reached. Trying again may work."""

    status = 503
    code = "unavailable"


def explain(error: ValidationError) -> str:
    """The first few faults, each with its place. The input is not echoed: it may be huge."""
    faults = []
    for fault in error.errors(include_url=False, include_input=False)[:5]:
        place = ".".join(str(part)[:80] for part in fault["loc"])
        message = fault["msg"].removeprefix("Value error, ")
        faults.append(f"{place}: {message}" if place else message)
    return "; ".join(faults)


def bad_rows(problems: Sequence[tuple[int, str]]) -> InvalidInputError:
    ordered = sorted(set(problems))
    report = [f"Line {line}: {problem}." for line, problem in ordered[:_PROBLEMS_SHOWN]]
    if len(ordered) > _PROBLEMS_SHOWN:
        report.append(f"And {len(ordered) - _PROBLEMS_SHOWN:,} more.")
    return InvalidInputError("\n".join(report))
