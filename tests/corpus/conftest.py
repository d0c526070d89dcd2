import pytest

from paragate.corpus.options import ReadOptions
from paragate.corpus.reading import read_corpus


@pytest.fixture
def read(tmp_path):
    """The entries of a file with this content."""

    def entries(content, name="results.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_corpus(path, ReadOptions(**options)).entries

    return entries
