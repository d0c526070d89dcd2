import json

import pytest

from paragate.corpus.reading import read_corpus
from paragate.errors import InvalidInputError, ParagateError

START = "worker,source,paraphrase\nw1,Play jazz,Put on jazz\n"
GOOD_LINE = '{"source": "Play jazz", "paraphrase": "Put on jazz"}\n'

REFUSED = {
    "no source": (START + "\nw1,,Start the jazz\n", "Line 4: 'source' is empty"),
    "an unquoted comma": (START + "w1,Play jazz,Jazz, please\n", "Line 3: 4 cells"),
    "a short row": (START + "Play jazz,Jazz now\n", "Line 3: 'paraphrase' is missing"),
    "an open quote": (START + 'w1,Play jazz,"Jazz\nw2,Play jazz,Go\n', "Line 3: a quotation"),
    "two stray quotes": (START + 'w1,Play jazz,"Jazz\nw1,Play jazz,A 12"\n', "Line 3: a quotation"),
    "after a text of two lines": (START + 'w1,Play jazz,"a\nb"\nw1,,c\n', "Line 5"),
    "a long text": (START + f"w1,Play jazz,{'a' * 5001}\n", "Line 3: .*limit of 5,000"),
    "a long id": (START + f"{'w' * 201},Play jazz,Go\n", "Line 3: .*200 characters"),
    "a rounded id": (START + "1.23457E+18,Play jazz,Go\n", "Line 3: .*rounded"),
    "two source columns": ("source,source,paraphrase\na,b,c\n", "'source', 'source'"),
    "broken JSON": (GOOD_LINE + '{"source": "Play\n' + GOOD_LINE, "Line 2: .*not valid JSON"),
    "a JSON number for a row": (GOOD_LINE + "5\n", "Line 2: .*not a JSON object"),
    "a missing key": (GOOD_LINE + '{"source": "Play jazz"}', "Line 2: 'paraphrase' is missing"),
    "an object for a text": (GOOD_LINE + '{"source": "a", "paraphrase": {"b": 1}}', "Line 2"),
    "half a character": (GOOD_LINE + r'{"source": "a", "paraphrase": "\ud83d"}', "Line 2: .*half"),
    "deep nesting": (GOOD_LINE + '{"a": ' + "[" * 800 + "]" * 800 + "}", "too deeply"),
    "a list cut short": (f"[{GOOD_LINE},", "cut short"),
    "a bad ParaQuality entry": (
        json.dumps([{"expression": "a", "paraphrases": [], "duration": -1}]),
        "Entry 1, duration",
    ),
    "nothing": ("", "empty"),
    "only a header": ("source,paraphrase\n", "no paraphrases"),
    "a broken workbook": (b"PK\x03\x04 and no more", "not a readable xlsx"),
    "not text": (b"\x89PNG\x81\x8d\x8f\x90\x9d", "--encoding"),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(read, content, message):
    with pytest.raises(ParagateError, match=message):
        read(content)


def test_several_bad_rows_are_reported_together(read):
    with pytest.raises(InvalidInputError, match=r"(?s)Line 3.*Line 12.*And 2 more"):
        read(START + "w1,,Go\n" * 12)


def test_unclear_columns_are_listed_with_the_option_to_use(read):
    with pytest.raises(InvalidInputError, match=r"Use --paraphrase-column\. .*'source', 'target'"):
        read("source\ttarget\nPlay jazz\tPut on jazz\n")
    with pytest.raises(InvalidInputError, match=r"--worker-column names 'who'.*'worker', 'source'"):
        read(START, worker_column="who")


def test_a_message_shows_no_control_character_of_the_file(read):
    with pytest.raises(InvalidInputError) as refusal:
        read("\x1b[2Jone,two\na,b\n")
    assert "\x1b" not in str(refusal.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InvalidInputError, match=r"Cannot read .*absent\.csv"):
        read_corpus(tmp_path / "absent.csv")
