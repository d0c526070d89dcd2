"""What work is worth: the pay that its project had when its session opened."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from paragate.services.projects.options import ProjectOptions, options_of
from paragate.store.tables import Project


@dataclass(frozen=True, kw_only=True)
class Worth:
    submissions: int
    money: Decimal | None  # in the project's present currency; None until it has set a pay
    other_currencies: dict[str, Decimal]


def note_rate(project: Project, options: ProjectOptions) -> None:
    pay, latest = options.pay_per_submission, project.rates[-1] if project.rates else None
    rate = {"pay": str(pay or 0), "currency": options.currency}
    if rate != latest and (latest or pay is not None):
        project.rates = [*project.rates, rate]


def present_rate(project: Project) -> int:
    """Work from before any pay was set gets the first."""
    return max(0, len(project.rates) - 1)


def worth_of(project: Project, submissions_by_rate: Mapping[int, int]) -> Worth:
    sums: dict[str, Decimal] = defaultdict(Decimal)
    for number, rate in enumerate(project.rates):
        sums[rate["currency"]] += Decimal(rate["pay"]) * submissions_by_rate.get(number, 0)
    return Worth(
        submissions=sum(submissions_by_rate.values()),
        money=sums.pop(options_of(project).currency, None),
        other_currencies={currency: amount for currency, amount in sums.items() if amount},
    )
