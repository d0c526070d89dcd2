"""A project's options, from the fields of templates/dashboard/option_fields.html."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from paragate.checks.results import LABELS
from paragate.errors import InvalidInputError
from paragate.platforms.registry import PLATFORMS
from paragate.services.core.fields import Id, RequesterInput
from paragate.services.projects.options import ProjectOptions, study_option
from paragate.web.dashboard.visit import Visit

_Minutes = Annotated[float, Field(ge=0, le=10**6)]
_SWITCHES = ("shadow", "auto_reject", "breaker")


class _OtherwiseWritten(RequesterInput):
    platform: Id  # page, link, or the name of one with an API
    settle_minutes: _Minutes
    grace_minutes: _Minutes
    abandon_minutes: _Minutes


def platform_of(options: ProjectOptions) -> str:
    if options.platform:
        return options.platform.name
    return "link" if options.trust_url_ids else "page"


def options_from_form(visit: Visit, old: Mapping[str, Any]) -> ProjectOptions:
    """An empty field gives the default. An option with no field keeps its old value."""
    form, other = visit.form, visit.fields(_OtherwiseWritten)
    given = {name: value for name, value in old.items() if name not in form} | {
        name: value for name in ProjectOptions.model_fields if (value := form.get(name, "").strip())
    }
    given |= {name: name in form for name in _SWITCHES} | {
        "keep_labels": [label for label in LABELS if f"keep_{label}" in form],
        "origins": form.get("origins", "").replace(",", " ").split(),
        "currency": form.get("currency", "").strip().upper() or "USD",
        "trust_url_ids": other.platform == "link",
        "settle_seconds": round(60 * other.settle_minutes),
        "grace_seconds": round(60 * other.grace_minutes),
        "abandon_seconds": round(60 * other.abandon_minutes),
    }
    for name, platform in PLATFORMS.items():
        if other.platform != name:
            given.pop(study_option(platform), None)
        elif study_option(platform) not in given:
            raise InvalidInputError(f"Give the {platform.title} study's id. A draft has one too.")
    return ProjectOptions.model_validate(given)


def changes_between(old: ProjectOptions, new: ProjectOptions) -> dict[str, Any]:
    before = old.model_dump(mode="json")
    after = new.model_dump(mode="json")
    return {name: value for name, value in after.items() if value != before[name]}
