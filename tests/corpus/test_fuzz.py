"""A damaged file is read or refused by name; it never crashes a reader."""

import io
import json
import os
import random
import zipfile
from contextlib import suppress

import openpyxl
import pytest

from paragate.corpus.options import ReadOptions
from paragate.corpus.prompt_files import read_prompt_file
from paragate.corpus.reading import read_corpus
from paragate.corpus.results import read_results
from paragate.errors import ParagateError

ROUNDS = int(os.environ.get("PARAGATE_FUZZ_ROUNDS", "100"))
SPLINTERS = [
    *(bytes([one]) for one in b"\"',;\t\r\n\0{}[]:\\|-.<>&"),
    *(b"\xff\xfe", b"\xef\xbb\xbf", b"\xf0\x9f\x8d\xb5", b"\\ud83d", b"\\u0000", b"\xe2\x81\xb4"),
    *(b"null", b"true", b"NaN", b"1e999", b"-1", b"9" * 30, b"9" * 5000, b"[]", b"{}", b'""'),
    *(b"0000", b"9999-12-31T23:59:59-23:59", b"0001-01-01T00:00:00+23:59", b"+99:99", b"PDT"),
]
ROW = {
    "source": "Feed the cat at noon",
    "paraphrase": "Give the cat lunch at noon",
    "worker": "w1",
    "slots": "noon",
    "submitted_at": "2030-01-02T10:00:00+01:00",
    "seconds": 12.5,
}
ENTRY = {
    "expression": ROW["source"],
    "paraphrases": [{"paraphrase": ROW["paraphrase"], "category": ["Correct"]}],
    "worker_id": 7,
    "parameters": [{"value": "noon", "parameter_name": "time"}],
    "timestamp": "2030-01-02 10:00:00",
    "duration": 12,
}
SAMPLES = {
    "plain.csv": "\n".join(",".join(map(str, cells)) for cells in (ROW, *[ROW.values()] * 2)),
    "wide.csv": (
        "AssignmentId,WorkerId,AssignmentStatus,SubmitTime,Input.prompt,Answer.taskAnswers\n"
        'a1,w1,Approved,Wed Jan 02 10:00:00 PST 2030,Feed the cat,"[{""paraphrase"":""Cat food""}]"'
    ),
    "lines.jsonl": f"{json.dumps(ROW)}\n{json.dumps(ROW)}",
    "sets.json": json.dumps([ENTRY, ENTRY]),
}


def damaged(data, chance):
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data) + 1)
        data = data[:at] + chance.choice([b"", *SPLINTERS]) + data[at + chance.choice([0, 1, 4]) :]
    return data


def read_every_way(path, data):
    path.write_bytes(data)
    for read in (
        lambda: read_corpus(path),
        lambda: read_results(data, path.name, ReadOptions()),
        lambda: read_prompt_file(path.name, data),
    ):
        with suppress(ParagateError):
            read()


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_text(name, tmp_path):
    path, chance = tmp_path / name, random.Random(name)
    path.write_text(SAMPLES[name])
    assert read_corpus(path).entries
    for _ in range(ROUNDS):
        read_every_way(path, damaged(SAMPLES[name].encode(), chance))


def test_a_damaged_workbook(tmp_path):
    book, saved, chance = openpyxl.Workbook(), io.BytesIO(), random.Random(0)
    book.active.append(list(ROW))
    book.active.append(list(ROW.values()))
    book.save(saved)
    with zipfile.ZipFile(saved) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for _ in range(ROUNDS // 5):
        target, rebuilt = chance.choice([*parts, "xl/worksheets/sheet1.xml"]), io.BytesIO()
        with zipfile.ZipFile(rebuilt, "w") as archive:
            for name, part in parts.items():
                archive.writestr(name, damaged(part, chance) if name == target else part)
        read_every_way(tmp_path / "part.xlsx", rebuilt.getvalue())
        read_every_way(tmp_path / "whole.xlsx", damaged(saved.getvalue(), chance))


def test_a_time_with_thirty_digits_of_minutes_is_refused_by_line(tmp_path):
    (path := tmp_path / "a.csv").write_text(SAMPLES["plain.csv"].replace(":00:", f":{'9' * 30}:"))
    with pytest.raises(ParagateError, match="ine 2"):
        read_corpus(path)
