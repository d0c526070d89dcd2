import csv
import io
import json
import sqlite3
from contextlib import closing

import pytest
import yaml
from click.testing import CliRunner

from paragate.cli.main import main
from tests.support.transfer import as_csv

PROMPT = "Find cafes in Newtown"
RESULTS = as_csv(
    ("submission", "author", "source", "slots", "paraphrase"),
    ("a1", "importer", PROMPT, "Newtown", "Show me some coffee shops in Newtown"),
    ("a1", "importer", PROMPT, "Newtown", "Where are the cafés in Newtown?"),
)


def paragate(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_a_file_goes_in_by_a_call_and_its_paid_work_comes_out(server):
    project = server.create_project(settle_seconds=0)
    calls = f"/api/v1/projects/{project['id']}"

    refused = server.request("POST", f"{calls}/import?name=r.csv", RESULTS, token=server.key)
    report = server.api("POST", f"{calls}/import?worker_column=author", RESULTS)

    assert (refused.status, refused.json()["detail"][:6]) == (422, "r.csv:")
    assert (report["added"], report["prompts"]) == (1, 1)
    assert server.decision(project, "a1")["decision"] == "pay"
    answer = server.request("GET", f"{calls}/export?include=all", token=server.key)
    rows = list(csv.DictReader(io.StringIO(answer.body.decode("utf-8-sig"))))
    assert [row["labelled_by"] for row in rows] == ["model", "model"]
    assert rows[1]["paraphrase"] == "Where are the cafés in Newtown?"
    rasa = server.request("GET", f"{calls}/export?format=rasa", token=server.key)
    assert "in [Newtown](newtown)" in yaml.safe_load(rasa.body)["nlu"][0]["examples"]
    assert server.request("GET", f"{calls}/export").status == 401
    assert server.request("GET", f"{calls}x/export", token=server.key).status == 404


def test_the_commands_work_beside_a_running_server(server, tmp_path):
    project = server.create_project(name="Beside", settle_seconds=0)
    where = ("--project", "Beside", "--database", server.database)
    (tmp_path / "results.csv").write_bytes(RESULTS)

    imported = paragate("import", tmp_path / "results.csv", "--worker-column", "author", *where)

    assert "Added from the file: 1." in imported.output
    assert "server's jobs assess" in imported.output
    assert server.decision(project, "a1")["decision"] == "pay"
    assert paragate("export", "--all", "--output", tmp_path / "out.jsonl", *where).exit_code == 0
    lines = (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines()
    assert [json.loads(line)["decision"] for line in lines] == ["pay", "pay"]
    assert paragate("export", "--format", "rasa", *where).stdout.startswith("# Paragate")
    assert project["id"] in paragate("export", *where, "--project", "Typo").output


@pytest.mark.parametrize("command", [("export",), ("import", "results.csv")])
def test_a_wrong_database_is_named_and_left_as_it_was(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PARAGATE_DATABASE", raising=False)
    (tmp_path / "results.csv").write_bytes(RESULTS.replace(b"author", b"worker"))

    missing = paragate(*command, "--project", "p")

    assert (missing.exit_code, "There is no database at" in missing.output) == (1, True)
    assert [path.name for path in tmp_path.iterdir()] == ["results.csv"]
    with closing(sqlite3.connect("paragate.db")) as other:
        other.execute("CREATE TABLE recipes (name)")
        assert "holds no Paragate data" in paragate(*command, "--project", "p").output
        assert other.execute("SELECT name FROM sqlite_master").fetchall() == [("recipes",)]
