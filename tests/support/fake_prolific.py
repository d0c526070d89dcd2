"""Behaves as Prolific's API is documented to, faults included.

The errors' words and codes are made up: only their form is documented.
"""

import asyncio
from http import HTTPStatus
from itertools import count

from aiohttp import web

from tests.support.loopback import LoopbackServer

TOKEN = "prolific-test-token"

_WAITING = "AWAITING REVIEW"
_GIVEN_UP = ("TIMED-OUT", "RETURNED")
# Each action, with the statuses that it starts from and the one that it leads to.
_TRANSITIONS = {
    "APPROVE": ((_WAITING, *_GIVEN_UP), "APPROVED"),
    "REJECT": ((_WAITING,), "REJECTED"),
    "UNREJECT": (("REJECTED",), _WAITING),
    "RETURN": (("RESERVED", "ACTIVE", _WAITING, "TIMED-OUT"), "RETURNED"),
    "UNRETURN": (("RETURNED",), _WAITING),
}
_SAFE_TO_REPEAT = ("APPROVE", "REJECT")


class FakeProlific(LoopbackServer):
    def __init__(self):
        self.reset()

    def reset(self):
        self.studies = {"study1": [{"action": "MANUALLY_REVIEW"}]}  # the actions of its code DONE
        self.completion_codes = {}  # study -> {code: actions}, in place of DONE
        self.parents = {}  # child study -> parent
        self.submissions = {}

        self.posts = []  # (id, verb, body), refused or not
        self.payments = []
        self.extra_places = []  # payments for work that was timed out or returned
        self.messages = {}
        self.rejection_categories = {}
        self.return_requests = []  # (id, reasons)

        self.faults = []  # statuses for the next POSTs
        self.throttles = 0  # this many of the next requests, GETs too, get 429
        self.retry_after = None  # seconds, sent with every 429
        self.loses_next_answer = False
        self.is_down = False
        self.refuses_rejections = False
        self.refuses_unreject = False
        self.parent_lists_children = True
        self._paying = False
        self._starts = count()

    def add(self, submission, participant, status=_WAITING, study="study1"):
        earlier = self.submissions.get(submission, {})
        started_at = f"2030-01-01T00:00:00.{next(self._starts):06}Z"
        self.submissions[submission] = {
            "id": submission,
            "participant": participant,
            "study_id": study,
            "status": status,
            "started_at": earlier.get("started_at", started_at),
        }

    def add_child_study(self, child, parent="study1"):
        """As in a quota or representative sample."""
        self.studies[child], self.parents[child] = self.studies[parent], parent

    def throttle(self, times=1, retry_after=60):
        self.throttles, self.retry_after = times, retry_after

    def status(self, submission):
        return self.submissions[submission]["status"]

    def actions(self, submission):
        """The transitions that were asked for, refused or not."""
        asked = [post for post in self.posts if post[:2] == (submission, "transition")]
        return [body.get("action") for _, _, body in asked]

    async def handle(self, request):
        path = request.path.removeprefix("/api/v1/").split("/")
        body = await request.json() if request.method == "POST" else None
        if body is not None and len(path) > 2:
            self.posts.append((path[1], path[2], body))
        if self.is_down:
            return self._error(503)
        if request.headers.get("Authorization") != f"Token {TOKEN}":
            return self._error(401, "The token is not valid.")
        if self.throttles:
            self.throttles -= 1
            return self._error(429)
        match request.method, path:
            case "GET", ["studies", study, ""] if study in self.studies:
                return self._study(study)
            case "GET", ["submissions", ""] if request.query.get("study") in self.studies:
                return self._list(request.query)
            case "GET", ["submissions", id_, ""] if id_ in self.submissions:
                return self._show(self.submissions[id_])
            case "POST", ["submissions", id_, _, ""] if id_ in self.submissions and self.faults:
                return self._error(self.faults.pop(0))
            case "POST", ["submissions", id_, "transition", ""] if id_ in self.submissions:
                return await self._transition(self.submissions[id_], body)
            case "POST", ["submissions", id_, "request-return", ""] if id_ in self.submissions:
                return self._request_return(self.submissions[id_], body)
        return self._error(404)

    def _study(self, study):
        codes = self.completion_codes.get(study, {"DONE": self.studies[study]})
        listed = [{"code": code, "actions": actions} for code, actions in codes.items()]
        return web.json_response({"id": study, "completion_codes": listed})

    def _show(self, submission):
        parent = self.parents.get(submission["study_id"])
        return web.json_response(submission | {"parent_study_id": parent})

    def _list(self, query):
        studies = {query["study"]}
        if self.parent_lists_children:
            studies |= {child for child, parent in self.parents.items() if parent in studies}
        rows = [
            {"participant_id": one["participant"]}
            | {key: one[key] for key in ("id", "status", "started_at")}
            for one in self.submissions.values()
            if one["study_id"] in studies
        ]
        match query.get("ordering"):
            case "started_at" | "-started_at" as ordering:
                rows.sort(key=lambda row: row["started_at"], reverse=ordering[0] == "-")
            case None:  # no order is promised, so a row may change pages when its status changes
                rows.sort(key=lambda row: row["status"])
            case _:
                return self._error(400, "There is no such ordering.")
        page, size = int(query.get("page", 1)), min(100, int(query.get("page_size", 20)))
        if page > 1 and (page - 1) * size >= len(rows):
            return self._error(404, "Invalid page.")
        following = {"href": f"?page={page + 1}" if page * size < len(rows) else None}
        shown = rows[(page - 1) * size : page * size]
        return web.json_response({"results": shown, "_links": {"next": following}})

    def _request_return(self, submission, body):
        if not (reasons := body.get("request_return_reasons")):
            return self._error(400, "Give at least one reason.")
        self.return_requests.append((submission["id"], reasons))
        self.messages[submission["id"]] = " ".join(reasons)
        return self._show(submission)

    async def _transition(self, submission, body):
        id_, status, action = submission["id"], submission["status"], body.get("action")
        if action not in _TRANSITIONS:
            return self._error(400, "There is no such action.")
        starts, wanted = _TRANSITIONS[action]
        if status == wanted and action in _SAFE_TO_REPEAT:
            return self._show(submission)
        if status not in starts:
            return self._error(400, f"A submission that is {status} cannot take {action}.")
        if refusal := self._refusal(action, body):
            return self._error(400, refusal)
        if action == "REJECT":
            self.messages[id_] = body["message"]
            self.rejection_categories[id_] = body["rejection_category"]
        elif action == "APPROVE":
            if self._paying:
                return self._error(429, "Another payment is under way.")
            self._paying = True
            await asyncio.sleep(0.002)
            self._paying = False
            self.payments.append(id_)
            if status in _GIVEN_UP:
                self.extra_places.append(id_)
        submission["status"] = wanted
        lost, self.loses_next_answer = self.loses_next_answer, False
        return self._error(502) if lost else self._show(submission)

    def _refusal(self, action, body):
        if action == "UNREJECT" and self.refuses_unreject:
            return "This rejection cannot be undone."
        if action != "REJECT":
            return None
        if body.get("rejection_category") not in ("LOW_EFFORT", "FAILED_INSTRUCTIONS"):
            return "A rejection needs a rejection_category."
        if len(body.get("message", "")) < 100:
            return "A rejection needs a message of at least 100 characters."
        return "This study has reached its rejection limit." if self.refuses_rejections else None

    def _error(self, status, detail=None):
        known = HTTPStatus(status)
        error = {
            "status": status,
            "title": known.phrase,
            "detail": detail or f"{known.description}.",
            "error_code": 140_000 + status,
        }
        waits = status == 429 and self.retry_after is not None
        headers = {"Retry-After": str(self.retry_after)} if waits else {}
        return web.json_response({"error": error}, status=status, headers=headers)
