"""Schemathesis calls every route as /openapi.json describes it, and against the description."""

import json
import subprocess
import sys
import urllib.request

from paragate.services.projects.options import options_of
from paragate.store.tables import Project
from tests.support.fake_prolific import FakeProlific
from tests.support.internals import settings_with_prolific
from tests.support.site import KEY, Site, fill

ADDRESSES = ("webhook_url", "prolific_study")  # generated input must never aim the server
CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
)


def description_of(site):
    with urllib.request.urlopen(f"{site.url}/openapi.json") as answer:
        description = json.load(answer)
    schemas = description["components"]["schemas"]
    options = schemas["NewProject"]["properties"]
    for name in ADDRESSES:
        del options[name]
    schemas["ProjectChanges"] = {
        "type": "object",
        "properties": options,
        "additionalProperties": False,
    }
    del description["paths"]["/metrics"]  # only a whole node collects them
    # Random ids would only ever meet a 404.
    real = {
        "project_id": [site.office.project.id],
        "prompt_id": site.office.prompt_ids[:3],
        "worker": ["ann", "dropper-0"],
        "submission": ["ann-0", "held-0", "held-1"],
        "submission_id": [1, 2, 9],
        "alert_id": [1],
    }
    for path in description["paths"].values():
        for method, operation in path.items():
            for parameter in operation["parameters"]:
                erases = method == "delete" and parameter["name"] == "worker"
                if parameter["in"] == "path" and parameter["name"] in real:
                    parameter["schema"]["enum"] = ["vague"] if erases else real[parameter["name"]]
    return description


def run_schemathesis(folder, database, *arguments):
    with FakeProlific() as prolific:
        settings = settings_with_prolific(prolific, database=database, api_key=KEY)
        with Site(settings, hints=True) as site:
            site.run(site.office.new_project(webhook_url=None))
            site.run(fill(site.office))
            (folder / "openapi.json").write_text(json.dumps(description_of(site)))
            command = [
                sys.executable,
                "-m",
                "schemathesis.cli",
                "run",
                "openapi.json",
                "--url",
                site.url,
            ]
            command += ["--header", f"Authorization: Bearer {KEY}", "--checks", ",".join(CHECKS)]
            command += [
                "--seed",
                "1",
                "--generation-database",
                "none",
                "--suppress-health-check",
                "all",
            ]
            run = subprocess.run(
                [*command, *arguments], cwd=folder, capture_output=True, text=True, timeout=900
            )
            for project in site.run(site.office.rows(Project)):
                assert not any(getattr(options_of(project), name) for name in ADDRESSES)
    return run


def test_every_call_answers_as_it_is_described(tmp_path):
    database = f"sqlite:///{tmp_path / 'test.db'}"
    run = run_schemathesis(tmp_path, database, "--phases", "fuzzing", "--max-examples", "5")
    assert run.returncode == 0, run.stdout[-6000:] + run.stderr[-2000:]
