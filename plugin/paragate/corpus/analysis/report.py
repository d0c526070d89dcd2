"""A corpus drawn as one HTML file that loads nothing."""

from collections.abc import Sequence
from importlib.resources import files

from paragate.corpus.analysis.plots import plots_of
from paragate.corpus.analysis.profile import Profile
from paragate.templating import templates


def report_of(profile: Profile, title: str, warnings: Sequence[str] = ()) -> str:
    return templates.get_template("analysis/report.html").render(
        title=title,
        warnings=warnings,
        profile=profile,
        plots=plots_of(profile),
        style="".join(
            (files("paragate") / "static" / name).read_text(encoding="utf-8")
            for name in ("pages.css", "corpus.css")
        ),
    )
