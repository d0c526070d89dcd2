"""Who writes what in the demo's made-up activity. The scores are left to the real models."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from random import Random

from pydantic import BaseModel

from paragate.services.core.fields import NewPrompt

Work = dict[str, list[str]]  # paraphrases by prompt


class DemoPrompt(BaseModel):
    text: str
    slots: list[str]
    sets: list[list[str]] = []
    lazy_sets: list[list[str]] = []
    ambiguous: bool = False


@dataclass(frozen=True, kw_only=True)
class Turn:
    worker: str
    work: Work
    sincere: bool


_FILE = files("paragate.cli").joinpath("demo_sentences.toml")
_ALL = [DemoPrompt(**one) for one in tomllib.loads(_FILE.read_text(encoding="utf-8"))["prompts"]]
PROMPTS = [NewPrompt(text=one.text, slots=one.slots) for one in _ALL]
AMBIGUOUS = next(one for one in _ALL if one.ambiguous)

TURNS_BAD, MASHES, PADS = "made-up-04", "made-up-11", "made-up-14"
_SINCERE_WORKERS = [f"made-up-{n:02}" for n in (1, 2, 3, 5, 6, 8, 9, 12, 13, 15)]


def turns() -> list[Turn]:
    """In the order in which they are submitted."""
    random = Random(4)
    # Round by round through the prompts, so that no task holds one prompt twice.
    plain = [one for one in _ALL if one.sets and not one.ambiguous]
    sets = [{one.text: one.sets[n]} for n in range(3) for one in plain if n < len(one.sets)]
    good_start = [
        Turn(worker=TURNS_BAD, work=sets.pop(0) | sets.pop(0), sincere=True) for _ in range(3)
    ]
    seconds = [{AMBIGUOUS.text: texts} for texts in AMBIGUOUS.sets]
    sincere: list[Turn] = []
    while sets:
        worker = _SINCERE_WORKERS[len(sincere) % len(_SINCERE_WORKERS)]
        work = sets.pop(0) | (seconds or sets).pop(0)
        sincere.append(Turn(worker=worker, work=work, sincere=True))

    def cheats(worker: str, write: Callable[[str, Random], list[str]], tasks: int) -> list[Turn]:
        prompts = [one.text for one in plain[::-1][: 2 * tasks]]
        if worker != TURNS_BAD:
            prompts = random.sample([one.text for one in plain], 2 * tasks)
        pairs = zip(prompts[::2], prompts[1::2], strict=True)
        return [
            Turn(worker=worker, work={text: write(text, random) for text in pair}, sincere=False)
            for pair in pairs
        ]

    lazy = [{one.text: texts} for one in plain for texts in one.lazy_sets]
    borderline = [
        Turn(worker=f"made-up-{17 + n}", work=first | second, sincere=False)
        for n, (first, second) in enumerate(zip(lazy[::2], lazy[1::2], strict=True))
    ]
    careers = [
        sincere,
        borderline,
        good_start + cheats(TURNS_BAD, _dropping, 2),
        cheats("made-up-07", _stray_letters, 2),
        cheats("made-up-10", _shuffling, 1),
        cheats(MASHES, _mashing, 3),
        cheats(PADS, _padding, 1),
    ]
    spread = [
        ((index + random.random()) / len(career), turn)
        for career in careers
        for index, turn in enumerate(career)
    ]
    return [turn for _, turn in sorted(spread, key=lambda placed: placed[0])]


def _dropping(prompt: str, _random: Random) -> list[str]:
    return [prompt.split(maxsplit=count)[-1] for count in (1, 2, 3)]


def _stray_letters(prompt: str, random: Random) -> list[str]:
    inside_words = [at for at in range(1, len(prompt)) if prompt[at - 1 : at + 1].isalpha()]
    places = random.sample(inside_words, 3)
    return [prompt[:at] + random.choice("qxzj") + prompt[at:] for at in places]


def _shuffling(prompt: str, random: Random) -> list[str]:
    words = prompt.rstrip("?").split()
    return [" ".join(random.sample(words, len(words))) for _ in range(3)]


def _mashing(_prompt: str, random: Random) -> list[str]:
    return [
        " ".join("".join(random.choices("asdfghjkl", k=random.randint(5, 9))) for _ in range(3))
        for _ in range(3)
    ]


def _padding(prompt: str, _random: Random) -> list[str]:
    return [f"Hey, {prompt}", f"{prompt} thanks", f"Okay so {prompt} please"]
