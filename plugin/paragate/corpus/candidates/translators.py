"""Translation with a sequence-to-sequence model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM

from paragate.corpus.candidates.pretrained import load_pretrained
from paragate.corpus.candidates.route import language_name
from paragate.errors import InvalidInputError

LONGEST_TOKENS = 128
_BEAMS = 4
_INSTRUCTED = ("t5", "mt5", "umt5")


class Translator:
    """One model in one direction."""

    def __init__(self, name: str, loaded: tuple[Any, Any], source: str, target: str) -> None:
        self.name = name
        self._model, self._tokenizer = loaded
        self._source = source
        self._instruction = ""
        self._options: dict[str, int] = {}
        if self._model.config.model_type in _INSTRUCTED:
            self._instruction = f"translate {language_name(source)} to {language_name(target)}: "
        elif codes := getattr(self._tokenizer, "lang_code_to_id", None):  # M2M-100
            if not {source, target} <= codes.keys():
                raise InvalidInputError(f"{name} does not translate {source} to {target}.")
            self._options = {"forced_bos_token_id": codes[target]}

    def best(self, texts: Sequence[str]) -> list[str]:
        return [next(iter(ranked), "") for ranked in self.ranked(texts)]

    @torch.inference_mode()
    def ranked(self, texts: Sequence[str]) -> list[list[str]]:
        """Each text's translations, likeliest first. One that would be cut short is left out."""
        if self._options:
            self._tokenizer.src_lang = self._source
        asked = [self._instruction + text for text in texts]
        fitting = [
            place
            for place, text in enumerate(asked)
            if texts[place] and len(self._tokenizer(text).input_ids) <= LONGEST_TOKENS
        ]
        found: list[list[str]] = [[] for _ in texts]
        if not fitting:
            return found
        inputs = self._tokenizer([asked[at] for at in fitting], padding=True, return_tensors="pt")
        outputs = self._model.generate(
            **inputs,
            **self._options,
            num_beams=_BEAMS,
            num_return_sequences=_BEAMS,
            do_sample=False,
            early_stopping=True,
            max_new_tokens=2 * inputs.input_ids.shape[1] + 10,
        )
        for number, output in enumerate(outputs.tolist()):
            written = output[1:]
            # An unknown token is a letter that the model cannot write, and would vanish unseen.
            unknown = self._tokenizer.unk_token_id in written
            if self._tokenizer.eos_token_id in written and not unknown:
                text = self._tokenizer.decode(written, skip_special_tokens=True)
                found[fitting[number // _BEAMS]].append(text.strip())
        return found


@dataclass(frozen=True, kw_only=True)
class System:
    outward: Translator  # out of the language of the file
    back: Translator

    @property
    def name(self) -> str:
        return ",".join(dict.fromkeys((self.outward.name, self.back.name)))


def load_systems(
    specs: Sequence[str], source: str, target: str, models_folder: Path | None
) -> list[System]:
    """A spec is MODEL or OUTWARD,BACK. In a name, {from} and {to} stand for the direction."""
    load = cache(partial(load_pretrained, AutoModelForSeq2SeqLM, models_folder=models_folder))

    def translator(spec: str, source: str, target: str) -> Translator:
        name = spec.strip().replace("{from}", source).replace("{to}", target)
        return Translator(name, load(name), source, target)

    return [
        System(
            outward=translator(outward, source, target),
            back=translator(back or outward, target, source),
        )
        for outward, _, back in (spec.partition(",") for spec in specs)
    ]
