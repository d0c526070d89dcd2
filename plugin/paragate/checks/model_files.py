"""Where the files of a pretrained model are: the user's folder, or Hugging Face's cache."""

import sys
from collections.abc import Sequence
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from paragate.errors import UnavailableError


def model_path(name: str, models_folder: Path | None, files: Sequence[str]) -> Path:
    """The local folder of the model `name` ("owner/model"), holding every one of `files`.

    With a `models_folder`, that is `models_folder/owner/model` and nothing is downloaded.
    """
    if models_folder is not None:
        return _in_folder(name, models_folder / name, files)
    return _in_cache(name, files) or _download(name, files)


def _in_folder(name: str, folder: Path, files: Sequence[str]) -> Path:
    if missing := [file for file in files if not (folder / file).is_file()]:
        raise UnavailableError(
            f"The model {name} lacks {', '.join(missing)} in {folder}. "
            f"Fetch it with: hf download {name} {' '.join(files)} --local-dir {folder}"
        )
    return folder


def _in_cache(name: str, files: Sequence[str]) -> Path | None:
    found = [try_to_load_from_cache(name, file) for file in files]
    if all(isinstance(path, str) for path in found):
        return _folder_of(str(found[0]), files[0])
    return None


def _download(name: str, files: Sequence[str]) -> Path:
    print(f"Downloading the model {name} from Hugging Face (once)", file=sys.stderr, flush=True)
    try:
        paths = [hf_hub_download(name, file) for file in files]
    except Exception as error:  # the hub passes on its HTTP client's errors, which share no base
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise UnavailableError(
            f"The model {name} could not be downloaded from Hugging Face: {cause} "
            "Without a connection, set PARAGATE_MODELS_FOLDER to a folder of models."
        ) from error
    return _folder_of(paths[0], files[0])


def _folder_of(path: str, file: str) -> Path:
    return Path(path).parents[len(Path(file).parts) - 1]
