"""scripts/run.py, with a real pip and folders in place of package indexes."""

import importlib.util
import os
import re
import tomllib
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PINS = (ROOT / "scripts" / "constraints.txt").read_text(encoding="utf-8").splitlines()[1:]


def index_with_torch(folder, version):
    (folder / "torch").mkdir(parents=True)
    name, info = f"torch-{version}-py3-none-any.whl", f"torch-{version}.dist-info"
    with zipfile.ZipFile(folder / "torch" / name, "w") as wheel:
        wheel.writestr(
            f"{info}/METADATA", f"Metadata-Version: 2.1\nName: torch\nVersion: {version}"
        )
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr(f"{info}/RECORD", "")
    (folder / "torch" / "index.html").write_text(f'<a href="{name}">{name}</a>')
    return folder.as_uri()


@pytest.fixture
def script(tmp_path, monkeypatch):
    spec = importlib.util.spec_from_file_location("run_script", ROOT / "scripts" / "run.py")
    run = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(run)
    run.PYTHON = tmp_path / ".venv" / run.PYTHON.relative_to(run.VENV)
    run.VENV, run.CONSTRAINTS = tmp_path / ".venv", tmp_path / "constraints.txt"
    run.CONSTRAINTS.write_text("torch==1.2.3\n")
    run.PYTORCH_CPU_INDEX = index_with_torch(tmp_path / "pytorch", "1.2.3+cpu")
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", index_with_torch(tmp_path / "usual", "1.2.3"))
    return run


def test_the_cpu_build_comes_from_pytorch_when_the_usual_index_lacks_it(script, capfd):
    script.make_venv()
    script.install_cpu_torch()
    assert "torch==1.2.3+cpu" in script.installed()
    assert "lack that build" in capfd.readouterr().err
    script.pin()
    assert "torch==1.2.3" in script.CONSTRAINTS.read_text().splitlines()


def test_set_up_is_repeated_only_when_the_pins_change(script):
    script.PYTHON.parent.mkdir(parents=True)
    script.PYTHON.touch()  # running it would fail
    script.mark_done("paragate")
    script.set_up()
    assert not script.is_done("test")
    script.CONSTRAINTS.write_text("torch==1.2.4\n")
    assert not script.is_done("paragate")


def test_every_dependency_is_pinned_to_a_plain_version():
    def name(requirement):
        return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", requirement)[0]).lower()

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    unpinned = {name(one) for group in groups for one in group} - set(map(name, PINS))
    assert unpinned <= {"paragate"}, "install it, then run: python3 scripts/run.py pin"
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+", pin) for pin in PINS)
