"""What each head looks at. The rarer a label, the fewer columns it can afford."""

from paragate.training.fit_head import Design

_EVERYTHING = ("*",)

DESIGNS = {
    "incorrect": Design(columns=_EVERYTHING),
    "cheating": Design(columns=_EVERYTHING),
    "semantic": Design(
        columns=("probe.*", "meaning.*", "siblings.probe.*", "siblings.present", "siblings.place")
    ),
    "linguistic": Design(columns=_EVERYTHING),
    "misspelling": Design(columns=("proof.*", "*.misspelling"), flexibility=0.05, tree_share=0.3),
    "answering": Design(
        columns=("form.answering", "probe.answering", "siblings.*answering", "siblings.present"),
        flexibility=0.1,
        tree_share=0,
    ),
    "translation": Design(
        columns=("proof.translation", "proof.foreign_*", "*.translation"),
        flexibility=0.1,
        tree_share=0,
    ),
}
CHEATED_SET = Design(columns=_EVERYTHING)
# Nothing that measures sameness of meaning: texts of one intent may differ in every detail.
BY_INTENT = Design(
    columns=(
        *("*.cheating_by_intent", "*.linguistic", "proof.*", "pattern.*", "siblings.present"),
        *("*wording.only_*", "*wording.letter_edits", "*wording.new_words", "wording.repetition"),
        *("siblings.word_distance", "siblings.letter_edits"),
    )
)
