"""How probable a language model finds a sentence."""

from pathlib import Path

import torch
from transformers import AutoModelForCausalLM

from paragate.corpus.candidates.pretrained import load_pretrained

_TOKENS_READ = 256


class LanguageModel:
    def __init__(self, name: str, language: str, models_folder: Path | None) -> None:
        self.language = language
        self._model, self._tokenizer = load_pretrained(AutoModelForCausalLM, name, models_folder)
        start = self._tokenizer.bos_token_id
        self._start: int = self._tokenizer.eos_token_id if start is None else start

    @torch.inference_mode()
    def perplexity(self, text: str) -> float:
        """For each token, so that a long sentence is not the less probable for its length."""
        sentence = text[:1].upper() + text[1:]
        tokens = self._tokenizer(sentence, add_special_tokens=False).input_ids[:_TOKENS_READ]
        ids = torch.tensor([[self._start, *tokens]])
        return float(self._model(ids, labels=ids).loss.exp())
