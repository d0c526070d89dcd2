"""List doubtful texts, and let people keep or drop them"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "text_choices",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("set_id", sa.Integer(), nullable=False),
        sa.Column("text_index", sa.Integer(), nullable=False),
        sa.Column("choice", sa.String(16)),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_text_choices")),
        _belongs("text_choices", "set_id", "sets"),
    )
    op.create_index(op.f("ix_text_choices_set_id"), "text_choices", ["set_id"])
    op.create_table(
        "doubts",
        sa.Column("set_id", sa.Integer(), nullable=False),
        sa.Column("text_index", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Text(), nullable=False),
        sa.Column("prompt_id", sa.Text(), nullable=False),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("per_mille", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("set_id", "text_index", name=op.f("pk_doubts")),
        _belongs("doubts", "set_id", "sets"),
        _belongs("doubts", "project_id", "projects"),
        _belongs("doubts", "prompt_id", "prompts"),
    )
    for owner in ("project", "prompt"):
        columns = [f"{owner}_id", "per_mille", "set_id", "text_index", "state"]
        op.create_index(f"ix_doubts_of_{owner}", "doubts", columns)
    op.add_column("prompts", sa.Column("doubts", sa.Integer(), nullable=False, server_default="0"))
    op.execute("UPDATE projects SET recount_after = 0")  # the counting job fills them in


def _belongs(table: str, column: str, owner: str) -> sa.ForeignKeyConstraint:
    name = op.f(f"fk_{table}_{column}")
    return sa.ForeignKeyConstraint([column], [f"{owner}.id"], name=name, ondelete="CASCADE")
