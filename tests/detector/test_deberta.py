import numpy as np
import pytest
from sentence_transformers import CrossEncoder

from paragate.checks.deep.entailment import MODEL, MODEL_FILES
from paragate.checks.model_files import model_path

PAIRS = [
    ("Open the garage door", "Please get the garage open"),
    ("Open the garage door", "Close it"),
    # Over 128 tokens, where distant positions share a row of the position table.
    ("A tall man walks his dog by the river. " * 9, "Someone is outside with an animal. " * 12),
]


def test_packed_inference_agrees_with_the_reference_implementation(assessor):
    pairs = [(prompt.strip(), text.strip()) for prompt, text in PAIRS]
    folder = model_path(MODEL, None, (*MODEL_FILES, "tokenizer_config.json"))
    expected = CrossEncoder(str(folder), device="cpu").predict(pairs, apply_softmax=True)
    readings = assessor.read(pairs)
    actual = np.array([readings[pair].entailment[0] for pair in pairs])
    assert actual == pytest.approx(np.log(expected), abs=0.25)
