"""Behaves as Prolific's API is documented to, faults included."""

import asyncio

from aiohttp import web

from tests.support.loopback import LoopbackServer

TOKEN = "prolific-test-token"


class FakeProlific(LoopbackServer):
    def __init__(self):
        self.studies = {"study1": [{"action": "MANUALLY_REVIEW"}]}
        self.submissions = {}
        self.payments = []
        self.messages = {}
        self.faults = []  # statuses for the next POSTs
        self.loses_next_answer = False
        self.is_down = False
        self.refuses_rejections = False
        self._paying = False

    def add(self, submission, participant, status="AWAITING REVIEW", study="study1"):
        self.submissions[submission] = {
            "id": submission,
            "participant": participant,
            "study_id": study,
            "status": status,
        }

    def status(self, submission):
        return self.submissions[submission]["status"]

    async def handle(self, request):
        if self.is_down:
            return _error(503)
        if request.headers.get("Authorization") != f"Token {TOKEN}":
            return _error(401)
        match request.method, request.path.removeprefix("/api/v1/").split("/"):
            case "GET", ["studies", study, ""] if study in self.studies:
                codes = [{"code": "DONE", "actions": self.studies[study]}]
                return web.json_response({"id": study, "completion_codes": codes})
            case "GET", ["submissions", ""] if request.query["study"] in self.studies:
                return self._list(request.query)
            case "GET", ["submissions", id_, ""] if id_ in self.submissions:
                return web.json_response(self.submissions[id_])
            case "POST", ["submissions", id_, verb, ""] if id_ in self.submissions:
                if self.faults:
                    return _error(self.faults.pop(0))
                return await self._change(self.submissions[id_], verb, await request.json())
        return _error(404)

    def _list(self, query):
        rows = [
            {"id": one["id"], "participant_id": one["participant"], "status": one["status"]}
            for one in self.submissions.values()
            if one["study_id"] == query["study"]
        ]
        page, size = int(query.get("page", 1)), min(100, int(query.get("page_size", 20)))
        if page > 1 and (page - 1) * size >= len(rows):
            return _error(404)
        following = {"href": f"?page={page + 1}" if page * size < len(rows) else None}
        shown = rows[(page - 1) * size : page * size]
        return web.json_response({"results": shown, "_links": {"next": following}})

    async def _change(self, submission, verb, body):
        if verb == "request-return":
            self.messages[submission["id"]] = " ".join(body["request_return_reasons"])
            return web.json_response(submission)
        wanted = {"APPROVE": "APPROVED", "REJECT": "REJECTED"}[body["action"]]
        if submission["status"] == wanted:
            return web.json_response(submission)
        if submission["status"] != "AWAITING REVIEW":
            return _error(400)
        if wanted == "REJECTED":
            category = body.get("rejection_category") in ("LOW_EFFORT", "FAILED_INSTRUCTIONS")
            if self.refuses_rejections or not category or len(body.get("message", "")) < 100:
                return _error(400)
            self.messages[submission["id"]] = body["message"]
        elif self._paying:
            return _error(429)
        else:
            self._paying = True
            await asyncio.sleep(0.002)
            self._paying = False
            self.payments.append(submission["id"])
        submission["status"] = wanted
        lost, self.loses_next_answer = self.loses_next_answer, False
        return _error(502) if lost else web.json_response(submission)


def _error(status):
    return web.json_response({"error": {"status": status}}, status=status)
