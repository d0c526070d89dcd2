import io

import pytest
from openpyxl import Workbook

from paragate.corpus.prompt_files import as_pasted, read_pasted_prompts, read_prompt_file
from paragate.errors import InvalidInputError
from paragate_workers.work import Prompt

PROMPTS = [
    Prompt(text="Find a café, cheap, in Nîmes", slots=("café", "Nîmes")),
    Prompt(text="Stop the music"),
]


def workbook():
    book, data = Workbook(), io.BytesIO()
    for row in (
        ["Spring study"],
        ["Prompt", "Slots"],
        [PROMPTS[0].text, "café|Nîmes"],
        [PROMPTS[1].text],
    ):
        book.active.append(row)
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "data"),
    [
        (
            "a.csv",
            'id,prompt,slots\n1,"Find a café, cheap, in Nîmes",café|Nîmes\n'
            "2,Stop the music,\n".encode(),
        ),
        (
            "a.csv",
            "Spring study\r\n\r\nTEXT;Slots\r\n"
            "Find a café, cheap, in Nîmes;café | Nîmes\r\n;\r\nStop the music;\r\n".encode(
                "cp1252"
            ),
        ),
        ("a.txt", "Find a [[café]], cheap, in [[Nîmes]]\n\nStop the music".encode("utf-16")),
        ("a.txt", "prompt\nFind a café, cheap, in Nîmes\tcafé\tNîmes\nStop the music".encode()),
        (
            "a.jsonl",
            '{"text": "Find a café, cheap, in Nîmes", "slots": ["café", "Nîmes"]}\n'
            '{"text": "Stop the music"}'.encode(),
        ),
        ("a.xlsx", workbook()),
    ],
    ids=["csv", "saved by Excel", "marked lines", "pasted cells", "jsonl", "xlsx"],
)
def test_a_file_as_people_save_it_gives_the_same_prompts(name, data):
    assert read_prompt_file(name, data) == PROMPTS


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("id,wording\n1,Stop the music", "'id', 'wording'"),
        ("text,sentence\nStop it,Stop the music", "not clear which"),
        ("prompt,slots\nStop the music,\n,Oslo", "Line 3: the prompt is empty"),
        ('prompt,slots\nFly from Rome to Oslo,"Rome, Oslo"', "Line 2: the slot 'Rome, Oslo'"),
        ("prompt\nStop the music\nWell, stop it", "Line 3: 2 cells"),
        ("prompt\n", "no prompts"),
    ],
)
def test_an_unclear_file_is_refused_with_its_cause(data, message):
    with pytest.raises(InvalidInputError, match=message):
        read_prompt_file("a.csv", data.encode())


def test_a_column_can_be_named():
    assert read_prompt_file("a.csv", b"id,wording\n1,Stop the music", "Wording") == PROMPTS[1:]


def test_a_file_goes_into_the_text_box_only_if_nothing_is_lost():
    assert read_pasted_prompts(as_pasted(PROMPTS)) == PROMPTS
    assert as_pasted([Prompt(text="Two\nlines")]) is None
