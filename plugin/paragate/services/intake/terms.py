"""The task as a session was shown it, and what that session therefore owes."""

from collections.abc import Collection, Mapping, Sequence

from paragate.services.projects.options import options_of
from paragate.services.projects.rates import present_rate
from paragate.store.tables import Project, Submission
from paragate_workers.answers import count_missing


def fix_terms(submission: Submission, project: Project) -> None:
    options = options_of(project)
    submission.language, submission.fields = options.language, options.paraphrases_per_prompt
    submission.accept, submission.pasting = options.accept, options.pasting
    submission.full_task = options.prompts_per_task if options.pays_by_code else 0
    submission.rate = present_rate(project)


def missing_from_session(
    submission: Submission,
    texts: Mapping[str, Sequence[str]],
    dealt: Collection[str],
    *,
    by_code_alone: bool,
) -> int:
    """A page that chose its own prompts owes what it showed, unless it is paid `by_code_alone`.

    A completion code is the same for everyone, so where nothing else vouches for the page, a
    worker could make up a short one.
    """
    if submission.full_task and (dealt or by_code_alone):
        owed = {"sets_owed": submission.full_task, "fields": submission.fields}
        return count_missing(texts, asked=dealt, **owed)
    return count_missing(texts, asked=dealt)
