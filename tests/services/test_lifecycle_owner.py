"""Only the lifecycle module writes a submission's state, decision and schedule."""

import ast
from pathlib import Path

import pytest

import paragate
from paragate.services.payments import lifecycle
from paragate.store.tables import Submission

_COLUMNS = Submission.__table__.columns.keys()
OWNED = set(_COLUMNS[_COLUMNS.index("state") : _COLUMNS.index("confirmed_at") + 1])
# Rows of other tables have columns of the same names.
OTHER_ROWS = {"delivery.state", "old.state", "row.state"}


def writes_in(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            name = ast.unparse(node)
            if node.attr in OWNED and name not in OTHER_ROWS and not name.startswith("self."):
                yield name
        elif isinstance(node, ast.Call):
            called = ast.unparse(node.func)
            on_table = any(ast.unparse(one) == "Submission" for one in node.args)
            if called == "Submission" or (called.endswith(".values") and "(Submission)" in called):
                yield from (one.arg or "**" for one in node.keywords if one.arg in (*OWNED, None))
                yield from (ast.unparse(one) for one in node.args)
            elif (called in ("insert", "upserting") and on_table) or (
                called == "setattr" and "submission" in ast.unparse(node.args[0])
            ):
                yield called


def test_no_other_module_writes_its_columns():
    found = {
        path.name: writes
        for path in Path(paragate.__file__).parent.rglob("*.py")
        if path != Path(lifecycle.__file__) and (writes := list(writes_in(path.read_text("utf-8"))))
    }
    assert found == {}
    assert {"settles_at", "assess_at", "decision", "upcoming", "batch_id"} < OWNED


@pytest.mark.parametrize(
    "source",
    [
        "one.settles_at, one.late = now, True",
        "submission.assess_attempts += 1",
        "Submission(receipt=receipt, decision='pay')",
        "update(Submission).where(due).values(state='pay')",
        "changing(Submission).values(**columns)",
        "connection.execute(insert(Submission), rows)",
        "setattr(submission, column, value)",
    ],
)
def test_each_way_of_writing_is_seen(source):
    assert list(writes_in(source))
