"""Comparing a file's text with what is stored."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping

from sqlalchemy import ColumnElement, select

from paragate.platforms.result_rows import ResultRow
from paragate.services.core.backend import Transaction
from paragate.services.projects.prompts import prompt_id_for
from paragate.store.tables import ProjectPrompt, StoredSet
from paragate_workers.text import normalise
from paragate_workers.work import WrittenSet

# By prompt id. Platforms reorder fields, fill in empty ones and change line ends.
Content = dict[str, tuple[str, ...]]


def sets_of(project_id: str, row: ResultRow) -> dict[str, WrittenSet]:
    return {prompt_id_for(project_id, one.prompt.text): one for one in row.sets}


def content_of(project_id: str, row: ResultRow) -> Content:
    return _content({key: one.texts for key, one in sets_of(project_id, row).items()})


async def stored_contents(tx: Transaction, which: ColumnElement[bool]) -> dict[int, Content]:
    """By submission id."""
    sets: dict[int, dict[str, list[str]]] = defaultdict(dict)
    rows = select(StoredSet.submission_id, StoredSet.prompt_id, StoredSet.texts).where(which)
    for submission_id, prompt_id, texts in await tx.db.execute(rows):
        sets[submission_id][prompt_id] = texts
    return {submission_id: _content(texts) for submission_id, texts in sets.items()}


def wording_of(sets: Iterable[tuple[str, Iterable[str]]]) -> Content:
    """By the prompt's words. It tells the same work even after a spreadsheet has restyled it."""
    return _content({_words(prompt): map(_words, texts) for prompt, texts in sets})


async def stored_wordings(tx: Transaction, which: ColumnElement[bool]) -> dict[int, Content]:
    sets = defaultdict(list)
    rows = select(StoredSet.submission_id, ProjectPrompt.text, StoredSet.texts).join(ProjectPrompt)
    for submission_id, prompt, texts in await tx.db.execute(rows.where(which)):
        sets[submission_id].append((prompt, texts))
    return {submission_id: wording_of(own) for submission_id, own in sets.items()}


def written(content: Content) -> Content:
    return {prompt_id: texts for prompt_id, texts in content.items() if texts}


def contains(whole: Content, part: Content) -> bool:
    wanted = written(part) or part
    return all(key in whole and set(texts) <= set(whole[key]) for key, texts in wanted.items())


def _content(sets: Mapping[str, Iterable[str]]) -> Content:
    return {key: tuple(sorted(filter(None, map(_plain, texts)))) for key, texts in sets.items()}


def _words(text: str) -> str:
    return normalise(text) or text


def _plain(text: str) -> str:
    return "\n".join(unicodedata.normalize("NFC", text).strip("\0").strip().splitlines())
