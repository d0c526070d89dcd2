"""`train` from end to end: read the labels, learn, and install what is better."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass

from paragate.checks.assessor import Assessor
from paragate.checks.correction import Correction
from paragate.checks.deep.correcting import corrected
from paragate.checks.deep.model import Model
from paragate.checks.deep.observing import pairs_to_read
from paragate.checks.deep.reader import Reader
from paragate.errors import InvalidInputError
from paragate.services.assessment import model_versions
from paragate.services.core.backend import Backend
from paragate.services.review.reviewed_sets import ReviewedSet, Reviews, context_of
from paragate.training.feedback.learning import Learnt, learn, require_enough
from paragate.training.feedback.reviewed import Reviewed
from paragate_workers.filters import Filter

_SETS_READ_TOGETHER = 16
_MOST_OVERTURNED = 0.6  # a coin would do better


@dataclass(frozen=True, kw_only=True)
class Training:
    learnt: Learnt
    paraphrases: int
    prompts: int
    old_version: int
    new_version: int | None  # None: it was no better


async def train_on_reviews(
    backend: Backend,
    reviews: Reviews,
    *,
    actor: str,
    on_progress: Callable[[int], None] = lambda sets: None,
) -> Training:
    # Before the encoders load, which takes a while and may download them.
    sets = _fair_sample(reviews.sets)
    on_progress(len(reviews.sets) - len(sets))

    model = Model.load()
    old = next((one for one in await model_versions.all_versions(backend) if one.in_use), None)
    by_fold = old.comparison["by_fold"] if old and old.base == model.version else ()
    # Nothing is cached on disk, where erasing a worker would not reach it.
    assessor = Assessor(Reader(backend.settings.models_folder), model)
    rows = await _reviewed(backend, sets, assessor, model, on_progress)
    in_use = [one and Correction(**one) for one in by_fold]
    learnt = learn(rows, reviews.suspect_share, model.version, in_use)

    sizes = {"paraphrases": len(rows.prompts), "prompts": len(set(rows.prompts))}
    old_version, new_version = old.id if old else model_versions.SHIPPED, None
    if learnt.is_better:
        comparison = asdict(learnt) | sizes | {"model": corrected(model, learnt.correction).version}
        del comparison["correction"]
        new_version = await model_versions.install(
            backend, learnt.correction, comparison, beats=old_version, actor=actor
        )
    return Training(learnt=learnt, old_version=old_version, new_version=new_version, **sizes)


def _fair_sample(reviewed: Sequence[ReviewedSet]) -> list[ReviewedSet]:
    """Corrections with no confirmations beside them would teach that the model is always wrong."""
    read = [(one, pairs_to_read(one.written).keys()) for one in reviewed]
    whole = [(one, places) for one, places in read if places and places <= one.labels.keys()]
    texts = [(one, place) for one, places in whole for place in places]
    require_enough([one.written.prompt.text for one, _ in texts], [one.suspect for one, _ in texts])
    overturned = sum(
        bool(one.labels[place]) != by_model.incorrect and not by_model.unsure
        for one, place in texts
        for by_model in [Filter().apply(one.stored.text_results, one.stored.findings)[place]]
    )
    if overturned > _MOST_OVERTURNED * len(texts):
        raise InvalidInputError(
            f"{overturned:,} of the {len(texts):,} labels overturn the model's, so they seem to be"
            " only corrections. Also confirm work that is labelled right, then train again."
        )
    return [one for one, _ in whole]


async def _reviewed(
    backend: Backend,
    sets: Sequence[ReviewedSet],
    assessor: Assessor,
    model: Model,
    on_progress: Callable[[int], None],
) -> Reviewed:
    parts = []
    for start in range(0, len(sets), _SETS_READ_TOGETHER):
        some = sets[start : start + _SETS_READ_TOGETHER]
        assessor.read([pair for one in some for pair in pairs_to_read(one.written).values()])
        for one in some:
            (table,) = assessor.tables([one.written], await context_of(backend, one))
            truths = {
                place: frozenset([*labels, "incorrect"] if labels else ())
                for place, labels in one.labels.items()
            }
            parts.append(Reviewed.of(model, table, [truths], [one.suspect]))
        on_progress(len(some))
    return Reviewed.joined(parts)
