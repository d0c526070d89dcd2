"""The one list of what a platform can say of a submission, in each platform's words."""

from paragate_workers.policy import Decision

PAID = ("APPROVED", "PARTIALLY APPROVED", "ACCEPTED", "PAID")
REJECTED = "REJECTED"
SETTLED: dict[str | None, Decision] = {**dict.fromkeys(PAID, "pay"), REJECTED: "reject"}
AWAITING = ("SUBMITTED", "AWAITING REVIEW", "PENDING")
UNDER_WAY = ("ACTIVE", "RESERVED")
WITHDRAWN = "RETURNED"  # also how a worker takes back their consent
CLOSED = (WITHDRAWN, "TIMED-OUT", "SCREENED OUT", "EXPIRED", "SKIPPED")
STATUSES = (*PAID, REJECTED, *AWAITING, *UNDER_WAY, *CLOSED)
