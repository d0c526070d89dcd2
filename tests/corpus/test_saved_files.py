"""Files as people save them give the clean file's sets."""

import csv
import io
import json
import unicodedata
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from paragate.corpus.entries import Entry
from paragate.errors import InvalidInputError, MalformedInputError
from paragate_workers.work import Prompt, WrittenSet

HEADER = ["worker", "source", "paraphrase", "slots", "submitted_at", "seconds"]
ROWS = [
    ["007", "Find cafés in Lyon", 'Any "good" cafés, in Lyon?', "Lyon", "2024-03-04 10:15", "42.5"],
    ["w2", "Play some jazz", "Jazz; it costs €20", "", "2024-03-25 09:00", "1250"],
    ["007", "Find cafés in Lyon", "", "Lyon", "2024-03-04 10:15", "42.5"],
]
SETS = [
    Entry(
        written=WrittenSet(
            prompt=Prompt(text="Find cafés in Lyon", slots=("Lyon",)),
            texts=('Any "good" cafés, in Lyon?', ""),
            worker="007",
            seconds=42.5,
        ),
        places=(0, 2),
        at=datetime(2024, 3, 4, 10, 15, tzinfo=UTC),
    ),
    Entry(
        written=WrittenSet(
            prompt=Prompt(text="Play some jazz"),
            texts=("Jazz; it costs €20",),
            worker="w2",
            seconds=1250,
        ),
        places=(1,),
        at=datetime(2024, 3, 25, 9, tzinfo=UTC),
    ),
]
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def delimited(rows=(HEADER, *ROWS), **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def workbook(merge=None, **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(file := io.BytesIO())
    return file.getvalue()


SAVED = {
    "clean": delimited(),
    "semicolons and a decimal comma": delimited(delimiter=";").replace("42.5", "42,5"),
    "a sep= line": "sep=;\n" + delimited(delimiter=";"),
    "quoted tabs": delimited(delimiter="\t"),
    "tabs with no quoting": "\n".join("\t".join(row) for row in [HEADER, *ROWS]),
    "all quoted": delimited(quoting=csv.QUOTE_ALL, delimiter="\t"),
    "old Mac line ends": delimited(lineterminator="\r"),
    "Windows-1252": delimited().encode("cp1252"),
    "UTF-16": delimited().encode("utf-16"),
    "a byte-order mark": delimited().encode("utf-8-sig"),
    "separate accents": unicodedata.normalize("NFD", delimited()),
    "names as words": delimited([[f" {n.title().replace('_', ' ')} " for n in HEADER], *ROWS]),
    "titles": delimited([["Batch 4, March"], ["Source", "our site"], [], HEADER, *ROWS]),
    "empty rows": delimited([HEADER, [], ROWS[0], [""] * 6, ["  "], *ROWS[1:], []]),
    "Qualtrics": delimited([HEADER, ["Your answer"] * 6, ['{"ImportId":"QID1"}'] * 6, *ROWS]),
    "a total": delimited([HEADER, *ROWS, ["", "Total", "", "", "", "1335"]]),
    "a repeated header": delimited([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "other columns": delimited([["_id", *HEADER], *([n, *row] for n, row in enumerate(ROWS))]),
    "a trailing separator": delimited([HEADER, *([*row, ""] for row in ROWS)]),
    "JSON Lines": "\n\n".join(map(json.dumps, OBJECTS)),
    "a JSON list": json.dumps(OBJECTS, indent=2),
    "xlsx": workbook(Notes=[["worker", "pay"]], Work=[["Batch 4"], [], HEADER, *ROWS]),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_saved_another_way_gives_the_same_sets(read, content):
    assert read(content) == SETS


@pytest.mark.parametrize("text", ["It costs €20", "Où est le café ?", "§§ ;;]] ñ ¶¶", "ÀÉÎÕÜ ™"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_short_and_noisy_text_is_decoded_rightly(read, text, encoding):
    (entry,) = read(f"source,paraphrase\nPlay jazz,{text}\n".encode(encoding))
    assert entry.written.texts == (text,)


def test_any_other_encoding_can_be_named(read):
    content = "source,paraphrase\n音楽をかけて,曲を流して\n".encode("shift_jis")
    assert read(content, encoding="shift_jis")[0].written.texts == ("曲を流して",)
    with pytest.raises(MalformedInputError, match="as klingon"):
        read(content, encoding="klingon")


@pytest.mark.parametrize(
    "texts",
    [
        ['"Put on jazz', "Start the jazz", 'Play the 12" jazz record"'],
        ['"Jazz" is what I want', "Start the jazz"],
        ['"Put on jazz"', "Start the jazz"],
        ['"', "Start the jazz", '"'],
        ['"Put on jazz', "Start the jazz"],
    ],
)
def test_quotation_marks_in_an_unquoted_tsv_are_text(read, texts):
    content = "source\tparaphrase\n" + "".join(f"Play jazz\t{text}\n" for text in texts)
    assert [entry.written.texts[0] for entry in read(content, "results.tsv")] == texts


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    texts=st.lists(st.text('ab ,;|"\t\né😀').map(str.strip), min_size=1, max_size=4),
    separator=st.sampled_from(",;\t"),
)
def test_whatever_a_spreadsheet_writes_is_read_back(read, texts, separator):
    rows = [["source", "paraphrase"], *(["Play jazz", text] for text in texts)]
    entries = read(delimited(rows, delimiter=separator))
    assert [entry.written.texts[0] for entry in entries] == texts


def test_a_workbook_keeps_merged_prompts_numbers_dates_and_text_taken_for_a_formula(read):
    at = datetime(2024, 3, 4, 10, 15)  # noqa: DTZ001 - workbooks have no zones
    rows = [
        ["worker", "source", "paraphrase", "submitted_at"],
        [17.0, "Play jazz", "=put on jazz", at],
        [17, None, 42, at],
    ]
    (entry,) = read(workbook(merge="B2:B3", Work=rows), "results.xlsx")
    assert entry.written.texts == ("=put on jazz", "42")
    assert (entry.written.worker, entry.at) == ("17", at.replace(tzinfo=UTC))


def test_two_sheets_of_work_need_a_choice(read):
    content = workbook(Pilot=[HEADER, ROWS[1]], Main=[HEADER, *ROWS])
    with pytest.raises(InvalidInputError, match=r"'Pilot', 'Main'.*--sheet"):
        read(content, "results.xlsx")
    assert read(content, "results.xlsx", sheet="main") == SETS


def test_a_long_id_that_a_workbook_has_rounded_is_refused(read):
    rows = [["worker", "source", "paraphrase"], [1.23456789012345e18, "Play jazz", "Go"]]
    with pytest.raises(InvalidInputError, match=r"Line 2: .*rounded"):
        read(workbook(Work=rows), "results.xlsx")
