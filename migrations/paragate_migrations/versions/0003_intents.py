"""Let prompts carry an intent, and work be accepted by it"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("prompts", sa.Column("intent", sa.Text()))
    op.add_column(
        "submissions", sa.Column("accept", sa.String(16), nullable=False, server_default="meaning")
    )
    op.add_column("sets", sa.Column("before_fit", sa.JSON()))
    op.create_table(
        "refits",
        sa.Column("project_id", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("applying", sa.Integer(), nullable=False),
        sa.Column("after", sa.Integer()),
        sa.Column("began_at", sa.DateTime(), nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_refits_project_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project_id", name="pk_refits"),
    )
