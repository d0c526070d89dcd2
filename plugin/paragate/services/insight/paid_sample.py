"""A random sample of paid work, and what checking it says about all the rest.

Each submission draws a random number when it opens. The paid ones with the lowest draws are a
simple random sample at every moment, however the project grows and whatever the model thinks.
"""

from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import func, select

from paragate.services.core.backend import Transaction
from paragate.services.insight.estimates import share_interval
from paragate.services.projects.counting import tallies
from paragate.services.projects.options import options_of
from paragate.store.labels import Labels, is_cheated, opinions_on
from paragate.store.tables import Project, StoredSet, Submission


@dataclass(frozen=True, kw_only=True)
class SlipEstimate:
    """The share of paid submissions that hold a cheated set. Unbiased once all are checked."""

    paid: int
    sampled: int
    checked: int
    cheated: int
    share: float | None
    low: float | None  # 95% interval
    high: float | None


async def draw_sample(tx: Transaction, project: Project) -> dict[int, bool | None]:
    """By submission, in random order: whether reviewers found it cheated. None until checked."""
    lowest = (
        select(Submission.id, Submission.labelled_at)
        .filter_by(project_id=project.id, decision="pay")
        .where(Submission.submitted_at.is_not(None))
        .order_by(Submission.draw)
        .limit(options_of(project).sample_size)
    )
    drawn = (await tx.db.execute(lowest)).all()
    begun = StoredSet.submission_id.in_([one for one, labelled_at in drawn if labelled_at])
    opinions = await opinions_on(tx.db, select(StoredSet.id).where(begun))
    sizes = select(StoredSet.submission_id, StoredSet.id, func.json_array_length(StoredSet.texts))
    cheated: dict[int, list[bool | None]] = defaultdict(list)
    for submission_id, set_id, size in await tx.db.execute(sizes.where(begun)):
        read = (opinions.get((set_id, index)) for index in range(size))
        labels: list[Labels] = [[*one.values()][-1] for one in read if one]
        cheated[submission_id].append(is_cheated(labels) if len(labels) == size else None)
    # Counting a half-checked one as soon as it shows a fault would bias the estimate.
    checked = {one: any(sets) for one, sets in cheated.items() if None not in sets}
    return {one: checked.get(one) for one, _ in drawn}


async def slip_estimate(tx: Transaction, project: Project) -> SlipEstimate:
    sample = await draw_sample(tx, project)
    found = [cheated for cheated in sample.values() if cheated is not None]
    counted = (await tallies(tx, project.id, "paid"))["paid"]["submissions"]
    paid = max(counted, len(sample))  # the counts lag by a moment
    low, high = share_interval(sum(found), len(found), paid) if found else (None, None)
    return SlipEstimate(
        paid=paid,
        sampled=len(sample),
        checked=len(found),
        cheated=sum(found),
        share=sum(found) / len(found) if found else None,
        low=low,
        high=high,
    )
