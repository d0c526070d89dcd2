"""What `train` prints."""

from collections.abc import Sequence

from rich.table import Table

from paragate.checks.results import SCORES
from paragate.services.assessment.model_versions import SHIPPED
from paragate.store.tables import ModelVersion
from paragate.training.feedback.from_database import Training


def comparison_table(done: Training) -> Table:
    old, new = done.learnt.old, done.learnt.new
    table = Table(
        *("On held-out prompts", f"Version {done.old_version}", "New"),
        caption=f"{done.paraphrases:,} labelled paraphrases on {done.prompts:,} prompts",
    )
    table.add_row("Log loss (lower is better)", f"{old.log_loss:.3f}", f"{new.log_loss:.3f}")
    for name in SCORES:
        if old.f1[name] or new.f1[name]:
            table.add_row(f"F1 {name}", f"{old.f1[name]:.3f}", f"{new.f1[name]:.3f}")
    return table


def versions_table(versions: Sequence[ModelVersion], shipped: str) -> Table:
    table = Table("Version", "Model", "Made", "Labels", "F1 incorrect", "State")
    replaced = any(one.in_use and one.base == shipped for one in versions)
    table.add_row(str(SHIPPED), shipped, "shipped", "", "", "" if replaced else "in use")
    for one in versions:
        facts = one.comparison
        old, new = (facts[side]["f1"]["incorrect"] for side in ("old", "new"))
        state = "outdated" if one.base != shipped else "in use" if one.in_use else ""
        table.add_row(
            *(str(one.id), facts["model"], f"{one.created_at:%Y-%m-%d}"),
            *(f"{facts['paraphrases']:,}", f"{old:.2f} to {new:.2f}", state),
        )
    return table
