"""What a chatbot puts around its answer, left in. Its style alone is never evidence."""

import re
from collections.abc import Iterator

from paragate_workers.patterns import markup
from paragate_workers.patterns.case import Case
from paragate_workers.patterns.pattern import Habit, Pattern
from paragate_workers.wording import in_brief, quoted
from paragate_workers.work import Finding

KIND = "chatbot_reply"

_REWORDINGS = (
    r"(?:paraphras|rephras|reword|rewrit)\w+|variations|versions|alternatives"
    r"|ways? (?:to|of|you c\w+) (?:say|ask|phras|put|express|word)\w*"
)
_CHAT = re.compile(
    rf"(?i)\bhere(?: are| is|['’]?s) (?:[\w-]+ ){{0,4}}(?:{_REWORDINGS})"
    r"|\bas an ai(?: language model| assistant|,)"
    rf"|\b(?:let me know if|would) you(?:['’]d)? (?:need|want|like)"
    rf" (?:\w+ ){{0,3}}(?:{_REWORDINGS})"
)
# A prompt may itself be such a line, as in a corpus of a bot's replies.
_ITS_SUBJECT = re.compile(
    r"(?i)\b(?:here|below|following|ai|artificial|language model|phras\w+|ways?|options?"
    r"|paraphras\w+|rephras\w+|reword\w+|rewrit\w+|variations?|versions?|alternatives?)\b"
)


def find(case: Case) -> Iterator[Finding]:
    prompt, texts = case.written.prompt.text, case.written.texts
    signs = [
        f"Paraphrase {index + 1} has {quoted(found[0])}, as a chatbot’s reply does."
        for index, text in enumerate(texts)
        if (found := _CHAT.search(text)) and not _ITS_SUBJECT.search(prompt)
    ]
    bold = [found[0] for text in texts if (found := markup.BOLD.search(text))]
    if 2 * len(bold) > len(texts) and not markup.BOLD.search(prompt):
        signs.append(f"The paraphrases have a chatbot’s formatting, such as {quoted(bold[0])}.")
    if signs:
        yield Finding(kind=KIND, message=in_brief(signs))


PATTERN = Pattern(
    kind=KIND,
    find=find,
    severity="holds",
    habit=Habit(sets=2, within=10),
    rule=markup.PATTERN.rule,
    advice=markup.PATTERN.advice,
    left_out_as="linguistic",
    any_language=True,
)
