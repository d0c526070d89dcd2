"""The demo's sample project."""

import click

from paragate.services.backend import Backend
from paragate.services.fields import NewPrompt
from paragate.services.keys import requester_with_key
from paragate.services.options import ProjectOptions
from paragate.services.projects import create_project
from paragate.web.dashboard.access import sign_in_path

OPTIONS = ProjectOptions(
    name="Demo: a travel assistant",
    prompts_per_task=2,
    settle_seconds=5,
    grace_seconds=20,
    trust_url_ids=True,
)
PROMPTS = [
    NewPrompt(text=text, slots=slots)
    for text, slots in {
        "Book a table for two in Lisbon tonight": ["Lisbon"],
        "When does the next train to Leeds leave?": ["Leeds"],
        "Remind me to pack my passport on Monday": ["passport", "Monday"],
        "How much is a ferry ticket to Tallinn?": ["Tallinn"],
        "Cancel my hotel reservation in Osaka": ["Osaka"],
        "Show me the walking route to the museum": ["museum"],
        "Do I need a visa to visit Kenya?": ["Kenya"],
        "Rent a small car in Denver for the weekend": ["Denver"],
        "Change my seat to one by the window": ["window"],
        "Which beaches near Valencia are good for children?": ["Valencia"],
        "Convert 200 dollars into euros": ["200"],
        "Report that my suitcase is missing": [],
    }.items()
]


async def show_demo(backend: Backend) -> None:
    assert backend.settings.api_key
    key = backend.settings.api_key.get_secret_value()
    project, _ = await create_project(backend, OPTIONS, PROMPTS, "demo")
    base = backend.settings.base_url
    dashboard = sign_in_path(backend, await requester_with_key(backend, key))
    click.echo(
        f"Task:      {base}/task/{project.public_key}?workerId=visitor\n"
        f"Dashboard: {base}{dashboard}\n"
        f"Admin key: {key}\n"
        "Change workerId to be another worker. Ctrl-C stops the demo and deletes its data."
    )
