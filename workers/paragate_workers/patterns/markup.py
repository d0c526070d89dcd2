"""A list's numbering or Markdown in a text. It spoils the text, but a person may have typed it."""

import re
from collections.abc import Iterator

from paragate_workers.patterns.case import Case
from paragate_workers.patterns.pattern import Advice, Pattern
from paragate_workers.wording import quoted
from paragate_workers.work import Finding

KIND = "markup"

BOLD = re.compile(r"\*\*[^*\s][^*]{0,200}\*\*")
_LIST_ITEM = re.compile(
    r"(?im)^[ \t\"“]{0,4}(?:\(?\d[.)](?=[ \t]+\S)|[-*•](?=[ \t]+[^\d\s])|#{1,4}(?=[ \t]+[^\d\s])"
    r"|(?:option|version|paraphrase|alternative) #?\d[:.])"
)


def find(case: Case) -> Iterator[Finding]:
    for index, text in enumerate(case.written.texts):
        for mark in (_LIST_ITEM, BOLD):
            if (found := mark.search(text)) and not mark.search(case.written.prompt.text):
                message = f"{quoted(found[0].strip())} is formatting, and no part of a sentence."
                start, end = found.span()
                yield Finding(kind=KIND, message=message, text_index=index, start=start, end=end)
                break


PATTERN = Pattern(
    kind=KIND,
    find=find,
    severity="noted",
    rule="Write only your sentence: no introduction, numbering or formatting.",
    advice=Advice(
        "extra_text", "Write only your sentence, with no introduction, numbering or formatting."
    ),
    left_out_as="linguistic",
    any_language=True,
)
