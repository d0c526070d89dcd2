"""The classifier of Gohsen et al.'s Task-Oriented Paraphrase Analytics (2024), to compare with."""

from collections import Counter
from collections.abc import Sequence

from nltk.translate.bleu_score import SmoothingFunction, sentence_bleu
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.pipeline import make_pipeline
from textblob.en import parser

from paragate.corpus.analysis.pairs import ReadPair
from paragate.corpus.analysis.syntax import dice

_DEPTH = 15
_LONGEST_NGRAM = 3
_NGRAMS = 500  # with every rare one, a forest seldom draws a feature that tells anything


def baseline_features(pair: ReadPair) -> dict[str, float]:
    source, text = pair.source_words, pair.text_words
    features = {
        "rouge_1": dice(source, text),
        "bleu": sentence_bleu([source], text, smoothing_function=SmoothingFunction().method1),
        "sentence_bert": pair.cosine,
    }
    for side, words in (("source", source), ("text", text)):
        tags = [tag for _, tag in parser.find_tags(words)]
        features |= Counter(
            " ".join([side, *tags[at : at + size]])
            for size in range(1, _LONGEST_NGRAM + 1)
            for at in range(len(tags) - size + 1)
        )
    return features


def baseline_predictions(
    train: Sequence[dict[str, float]], tasks: Sequence[str], test: Sequence[dict[str, float]]
) -> list[str]:
    uses = Counter(name for features in train for name in features)
    common = {name for name, _ in uses.most_common(_NGRAMS)}
    forest = make_pipeline(
        DictVectorizer(sparse=False),
        RandomForestClassifier(max_depth=_DEPTH, class_weight="balanced", random_state=0),
    )
    forest.fit([{name: row[name] for name in row.keys() & common} for row in train], tasks)
    return [str(task) for task in forest.predict(test)]
