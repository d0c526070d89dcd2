"""Give each submission an explicit state, and the terms of the task that it was shown"""

from datetime import timedelta
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_SETTLED = "('APPROVED', 'PARTIALLY APPROVED', 'ACCEPTED', 'PAID', 'REJECTED')"
_CLOSED = "('RETURNED', 'TIMED-OUT', 'SCREENED OUT', 'EXPIRED', 'SKIPPED')"


def upgrade() -> None:
    _add_columns()
    _add_tables()
    tables = sa.MetaData()
    tables.reflect(op.get_bind())
    _fix_terms(tables.tables["projects"], tables.tables["submissions"])
    _fold_in_proposals(tables.tables["proposals"], tables.tables["submissions"])
    _set_states()
    _time_returns(tables.tables["audit"], tables.tables["submissions"])
    _count_taken()
    op.execute("UPDATE projects SET recount_after = 0")  # the default filter is new
    op.drop_table("proposals")
    _replace_indexes()
    # Not in batch mode: on SQLite that recreates the table, and deletes the rows that refer to it.
    for column in ("awaits_policy", "paused_by_breaker", "importing"):
        op.execute(f"ALTER TABLE submissions DROP COLUMN {column}")


def _add_columns() -> None:
    def required(name: str, kind: Any, default: Any) -> sa.Column[Any]:
        return sa.Column(name, kind, nullable=False, server_default=default)

    columns: dict[str, list[sa.Column[Any]]] = {
        "projects": [
            sa.Column("recount_after", sa.Integer()),
            sa.Column("former_secret", sa.Text()),
            sa.Column("former_secret_until", sa.DateTime()),
            required("rates", sa.JSON(), "[]"),
        ],
        "prompts": [required("taken", sa.Integer(), "0")],
        "deals": [required("taken", sa.Boolean(), sa.false())],
        "sets": [required("is_repeat", sa.Boolean(), sa.false())],
        "tombstones": [sa.Column("platform_status", sa.Text())],
        "submissions": [
            required("language", sa.Text(), "en"),
            required("fields", sa.Integer(), "1"),
            required("full_task", sa.Integer(), "0"),
            required("rate", sa.Integer(), "0"),
            required("state", sa.String(16), "open"),
            required("revision", sa.Integer(), "0"),
            sa.Column("batch_id", sa.Integer()),
            sa.Column("reopened_by", sa.Text()),
            sa.Column("upcoming", sa.JSON()),
            sa.Column("upcoming_at", sa.DateTime()),
            required("overturned", sa.Boolean(), sa.false()),
            sa.Column("return_due_at", sa.DateTime()),
            required("withdrawn", sa.Boolean(), sa.false()),
        ],
    }
    for table, added in columns.items():
        for column in added:
            op.add_column(table, column)


def _add_tables() -> None:
    op.create_table(
        "batches",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("project_id", sa.Text(), _to("projects"), nullable=False),
        sa.Column("expires_at", sa.DateTime()),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "reratings",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("worker_id", sa.Integer(), _to("workers"), nullable=False, index=True),
        sa.Column("reopens_holds", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "pauses",
        sa.Column("channel", sa.Text(), primary_key=True),
        sa.Column("until", sa.DateTime(), nullable=False),
    )


def _to(table: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.id", ondelete="CASCADE")


def _replace_indexes() -> None:
    op.drop_index("ix_submissions_awaits_policy_settles_at")
    op.drop_index("ix_submissions_to_assess")
    for name, columns, present in (
        ("ix_submissions_to_assess", ["project_id", "submitted_at"], "assess_at"),
        ("ix_submissions_unassessed_of", ["worker_id"], "assess_at"),
        ("ix_submissions_upcoming", ["upcoming_at"], "upcoming_at"),
    ):
        only = sa.text(f"{present} IS NOT NULL")
        op.create_index(name, "submissions", columns, sqlite_where=only, postgresql_where=only)
    for table, columns in (
        ("submissions", ["project_id", "state", "settles_at"]),
        ("sets", ["worker_id", "prompt_id"]),
        ("deliveries", ["project_id", "state", "next_attempt_at"]),
    ):
        op.create_index("_".join(["ix", table, *columns]), table, columns)


def _fix_terms(projects: sa.Table, submissions: sa.Table) -> None:
    """The options of the time were not kept, so the present ones stand for them."""
    db = op.get_bind()
    for project_id, options in db.execute(sa.select(projects.c.id, projects.c.options)).all():
        if (pay := options["pay_per_submission"]) is not None:
            rates = [{"pay": str(pay), "currency": options["currency"]}]
            db.execute(projects.update().filter_by(id=project_id).values(rates=rates))
        confirmed = sa.text("SELECT count(*) FROM prompts WHERE project_id = :id AND confirmed")
        full_task = min(options["prompts_per_task"], db.scalar(confirmed, {"id": project_id}) or 1)
        by_code = options["completion_code"] or options["prolific_study"]
        terms = {
            "language": options["language"],
            "fields": options["paraphrases_per_prompt"],
            "full_task": full_task if by_code else 0,
        }
        db.execute(submissions.update().filter_by(project_id=project_id).values(terms))


def _fold_in_proposals(proposals: sa.Table, submissions: sa.Table) -> None:
    db = op.get_bind()
    for one in db.execute(proposals.select()).all():
        upcoming = {
            "decision": one.decision,
            "reasons": [reason.replace("\0", "\ufffd") for reason in one.reasons],
            "by": one.decided_by,
            "actor": one.actor,
            "verdict": one.verdict,
        }
        waiting = {"upcoming": upcoming, "upcoming_at": one.effective_at}
        db.execute(submissions.update().filter_by(id=one.submission_id).values(waiting))


def _set_states() -> None:
    op.execute(f"""
        UPDATE submissions SET state = CASE
            WHEN decision IN ('pay', 'reject')
                AND (decided_by = 'platform' OR platform_status IN {_SETTLED}) THEN 'settled'
            WHEN decision = 'pending' AND submitted_at IS NULL THEN 'open'
            WHEN worker_id IS NULL THEN 'unverified'
            WHEN decision = 'reject' OR (decision = 'pay' AND decided_by = 'reviewer') THEN decision
            WHEN platform_status IN {_CLOSED} THEN 'closed'
            WHEN decision = 'pay' THEN 'pay'
            WHEN decision = 'hold' AND awaits_policy AND decided_by = 'policy' THEN 'reopened'
            WHEN decision = 'hold' THEN 'held'
            WHEN paused_by_breaker THEN 'paused'
            ELSE 'settling'
        END
    """)
    op.execute("UPDATE submissions SET first_decision = 'hold' WHERE state = 'paused'")
    op.execute("""
        UPDATE submissions
        SET decision = 'hold', reasons = '[]', decided_by = 'platform', decided_at = submitted_at
        WHERE state = 'closed' AND decision = 'pending'
    """)
    op.execute(f"""
        UPDATE submissions SET withdrawn = (platform_status = 'RETURNED')
        WHERE platform_status IN {_CLOSED}
    """)
    op.execute("""
        UPDATE deliveries SET state = 'superseded'
        WHERE state IN ('pending', 'failed')
        AND submission_id IN (SELECT id FROM submissions WHERE state IN ('settled', 'closed'))
    """)
    cut_short = "importing AND decision IN ('pending', 'hold')"
    op.execute(f"""
        INSERT INTO batches (project_id)
        SELECT DISTINCT project_id FROM submissions WHERE {cut_short}
    """)
    op.execute(f"""
        UPDATE submissions
        SET batch_id = (SELECT id FROM batches WHERE batches.project_id = submissions.project_id)
        WHERE {cut_short}
    """)


def _time_returns(audit: sa.Table, submissions: sa.Table) -> None:
    db = op.get_bind()
    asked = sa.select(audit.c.submission_id, audit.c.at).filter_by(action="request_return")
    for submission_id, at in db.execute(asked).all():
        held = submissions.update().filter_by(id=submission_id, decision="hold")
        db.execute(held.values(return_due_at=at + timedelta(days=5)))


def _count_taken() -> None:
    op.execute("""
        UPDATE deals SET taken = TRUE WHERE counted AND submission_id IN (
            SELECT id FROM submissions WHERE worker_id IS NOT NULL OR would_have = 'pay'
        )
    """)
    op.execute("""
        UPDATE prompts SET taken = counts.taken
        FROM (SELECT prompt_id, count(*) AS taken FROM deals WHERE taken GROUP BY prompt_id) counts
        WHERE counts.prompt_id = prompts.id
    """)
