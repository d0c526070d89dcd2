"""Errors as application/problem+json (RFC 9457)."""

from http import HTTPStatus
from typing import Any

from aiohttp import web
from pydantic import BaseModel, ConfigDict, ValidationError

from paragate.errors import InvalidInputError, MalformedInputError, ParagateError, explain
from paragate.logs import log_failure


class Problem(BaseModel):
    model_config = ConfigDict(extra="allow")

    type: str = "about:blank"
    title: str
    status: int
    code: str
    detail: str


def problem_for(error: Exception, **more: Any) -> Problem:
    if isinstance(error, ValidationError):
        unreadable = error.errors()[0]["type"] == "json_invalid"
        error = (MalformedInputError if unreadable else InvalidInputError)(explain(error))
    if isinstance(error, web.HTTPException):
        status, code = error.status, error.reason.lower().replace(" ", "_")
        detail = f"{error.reason}. /openapi.json lists every call."
    elif isinstance(error, ParagateError):
        status, code, detail = error.status, error.code, str(error)
        more |= error.details
    else:
        log_failure("request_failed", error)
        status, code, detail = 500, "internal", "The server failed. Its log says where."
    return Problem(title=HTTPStatus(status).phrase, status=status, code=code, detail=detail, **more)


def problem_response(error: Exception) -> web.Response:
    problem = problem_for(error)
    headers = {"WWW-Authenticate": "Bearer"} if problem.status == 401 else {}
    if isinstance(error, ParagateError) and problem.status in (429, 503):
        headers["Retry-After"] = error.details.get("retry_after", "1")
    if isinstance(error, web.HTTPMethodNotAllowed):
        headers["Allow"] = error.headers["Allow"]
    return web.Response(
        status=problem.status,
        body=problem.model_dump_json().encode(),
        content_type="application/problem+json",
        headers=headers,
    )
