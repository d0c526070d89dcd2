"""What a user can set or run is in the manual, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from paragate.cli.main import main
from paragate.platforms.prolific import ProlificSettings
from paragate.services.projects.options import ProjectOptions
from paragate.settings import Settings

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))


def read(*pages):
    return "\n".join(page.read_text(encoding="utf-8") for page in pages)


def test_every_setting_option_command_and_page_is_named():
    wanted = [
        *(f"`PARAGATE_{name.upper()}`" for name in Settings.model_fields),
        *(f"`PARAGATE_PROLIFIC_{name.upper()}`" for name in ProlificSettings.model_fields),
        *(f"`{name}`" for name in ProjectOptions.model_fields),
        *(f"paragate {name}" for name in main.list_commands(None)),
    ]
    assert [name for name in wanted if name not in read(*PAGES)] == []
    assert [page.name for page in PAGES if f"(docs/{page.name})" not in read(README)] == []


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    prose = re.sub(r"(?s)```.*?```", "", read(page))  # Rasa's entities look like links
    for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
