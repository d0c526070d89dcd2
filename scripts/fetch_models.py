"""Download the pretrained models that the tests use, unless they are there already."""

import sys

from paragate.checks.deep import embedding, entailment
from paragate.checks.japanese import reader as japanese
from paragate.checks.model_files import model_path
from paragate.checks.quick import meaning
from paragate.errors import UnavailableError
from paragate.settings import Settings

_CANDIDATE_MODELS = ("google-t5/t5-small", "google/flan-t5-small", "distilbert/distilgpt2")
_GENERATOR_FILES = (
    *("config.json", "generation_config.json", "model.safetensors"),
    *("tokenizer.json", "tokenizer_config.json"),
)

MODELS = [
    (meaning.MODEL, meaning.MODEL_FILES),
    (embedding.MODEL, embedding.MODEL_FILES),
    (entailment.MODEL, entailment.MODEL_FILES),
    (japanese.EMBEDDING_MODEL, japanese.MODEL_FILES),
    (japanese.ENTAILMENT_MODEL, japanese.MODEL_FILES),
    *((name, _GENERATOR_FILES) for name in _CANDIDATE_MODELS),
]

if __name__ == "__main__":
    try:
        for name, files in MODELS:
            model_path(name, Settings().models_folder, files)
    except UnavailableError as error:
        sys.exit(str(error))
