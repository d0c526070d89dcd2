"""What the world outside Paragate knows of each submission, and the promises that it can check.

It is told what workers, reviewers and the platform did, and what the server then said.
"""

from dataclasses import dataclass, field

WAITING = "AWAITING REVIEW"
PAID = ("APPROVED", "PARTIALLY APPROVED", "PAID")
CLOSED = ("RETURNED", "TIMED-OUT", "SCREENED OUT", "EXPIRED", "SKIPPED")
FINAL = ("pay", "reject")


@dataclass(kw_only=True)
class Work:
    id: str
    worker: str
    prompt: int
    texts: tuple[str, ...]
    receipt: str
    token: str | None = None  # of a session that the requester's key opened
    arrived: bool = False
    verified: bool = False
    erased: bool = False

    status: str = WAITING  # on the platform
    moved_by_platform: bool = False  # and not at Paragate's request
    told: str = WAITING  # the latest news of it that the server has had

    chosen: bool = False  # a person chose to pay it
    chosen_while_closed: bool = False
    overturned: str | None = None  # its status when an appeal against its rejection was upheld
    owed: bool = False  # a person overrode a rejection or a closure, so pay must follow
    approval_lapsed: bool = False
    waiting_review: tuple[str, dict] | None = None  # whose it is, and its `upcoming`

    shown: dict = field(default_factory=dict)  # by the API, after the latest step
    final: str | None = None
    paid_set: tuple | None = None
    sent: dict[str, str] = field(default_factory=dict)  # webhook-id -> decision
    acknowledged: set[str] = field(default_factory=set)  # decisions

    @property
    def set(self):
        return self.worker, self.prompt, self.texts

    @property
    def decision(self):
        return self.shown.get("decision")

    @property
    def upcoming(self):
        return (self.shown.get("upcoming") or {}).get("decision")

    @property
    def reviewer(self):
        """Whose decision waits in its grace period."""
        return self.waiting_review[0] if self.waiting_review else None

    @property
    def may_be_asked_for(self):
        if self.told in CLOSED:
            return self.chosen_while_closed
        return bool(self.overturned) if self.told == "REJECTED" else self.told == WAITING

    @property
    def is_surely_owed(self):
        """Not if the platform has moved since the last report: the server may find that out."""
        return self.owed and (self.told != WAITING or not self.moved_by_platform)

    def move_on_platform(self, status):
        """Nothing follows a settlement, and only an approval follows a closure."""
        if self.status == WAITING != status or (self.status in CLOSED and status in PAID):
            self.status, self.moved_by_platform = status, True
            self.chosen_while_closed = False
            self.owed = False

    def tell_server(self):
        # A report of our own rejection, since overturned, is no news.
        is_echo = self.status == self.overturned == "REJECTED" and not self.moved_by_platform
        if self.status not in (WAITING, self.told) and not is_echo:
            self.owed = False
        if self.status != WAITING:
            self.told = self.status

    def choose_to_pay(self):
        self.chosen, self.approval_lapsed = True, False
        self.chosen_while_closed = self.status in CLOSED

    def uphold_appeal(self):
        self.choose_to_pay()
        if self.decision == "reject" or self.status == "REJECTED":
            self.overturned = self.status
            self.owed = self.decision == "reject" and self.told not in PAID

    def take_choice_back(self):
        self.chosen = self.chosen_while_closed = self.owed = False
        self.overturned = None


class Ledger:
    def __init__(self):
        self.works: dict[str, Work] = {}

    def promise(self, name, work, kept):
        assert kept, f"Broken: {name}. {work}"

    def see_decisions(self, shown):
        """`shown`: the verified submissions, by id."""
        live = [work for work in self.works.values() if not work.erased]
        for work in live:
            work.shown = shown.get(work.id, {})
            work.verified |= bool(work.shown.get("submitted_at"))
            if work.waiting_review and work.waiting_review[1] != work.shown.get("upcoming"):
                work.waiting_review = None
            self._see_final(work)
        # Within one step the order is unknown, so take the one that speaks for the server.
        for work in sorted(live, key=lambda work: work.chosen or work.told in PAID):
            if work.decision == "pay" and work.shown["submitted_at"] and not work.paid_set:
                self._see_set_paid(work)

    def _see_final(self, work):
        if work.final == "pay":
            self.promise("pay is final", work, work.decision == "pay")
        elif work.final == "reject" and work.decision != "reject":
            self.promise("reject is final until an appeal is upheld", work, work.overturned)
        if work.decision == "pay" != work.final:
            unseen = work.approval_lapsed and work.shown["decided_by"] == "reviewer"
            self.promise("an approval covers only the text that was seen", work, not unseen)
            allowed = work.chosen or work.told in (WAITING, *PAID)
            self.promise("only a person turns closed work into `pay`", work, allowed)
        work.final = work.decision if work.decision in FINAL else None

    def _see_set_paid(self, work):
        twins = [
            other
            for other in self.works.values()
            if other.paid_set == work.set
            # A `pay` that the platform overtook before it was sent has paid nobody.
            and (other.told in (WAITING, *PAID) or "pay" in other.sent.values())
        ]
        if not work.chosen and work.told not in PAID:
            erased = " after an erasure" if all(other.erased for other in twins) else ""
            by = work.shown["decided_by"]
            self.promise(f"a set is not paid again by the {by}{erased}", work, not twins)
        work.paid_set = work.set

    def see_webhook(self, message_id, event, *, acknowledged, route):
        data = event["data"]
        decision = data.get("decision")
        if event["type"] != "submission.decided" and decision != "pay":
            return
        work = self.works[data["submission"]]
        self.promise("a decision names the right worker", work, data["worker"] == work.worker)
        same = work.sent.setdefault(message_id, decision) == decision
        self.promise("a webhook-id stands for one decision", work, same)
        if acknowledged:
            work.acknowledged.add(decision)
        if decision == "pay":
            self.promise("only `pay` is sent as `pay`", work, work.final == "pay")
            self.promise("one webhook-id pays", work, [*work.sent.values()].count("pay") == 1)
            self.see_request_to_pay(work, route)

    def see_request_to_pay(self, work, route):
        kind = "closed" if work.told in CLOSED else "settled"
        self.promise(f"no {route} asks to pay {kind} work", work, work.may_be_asked_for)

    def see_approve(self, work):
        """Before `work.status` takes in what the request did."""
        self.promise("only `pay` is approved", work, work.final == "pay")
        self.see_request_to_pay(work, "APPROVE")
        if work.status in CLOSED and work.told not in CLOSED:
            unasked = "no APPROVE goes out for work that has closed since the last report"
            self.promise(unasked, work, work.chosen_while_closed)

    def see_the_end(self, work):
        """Every job has run, and every receiver has been up, for days."""
        if work.arrived and work.verified:
            decided = work.decision in ("hold", *FINAL)
            self.promise("verified work is decided in the end", work, decided)
        if work.is_surely_owed:
            what = "an upheld appeal" if work.overturned else "closed work that a person chose"
            self.promise(f"{what} is paid", work, "pay" in work.acknowledged)
        is_ours = work.told == WAITING and not work.moved_by_platform
        if is_ours and work.decision in ("hold", *FINAL):
            self.promise("every decision arrives", work, work.decision in work.acknowledged)
