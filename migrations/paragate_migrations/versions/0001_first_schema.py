"""First schema"""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "api_keys",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("revoked_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_api_keys")),
        sa.UniqueConstraint("digest", name=op.f("uq_api_keys_digest")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "model_versions",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("base", sa.Text(), nullable=False),
        sa.Column("in_use", sa.Boolean(), nullable=False),
        sa.Column("correction", sa.JSON(), nullable=False),
        sa.Column("comparison", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_model_versions")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "uq_model_versions_in_use",
        "model_versions",
        ["in_use"],
        unique=True,
        sqlite_where=sa.text("in_use"),
        postgresql_where=sa.text("in_use"),
    )
    op.create_table(
        "projects",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("public_key", sa.Text(), nullable=False),
        sa.Column("webhook_secret", sa.Text(), nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("webhook_gone_at", sa.DateTime(), nullable=True),
        sa.Column("breaker_tripped_at", sa.DateTime(), nullable=True),
        sa.Column("breaker_reset_at", sa.DateTime(), nullable=True),
        sa.Column("reconcile_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_projects")),
        sa.UniqueConstraint("public_key", name=op.f("uq_projects_public_key")),
    )
    op.create_table(
        "secrets",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_secrets")),
    )
    op.create_table(
        "tombstones",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("decision", sa.String(length=16), nullable=True),
        sa.Column("until", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_tombstones")),
    )
    op.create_table(
        "workers",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("external_id", sa.Text(), nullable=False),
        sa.Column("mark", sa.String(length=16), nullable=True),
        sa.Column("mark_until", sa.DateTime(), nullable=True),
        sa.Column("cleared_at", sa.DateTime(), nullable=True),
        sa.Column("reputation", sa.Double(), nullable=False),
        sa.Column("standing", sa.Text(), nullable=False),
        sa.Column("rated_at", sa.DateTime(), nullable=False),
        sa.Column("held", sa.Integer(), nullable=False),
        sa.Column("sets", sa.Integer(), nullable=False),
        sa.Column("paraphrases", sa.Integer(), nullable=False),
        sa.Column("incorrect", sa.Integer(), nullable=False),
        sa.Column("error_rate", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_workers")),
        sa.UniqueConstraint("external_id", name=op.f("uq_workers_external_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_workers_error_rate_id"), "workers", ["error_rate", "id"], unique=False)
    op.create_index(op.f("ix_workers_held_id"), "workers", ["held", "id"], unique=False)
    op.create_index(op.f("ix_workers_reputation_id"), "workers", ["reputation", "id"], unique=False)
    op.create_index(op.f("ix_workers_sets_id"), "workers", ["sets", "id"], unique=False)
    op.create_index(
        op.f("ix_workers_standing_rated_at"), "workers", ["standing", "rated_at"], unique=False
    )
    op.create_table(
        "candidates",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("prompt_id", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("paraphrase", sa.Text(), nullable=False),
        sa.Column("original", sa.Text(), nullable=True),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("bleu", sa.Double(), nullable=True),
        sa.Column("perplexity", sa.Double(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("reviewer", sa.Text(), nullable=True),
        sa.Column("reviewed_at", sa.DateTime(), nullable=True),
        sa.CheckConstraint(
            "(state = 'waiting') = (reviewer IS NULL)",
            name=op.f("ck_candidates_reviewed_by_someone"),
        ),
        sa.ForeignKeyConstraint(
            ["project_id"],
            ["projects.id"],
            name=op.f("fk_candidates_project_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_candidates")),
        sa.UniqueConstraint("project_id", "digest", name=op.f("uq_candidates_project_id_digest")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_candidates_project_id_state_id"),
        "candidates",
        ["project_id", "state", "id"],
        unique=False,
    )
    op.create_index(
        op.f("ix_candidates_project_id_state_prompt_id_id"),
        "candidates",
        ["project_id", "state", "prompt_id", "id"],
        unique=False,
    )
    op.create_table(
        "prompts",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("project_id", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("slots", sa.JSON(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("confirmed", sa.Boolean(), nullable=False),
        sa.Column("at_fault", sa.Boolean(), nullable=False),
        sa.Column("dealt", sa.Integer(), nullable=False),
        sa.Column("paid_sets", sa.Integer(), nullable=False),
        sa.Column("sincere_sets", sa.Integer(), nullable=False),
        sa.Column("misread_sets", sa.Integer(), nullable=False),
        sa.Column("looks_ambiguous", sa.Boolean(), nullable=False),
        sa.Column("sets", sa.Integer(), nullable=False),
        sa.Column("paraphrases", sa.Integer(), nullable=False),
        sa.Column("incorrect", sa.Integer(), nullable=False),
        sa.Column("error_rate", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name=op.f("fk_prompts_project_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_prompts")),
    )
    op.create_index(
        op.f("ix_prompts_project_id_confirmed_error_rate_id"),
        "prompts",
        ["project_id", "confirmed", "error_rate", "id"],
        unique=False,
    )
    op.create_index(
        op.f("ix_prompts_project_id_confirmed_looks_ambiguous_position_id"),
        "prompts",
        ["project_id", "confirmed", "looks_ambiguous", "position", "id"],
        unique=False,
    )
    op.create_index(
        op.f("ix_prompts_project_id_confirmed_paid_sets_id"),
        "prompts",
        ["project_id", "confirmed", "paid_sets", "id"],
        unique=False,
    )
    op.create_index(
        op.f("ix_prompts_project_id_confirmed_position_id"),
        "prompts",
        ["project_id", "confirmed", "position", "id"],
        unique=False,
    )
    op.create_index(
        op.f("ix_prompts_project_id_dealt_position"),
        "prompts",
        ["project_id", "dealt", "position"],
        unique=False,
    )
    op.create_table(
        "submissions",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Text(), nullable=False),
        sa.Column("receipt", sa.Text(), nullable=False),
        sa.Column("external_id", sa.Text(), nullable=True),
        sa.Column("named_as", sa.Text(), nullable=True),
        sa.Column("claimed_worker", sa.Text(), nullable=True),
        sa.Column("worker_id", sa.Integer(), nullable=True),
        sa.Column("displaced", sa.Boolean(), nullable=False),
        sa.Column("preview", sa.Boolean(), nullable=False),
        sa.Column("opened_at", sa.DateTime(), nullable=False),
        sa.Column("abandon_at", sa.DateTime(), nullable=True),
        sa.Column("submitted_at", sa.DateTime(), nullable=True),
        sa.Column("content_digest", sa.Text(), nullable=True),
        sa.Column("late", sa.Boolean(), nullable=False),
        sa.Column("missing_sets", sa.Integer(), nullable=False),
        sa.Column("assess_at", sa.DateTime(), nullable=True),
        sa.Column("assess_attempts", sa.Integer(), nullable=False),
        sa.Column("settles_at", sa.DateTime(), nullable=True),
        sa.Column("awaits_policy", sa.Boolean(), nullable=False),
        sa.Column("paused_by_breaker", sa.Boolean(), nullable=False),
        sa.Column("importing", sa.Boolean(), nullable=False),
        sa.Column("decision", sa.String(length=16), nullable=False),
        sa.Column("reasons", sa.JSON(), nullable=False),
        sa.Column("would_have", sa.String(length=16), nullable=True),
        sa.Column("decided_by", sa.Text(), nullable=True),
        sa.Column("decided_at", sa.DateTime(), nullable=True),
        sa.Column("first_decision", sa.String(length=16), nullable=True),
        sa.Column("first_decided_at", sa.DateTime(), nullable=True),
        sa.Column("listed_at", sa.DateTime(), nullable=True),
        sa.Column("deadline_warned", sa.Boolean(), nullable=False),
        sa.Column("return_requested", sa.Boolean(), nullable=False),
        sa.Column("platform_status", sa.Text(), nullable=True),
        sa.Column("confirmed_at", sa.DateTime(), nullable=True),
        sa.Column("draw", sa.Double(), nullable=False),
        sa.Column("labelled_at", sa.DateTime(), nullable=True),
        sa.Column("recount", sa.Boolean(), nullable=False),
        sa.CheckConstraint(
            "decision = 'pending' OR worker_id IS NOT NULL",
            name=op.f("ck_submissions_verified_first"),
        ),
        sa.ForeignKeyConstraint(
            ["project_id"],
            ["projects.id"],
            name=op.f("fk_submissions_project_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["worker_id"], ["workers.id"], name=op.f("fk_submissions_worker_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_submissions")),
        sa.UniqueConstraint(
            "project_id", "receipt", name=op.f("uq_submissions_project_id_receipt")
        ),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_submissions_abandon_at"), "submissions", ["abandon_at"], unique=False)
    op.create_index(
        op.f("ix_submissions_awaits_policy_settles_at"),
        "submissions",
        ["awaits_policy", "settles_at"],
        unique=False,
    )
    op.create_index(
        op.f("ix_submissions_claimed_worker"), "submissions", ["claimed_worker"], unique=False
    )
    op.create_index(
        op.f("ix_submissions_project_id_decision_draw"),
        "submissions",
        ["project_id", "decision", "draw"],
        unique=False,
    )
    op.create_index(
        op.f("ix_submissions_project_id_decision_id"),
        "submissions",
        ["project_id", "decision", "id"],
        unique=False,
    )
    op.create_index(
        op.f("ix_submissions_project_id_decision_submitted_at"),
        "submissions",
        ["project_id", "decision", "submitted_at"],
        unique=False,
    )
    op.create_index(
        op.f("ix_submissions_project_id_external_id"),
        "submissions",
        ["project_id", "external_id"],
        unique=False,
    )
    op.create_index(
        op.f("ix_submissions_project_id_first_decided_at"),
        "submissions",
        ["project_id", "first_decided_at"],
        unique=False,
    )
    op.create_index(
        op.f("ix_submissions_project_id_id"), "submissions", ["project_id", "id"], unique=False
    )
    op.create_index(
        op.f("ix_submissions_project_id_labelled_at"),
        "submissions",
        ["project_id", "labelled_at"],
        unique=False,
    )
    op.create_index(
        op.f("ix_submissions_recount_id"), "submissions", ["recount", "id"], unique=False
    )
    op.create_index(
        "ix_submissions_to_assess",
        "submissions",
        ["submitted_at"],
        unique=False,
        sqlite_where=sa.text("assess_at IS NOT NULL"),
        postgresql_where=sa.text("assess_at IS NOT NULL"),
    )
    op.create_index(
        "ix_submissions_unverified",
        "submissions",
        ["project_id", "decision", "id"],
        unique=False,
        sqlite_where=sa.text("worker_id IS NULL AND submitted_at IS NOT NULL"),
        postgresql_where=sa.text("worker_id IS NULL AND submitted_at IS NOT NULL"),
    )
    op.create_index(op.f("ix_submissions_worker_id"), "submissions", ["worker_id"], unique=False)
    op.create_index(
        "uq_submissions_verified_id",
        "submissions",
        ["project_id", "external_id"],
        unique=True,
        sqlite_where=sa.text("worker_id IS NOT NULL"),
        postgresql_where=sa.text("worker_id IS NOT NULL"),
    )
    op.create_table(
        "tallies",
        sa.Column("project_id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("period", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("count", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name=op.f("fk_tallies_project_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project_id", "kind", "period", "key", name=op.f("pk_tallies")),
    )
    op.create_table(
        "alerts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Text(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("message", sa.Text(), nullable=False),
        sa.Column("raised_at", sa.DateTime(), nullable=False),
        sa.Column("dismissed_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name=op.f("fk_alerts_project_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["submission_id"],
            ["submissions.id"],
            name=op.f("fk_alerts_submission_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_alerts")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_alerts_project_id_dismissed_at_id"),
        "alerts",
        ["project_id", "dismissed_at", "id"],
        unique=False,
    )
    op.create_index(
        op.f("ix_alerts_project_id_kind_subject"),
        "alerts",
        ["project_id", "kind", "subject"],
        unique=False,
    )
    op.create_index(op.f("ix_alerts_submission_id"), "alerts", ["submission_id"], unique=False)
    op.create_table(
        "appeals",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Text(), nullable=False),
        sa.Column("worker_id", sa.Integer(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=True),
        sa.Column("message", sa.Text(), nullable=False),
        sa.Column("filed_at", sa.DateTime(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("answer", sa.Text(), nullable=True),
        sa.Column("resolved_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name=op.f("fk_appeals_project_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["submission_id"],
            ["submissions.id"],
            name=op.f("fk_appeals_submission_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["worker_id"], ["workers.id"], name=op.f("fk_appeals_worker_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_appeals")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_appeals_outcome"), "appeals", ["outcome"], unique=False)
    op.create_index(
        op.f("ix_appeals_project_id_outcome_id"),
        "appeals",
        ["project_id", "outcome", "id"],
        unique=False,
    )
    op.create_index(op.f("ix_appeals_submission_id"), "appeals", ["submission_id"], unique=False)
    op.create_index(op.f("ix_appeals_worker_id"), "appeals", ["worker_id"], unique=False)
    op.create_table(
        "audit",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("project_id", sa.Text(), nullable=True),
        sa.Column("submission_id", sa.Integer(), nullable=True),
        sa.Column("worker_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name=op.f("fk_audit_project_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["submission_id"],
            ["submissions.id"],
            name=op.f("fk_audit_submission_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["worker_id"], ["workers.id"], name=op.f("fk_audit_worker_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_audit")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_audit_project_id_id"), "audit", ["project_id", "id"], unique=False)
    op.create_index(op.f("ix_audit_submission_id"), "audit", ["submission_id"], unique=False)
    op.create_index(op.f("ix_audit_worker_id"), "audit", ["worker_id"], unique=False)
    op.create_table(
        "counted",
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("counts", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["submission_id"],
            ["submissions.id"],
            name=op.f("fk_counted_submission_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("submission_id", name=op.f("pk_counted")),
    )
    op.create_table(
        "deals",
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("prompt_id", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("slots", sa.JSON(), nullable=False),
        sa.Column("required", sa.Boolean(), nullable=False),
        sa.Column("counted", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["submission_id"],
            ["submissions.id"],
            name=op.f("fk_deals_submission_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("submission_id", "prompt_id", name=op.f("pk_deals")),
    )
    op.create_table(
        "deliveries",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("message_id", sa.Text(), nullable=False),
        sa.Column("project_id", sa.Text(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=True),
        sa.Column("worker_id", sa.Integer(), nullable=True),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("data", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("next_attempt_at", sa.DateTime(), nullable=False),
        sa.Column("log", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"],
            ["projects.id"],
            name=op.f("fk_deliveries_project_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["submission_id"],
            ["submissions.id"],
            name=op.f("fk_deliveries_submission_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["worker_id"], ["workers.id"], name=op.f("fk_deliveries_worker_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_deliveries")),
        sa.UniqueConstraint("message_id", name=op.f("uq_deliveries_message_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_deliveries_project_id_id"), "deliveries", ["project_id", "id"], unique=False
    )
    op.create_index(
        op.f("ix_deliveries_project_id_state_id"),
        "deliveries",
        ["project_id", "state", "id"],
        unique=False,
    )
    op.create_index(
        op.f("ix_deliveries_state_next_attempt_at"),
        "deliveries",
        ["state", "next_attempt_at"],
        unique=False,
    )
    op.create_index(
        op.f("ix_deliveries_submission_id"), "deliveries", ["submission_id"], unique=False
    )
    op.create_index(op.f("ix_deliveries_worker_id"), "deliveries", ["worker_id"], unique=False)
    op.create_table(
        "proposals",
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("decision", sa.String(length=16), nullable=False),
        sa.Column("reasons", sa.JSON(), nullable=False),
        sa.Column("verdict", sa.String(length=16), nullable=True),
        sa.Column("decided_by", sa.Text(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("effective_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["submission_id"],
            ["submissions.id"],
            name=op.f("fk_proposals_submission_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("submission_id", name=op.f("pk_proposals")),
    )
    op.create_index(op.f("ix_proposals_effective_at"), "proposals", ["effective_at"], unique=False)
    op.create_table(
        "sets",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("prompt_id", sa.Text(), nullable=False),
        sa.Column("slots", sa.JSON(), nullable=False),
        sa.Column("texts", sa.JSON(), nullable=False),
        sa.Column("submitted_at", sa.DateTime(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=True),
        sa.Column("typed", sa.Integer(), nullable=True),
        sa.Column("pasted", sa.Integer(), nullable=True),
        sa.Column("worker_id", sa.Integer(), nullable=True),
        sa.Column("cheating", sa.Double(), nullable=True),
        sa.Column("text_results", sa.JSON(), nullable=False),
        sa.Column("findings", sa.JSON(), nullable=False),
        sa.Column("ratings", sa.JSON(), nullable=False),
        sa.Column("summary", sa.JSON(), nullable=False),
        sa.Column("model_version", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["prompt_id"], ["prompts.id"], name=op.f("fk_sets_prompt_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["submission_id"],
            ["submissions.id"],
            name=op.f("fk_sets_submission_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["worker_id"], ["workers.id"], name=op.f("fk_sets_worker_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_sets")),
        sa.UniqueConstraint(
            "submission_id", "prompt_id", name=op.f("uq_sets_submission_id_prompt_id")
        ),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_sets_prompt_id_submitted_at_id"),
        "sets",
        ["prompt_id", "submitted_at", "id"],
        unique=False,
    )
    op.create_index(
        op.f("ix_sets_worker_id_submitted_at_id"),
        "sets",
        ["worker_id", "submitted_at", "id"],
        unique=False,
    )
    op.create_table(
        "set_reviews",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("set_id", sa.Integer(), nullable=False),
        sa.Column("verdict", sa.String(length=16), nullable=True),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("step", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["set_id"], ["sets.id"], name=op.f("fk_set_reviews_set_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_set_reviews")),
    )
    op.create_index(op.f("ix_set_reviews_set_id"), "set_reviews", ["set_id"], unique=False)
    op.create_table(
        "text_labels",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("set_id", sa.Integer(), nullable=False),
        sa.Column("text_index", sa.Integer(), nullable=False),
        sa.Column("labels", sa.JSON(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("step", sa.Text(), nullable=False),
        sa.Column("undoes", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["set_id"], ["sets.id"], name=op.f("fk_text_labels_set_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_text_labels")),
    )
    op.create_index(op.f("ix_text_labels_set_id"), "text_labels", ["set_id"], unique=False)
