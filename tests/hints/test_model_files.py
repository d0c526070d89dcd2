import os
import shutil
import socket
import subprocess
import sys

import pytest

from paragate.checks.model_files import model_path
from paragate.checks.quick.hints import QuickHints
from paragate.checks.quick.meaning import MODEL, MODEL_FILES
from paragate.errors import UnavailableError
from paragate_workers.work import Prompt


def test_a_cached_model_is_found_in_silence_without_the_network(quick, monkeypatch, capsys):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it connected"))
    folder = model_path(MODEL, None, MODEL_FILES)
    assert all((folder / file).is_file() for file in MODEL_FILES)
    assert capsys.readouterr().err == ""


def test_a_model_loads_from_the_users_folder(quick, tmp_path):
    shutil.copytree(model_path(MODEL, None, MODEL_FILES), tmp_path / MODEL)
    [[hint]] = QuickHints.load(tmp_path).hints(Prompt(text="Book a table"), ["My dog is ill"])
    assert hint.kind == "meaning"


def test_a_folder_without_the_model_says_what_is_missing_and_how_to_fetch_it(tmp_path):
    with pytest.raises(UnavailableError, match=r"lacks onnx/model_quantized\.onnx.*hf download"):
        QuickHints.load(tmp_path)


def test_a_failed_download_is_announced_and_names_the_way_out(tmp_path):
    program = "from paragate.checks.model_files import model_path; model_path('a/b', None, ['c'])"
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    ran = subprocess.run(
        [sys.executable, "-c", program], env=offline, capture_output=True, text=True
    )
    assert ran.stderr.startswith("Downloading the model a/b")
    assert "UnavailableError: The model a/b could not be downloaded" in ran.stderr
    assert "PARAGATE_MODELS_FOLDER" in ran.stderr.splitlines()[-1]
