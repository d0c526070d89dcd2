"""Build the wheel, install it outside the checkout, and get a submission decided by its demo.

Run it with the Python of .venv, whose packages it borrows. An argument names something else to
build, such as git+file:///path/to/clone.
"""

import json
import os
import re
import subprocess
import sys
import sysconfig
import time
import tomllib
import urllib.request
import venv
import zipfile
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar
from urllib.parse import urljoin

Value = TypeVar("Value")

ROOT = Path(__file__).resolve().parents[1]
_BUILD = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["hatch"]
PACKAGES = [Path(folder) for folder in _BUILD["build"]["targets"]["wheel"]["packages"]]

_PROMPTS = [
    "Book a quiet hotel near the old harbour for Saturday",
    "Remind me to water the tomato plants on Friday evening",
    "Show me the cheapest flights to Porto in early May",
]
_ASSET = re.compile(r'<(?:script|link|img)\b[^>]*\b(?:src|href)="(?!data:)([^"]+)"')
_browser = urllib.request.build_opener(
    urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
)


def main(source: str = str(ROOT)) -> None:
    with TemporaryDirectory(prefix="paragate-wheel-") as name:
        folder = Path(name).resolve()
        pip("wheel", "--no-deps", "--wheel-dir", folder, source)
        (wheel,) = folder.glob("*.whl")
        check_contents(wheel)
        check_demo(install(wheel, folder / "venv"), folder)
    print("The wheel works outside the checkout.")


def require(condition: object, problem: str) -> None:
    if not condition:
        sys.exit(f"The wheel check failed: {problem}")


def pip(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=True)


def check_contents(wheel: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        packed = set(archive.namelist())
    for package in PACKAGES:
        listing = ["git", "ls-files", "-z", package.name]
        tracked = subprocess.check_output(listing, cwd=ROOT / package.parent, text=True)
        missing = set(tracked.split("\0")) - packed - {""}
        require(tracked and not missing, f"it lacks {sorted(missing) or package.name}")


def install(wheel: Path, folder: Path) -> Path:
    """Gives the installed `paragate` command."""
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    python = Path(paths["scripts"], Path(sys.executable).name)
    pip("--python", python, "install", "--no-deps", wheel)
    # Python does not follow the .pth files of a folder named this way, so the editable install
    # of the checkout stays out of sight.
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    for package in PACKAGES:
        code = f"import {package.name} as package; print(package.__file__)"
        found = subprocess.check_output([python, "-c", code], cwd=folder, env=clean(), text=True)
        require(Path(found.strip()).is_relative_to(folder), f"{package.name} came from {found}")
    return Path(paths["scripts"], "paragate")


def clean() -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("PARAGATE_", "PYTHONPATH")) or name == "PARAGATE_MODELS_FOLDER"
    }


def check_demo(command: Path, folder: Path) -> None:
    log = folder / "demo.log"
    with log.open("wb") as output:
        demo = subprocess.Popen(
            [command, "demo", "--port", "0"], cwd=folder, env=clean(), stdout=output, stderr=output
        )

    def printed() -> dict[str, str] | None:
        require(demo.poll() is None, "the demo stopped")
        text = log.read_text(encoding="utf-8", errors="replace")
        lines = dict(re.findall(r"^(Task|Dashboard|Admin key): +(\S+)\n", text, re.MULTILINE))
        return lines if len(lines) == 3 else None

    try:
        lines = wait_for("the demo's addresses", printed, seconds=600)  # it may download models
        require("paragate_receipt" in fetch(urljoin(lines["Task"], "/widget.js")), "no widget")
        check_page(lines["Task"])
        check_decision(lines["Task"], lines["Admin key"])
        require("Wheel check" in check_page(lines["Dashboard"]), "the dashboard lacks the project")
    except BaseException:
        print(log.read_text(encoding="utf-8", errors="replace"), file=sys.stderr)
        raise
    finally:
        demo.terminate()
        demo.wait(60)


def check_page(address: str) -> str:
    page = fetch(address)
    assets = _ASSET.findall(page)
    require(assets, f"{address} has no script or style")
    for asset in assets:
        require(fetch(urljoin(address, asset)), f"{asset} is empty")
    return page


def check_decision(server: str, key: str) -> None:
    """A worker who drops words is hinted at, labelled by the trained heads, and held."""

    def call(path: str, body: object = None, token: str = key) -> Any:
        return json.loads(fetch(urljoin(server, f"/api/v1/{path}"), body, token))

    prompts = [{"text": text} for text in _PROMPTS]
    project = call("projects", {"name": "Wheel check", "prompts": prompts, "settle_seconds": 0})
    ids = [prompt["id"] for prompt in project["prompts"]]
    path = f"projects/{project['id']}"
    named = {"worker": "wheel", "submission": "wheel", "prompt_ids": ids}
    token = call(f"{path}/sessions", named)["token"]
    draft = {"seq": 1, "prompt_id": ids[0], "texts": ["Reserve a calm hotell by the old harbour"]}
    hints = call("drafts", draft, token)["hints"][0]
    require(any(hint["kind"] == "misspelling" for hint in hints), f"the hints were {hints}")
    sets = [
        {"prompt_id": prompt_id, "texts": [" ".join(text.split()[:-n]) for n in (1, 2, 3)]}
        for prompt_id, text in zip(ids, _PROMPTS, strict=True)
    ]
    call("submissions", {"sets": sets}, token)

    def decided() -> Any:
        found = call(f"{path}/submissions/wheel")
        return None if found["decision"] == "pending" else found

    submission = wait_for("a decision", decided, seconds=180)
    require(submission["decision"] == "hold", f"the decision was {submission['decision']}")
    labels = [text["labels"] for one in submission["sets"] for text in one["assessment"]["texts"]]
    require(any("cheating" in found for found in labels), f"the labels were {labels}")


def fetch(address: str, body: object = None, token: str | None = None) -> str:
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(address, data, headers if token else {})
    with _browser.open(request, timeout=60) as answer:
        return str(answer.read().decode(errors="replace"))


def wait_for(what: str, look: Callable[[], Value | None], *, seconds: float) -> Value:
    give_up_at = time.monotonic() + seconds
    while (found := look()) is None:
        require(time.monotonic() < give_up_at, f"{what} did not come in {seconds} seconds")
        time.sleep(0.5)
    return found


if __name__ == "__main__":
    main(*sys.argv[1:])
