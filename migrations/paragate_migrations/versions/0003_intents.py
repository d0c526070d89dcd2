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
