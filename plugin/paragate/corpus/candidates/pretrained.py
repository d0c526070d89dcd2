"""Loads a model that the user names."""

from pathlib import Path
from typing import Any

from transformers import AutoTokenizer
from transformers.utils import logging

from paragate.errors import InvalidInputError, UnavailableError


def load_pretrained(kind: Any, name: str, models_folder: Path | None) -> tuple[Any, Any]:
    """The model, as the AutoModel class `kind`, and its tokenizer.

    `name` is a folder, or a name on Hugging Face or under `models_folder`.
    """
    place = str(models_folder / name if models_folder and not Path(name).is_dir() else name)
    if models_folder and not Path(place).is_dir():
        raise UnavailableError(
            f"The model {name} is not in {models_folder}. "
            f"Fetch it with: hf download {name} --local-dir {place}"
        )
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        # Other weights are pickles, and a model's own code is not ours to run.
        model = kind.from_pretrained(place, use_safetensors=True, trust_remote_code=False)
        return model.float(), AutoTokenizer.from_pretrained(place, trust_remote_code=False)
    except ValueError as error:
        raise InvalidInputError(f"The model {name} cannot do this job: {_cause(error)}") from error
    except (OSError, ImportError) as error:
        raise UnavailableError(f"The model {name} could not be loaded: {_cause(error)}") from error


def _cause(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0]
