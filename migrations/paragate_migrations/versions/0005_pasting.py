"""Let tasks refuse pasting, and keep with each set what earns trust"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    # The workers of stored projects and sessions were never told of a rule on pasting.
    op.add_column(
        "submissions", sa.Column("pasting", sa.String(16), nullable=False, server_default="allow")
    )
    projects = sa.table("projects", sa.column("id"), sa.column("options", sa.JSON()))
    for key, options in op.get_bind().execute(sa.select(projects)).all():
        allowing = projects.update().values(options=options | {"pasting": "allow"})
        op.get_bind().execute(allowing.where(projects.c.id == key))

    op.add_column("sets", sa.Column("mostly_pasted", sa.String(16)))
    op.add_column("sets", sa.Column("incorrect", sa.Double(), nullable=False, server_default="0"))
    op.add_column(
        "workers", sa.Column("pasted_sets", sa.Integer(), nullable=False, server_default="0")
    )
    only = sa.text("mostly_pasted IS NOT NULL")
    op.create_index(
        "ix_sets_pasted", "sets", ["submission_id"], sqlite_where=only, postgresql_where=only
    )
    # Stored totals also count a pasted prompt that was then reworded, so the bar is higher.
    op.execute("UPDATE sets SET mostly_pasted = 'allowed' WHERE pasted / 10 > typed")
    op.execute(
        "INSERT INTO reratings (worker_id, reopens_holds) SELECT DISTINCT worker_id, false"
        " FROM sets WHERE mostly_pasted IS NOT NULL AND worker_id IS NOT NULL"
    )
    op.execute("UPDATE projects SET recount_after = 0")  # the counting job fills in the rest
