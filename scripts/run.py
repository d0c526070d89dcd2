"""Set up a fresh clone and run it. Needs only Python 3.11 or later.

python3 scripts/run.py demo [OPTIONS]   start the demo
python3 scripts/run.py test [OPTIONS]   run the tests
python3 scripts/run.py setup            install everything that development needs
python3 scripts/run.py pin              write the versions in .venv to scripts/constraints.txt
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CONSTRAINTS = ROOT / "scripts" / "constraints.txt"
PYTORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu"

_LEAST_PYTHON = (3, 11)
_PIP_INSTALL = ("-m", "pip", "install", "--disable-pip-version-check")
_NOT_OFFERED = ("No matching distribution", "ResolutionImpossible")


def main() -> int:
    if sys.version_info < _LEAST_PYTHON:
        sys.exit(f"Paragate needs Python 3.11 or later. This is {sys.version.split()[0]}.")
    command, *arguments = sys.argv[1:] or ["--help"]
    if command == "demo":
        set_up()
        return hand_over("-m", "paragate", "demo", *arguments)
    if command == "test":
        set_up("test")
        fetch_models()
        os.chdir(ROOT)
        return hand_over("-m", "pytest", *arguments)
    if command == "setup":
        set_up("test", "lint")
    elif command == "pin":
        pin()
    else:
        print(__doc__)
        return 0 if command in ("-h", "--help") else 2
    return 0


def set_up(*extras: str) -> None:
    parts = ["paragate", *extras]
    if all(map(is_done, parts)):
        return
    if not has_pip():
        make_venv()
    # Only on Linux is the usual build of PyTorch the one with several gigabytes of CUDA.
    if sys.platform == "linux":
        install_cpu_torch()
    wanted = f".[{','.join(extras)}]" if extras else "."
    say("Downloading and installing the Python packages pinned in scripts/constraints.txt")
    # Relative, because pip reads brackets and spaces in a path as something else.
    constraints = CONSTRAINTS.relative_to(ROOT).as_posix()
    if python(*_PIP_INSTALL, "--constraint", constraints, "--editable", wanted).returncode:
        sys.exit("The packages could not be installed. Run the command again to go on from here.")
    for part in parts:
        mark_done(part)


def has_pip() -> bool:
    return PYTHON.exists() and not python("-c", "import pip", capture=True).returncode


def make_venv() -> None:
    say(f"Making {VENV}")
    if subprocess.run([sys.executable, "-m", "venv", VENV], check=False).returncode:
        sys.exit("Could not make .venv. On Debian and Ubuntu, install python3-venv first.")


def install_cpu_torch() -> None:
    pins = CONSTRAINTS.read_text(encoding="utf-8").splitlines()
    torch = next(line for line in pins if line.startswith("torch=="))
    if any(line.partition("+")[0] == torch for line in installed()):
        return
    # Without its dependencies, which then come pinned, from pip's own sources.
    install = (*_PIP_INSTALL, "--no-deps", f"{torch}+cpu")
    say("Downloading PyTorch for the CPU (about 200 MB)")
    asked = python(*install, capture=True)
    if not asked.returncode:
        return
    if not any(sign in asked.stderr for sign in _NOT_OFFERED):
        sys.exit(f"{asked.stderr}\nPyTorch could not be installed.")
    say(f"pip's sources lack that build, so it comes from {PYTORCH_CPU_INDEX}")
    if python(*install, "--index-url", PYTORCH_CPU_INDEX).returncode:
        say("That failed, so the usual build follows. With CUDA, it is several gigabytes.")


def fetch_models() -> None:
    """The demo does this itself. Under pytest, the progress would be hidden."""
    if is_done("models"):
        return
    say("Checking for the pretrained models")
    if python(str(ROOT / "scripts" / "fetch_models.py")).returncode:
        sys.exit(1)
    mark_done("models")


def pin() -> None:
    # A local label such as +cpu belongs to one platform.
    pins = [line.partition("+")[0] for line in installed()]
    heading = "# Written by: python3 scripts/run.py pin"
    CONSTRAINTS.write_text("\n".join([heading, *pins, ""]), encoding="utf-8", newline="\n")
    say(f"Pinned {len(pins)} packages")


def installed() -> list[str]:
    listing = ("-m", "pip", "list", "--format=freeze", "--exclude-editable", "--exclude=pip")
    listed = python(*listing, capture=True)
    if listed.returncode:
        sys.exit(listed.stderr)
    return listed.stdout.split()


def is_done(part: str) -> bool:
    return PYTHON.exists() and stamp(part).exists() and stamp(part).read_text() == fingerprint()


def mark_done(part: str) -> None:
    stamp(part).write_text(fingerprint())


def stamp(part: str) -> Path:
    return VENV / f"{part}.done"


def fingerprint() -> str:
    """Changes when the dependencies do, and when the clone moves."""
    wanted = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes()
    return hashlib.sha256(os.fsencode(ROOT) + wanted).hexdigest()


def python(*arguments: str, capture: bool = False) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        [PYTHON, *arguments], cwd=ROOT, capture_output=capture, errors="replace", check=False
    )


def hand_over(*arguments: str) -> int:
    """Become the command, so that Ctrl-C and other signals reach it."""
    command = [str(PYTHON), *arguments]
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", "")])
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows cannot replace a process. Its console sends Ctrl-C to the child as well.
    child = subprocess.Popen(command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    return child.wait()


def say(message: str) -> None:
    print(f"==> {message}", file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the command again to go on from here.")
