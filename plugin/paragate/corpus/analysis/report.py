"""A corpus drawn as one HTML file that loads nothing."""

from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from paragate.corpus.analysis.plots import plots_of
from paragate.corpus.analysis.profile import Profile


def report_of(profile: Profile, title: str) -> str:
    templates = Environment(
        loader=PackageLoader("paragate"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("analysis/report.html").render(
        title=title,
        profile=profile,
        plots=plots_of(profile),
        style="".join(
            (files("paragate") / "static" / name).read_text(encoding="utf-8")
            for name in ("pages.css", "corpus.css")
        ),
    )
