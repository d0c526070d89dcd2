"""Calls for payment systems."""

import asyncio
import csv
import io
import time
from dataclasses import dataclass

from aiohttp import web
from pydantic import Field, field_validator

from paragate import limits
from paragate.corpus.records import spreadsheet_text
from paragate.platforms.registry import PLATFORMS
from paragate.services.core.fields import Id, RequesterInput
from paragate.services.payments import gate
from paragate.services.payments.gate import Gate, NamedGate, NamedSubmission
from paragate.web.call import Call
from paragate.web.routing import Routes

routes = Routes()

_SECONDS_FOR_DUE_DECISIONS = 5


class NamedSubmissions(RequesterInput):
    submissions: list[NamedSubmission] = Field(max_length=limits.GATE_BATCH)


class UploadQuery(RequesterInput):
    platform: str = Field(default="turk", json_schema_extra={"enum": ["turk", *PLATFORMS]})

    @field_validator("platform")
    @classmethod
    def _is_known(cls, platform: str) -> str:
        if platform not in ("turk", *PLATFORMS):
            raise ValueError(f"must be one of turk, {', '.join(PLATFORMS)}")
        return platform


@dataclass(frozen=True, kw_only=True)
class NamedGates:
    submissions: list[NamedGate]


@routes.get("/api/v1/projects/{project_id}/submissions/{submission}/gate", "read")
async def get_gate(call: Call, project_id: Id, submission: Id) -> Gate:
    """May this submission be paid? `pay` is final, and `reject` unless an appeal overturns it."""
    return await gate.read_gate(call.backend, project_id, submission)


@routes.post("/api/v1/projects/{project_id}/gate", "admin")
async def verify_and_gate(call: Call, project_id: Id, body: NamedSubmissions) -> NamedGates:
    """Say who sent each receipt, and get each submission's decision, in the same order.

    Waits a few seconds for decisions that are due. Ask again for those still `pending`.
    """
    gates = await gate.verify_and_gate(call.backend, project_id, body.submissions)
    give_up_at = time.monotonic() + _SECONDS_FOR_DUE_DECISIONS
    waited = False
    while time.monotonic() < give_up_at and await gate.are_due(call.backend, project_id, gates):
        await asyncio.sleep(0.1)
        waited = True
    if waited:
        gates = await gate.verify_and_gate(call.backend, project_id, body.submissions)
    return NamedGates(submissions=gates)


@routes.get("/api/v1/projects/{project_id}/decisions.csv", "read")
async def get_decisions_csv(call: Call, project_id: Id, query: UploadQuery) -> web.Response:
    """Final decisions for a platform's bulk upload, but for those that it has settled or closed.

    `turk`: AssignmentId, WorkerId, Approve and Reject. A platform with an API: the ids to approve.
    """
    file = io.StringIO()
    writer = csv.writer(file)
    if query.platform == "turk":
        writer.writerow(["AssignmentId", "WorkerId", "Approve", "Reject"])
    async for one in gate.final_decisions(call.backend, project_id):
        row = [str(one.external_id)]
        if query.platform == "turk":
            verdict = ["x", ""] if one.decision == "pay" else ["", " ".join(one.reasons)]
            row += [str(one.claimed_worker), *verdict]
        elif one.decision != "pay":
            continue
        # A negative number is no formula, and the platform must find the id as it is.
        writer.writerow(
            cell if cell[1:].isdecimal() and cell[0] == "-" else spreadsheet_text(cell)
            for cell in row
        )
    headers = {"Content-Disposition": f'attachment; filename="decisions-{query.platform}.csv"'}
    return web.Response(text=file.getvalue(), content_type="text/csv", headers=headers)
