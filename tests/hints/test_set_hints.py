"""Nothing is held that the page did not warn of."""

from hypothesis import given, settings
from hypothesis import strategies as st

from paragate.checks.context import Context
from paragate.services.projects.guide import guide_for
from paragate_workers.patterns import PATTERNS, find_patterns
from paragate_workers.work import Prompt, WrittenSet

PROMPTS = (
    "Reserve a quiet table for four at the harbour",
    "Dim every lamp in the hall upstairs",
    "When does my parcel from Leeds arrive",
    "Translate this long menu into Greek",
)
STOCK = ("This is a very nice sentence", "I really enjoy doing it", "Good job by everyone here")
WRAPPERS = ("Could you {}?", "Please {} for me.", "I'd like you to {}.")


def backwards(text, n):
    words = text.split()[::-1]
    return " ".join(words[n:] + words[:n])


# Each makes a set's text number n from the prompt.
TRICKS = (
    lambda prompt, n: prompt,
    lambda prompt, n: STOCK[0],
    lambda prompt, n: STOCK[n % 3],
    lambda prompt, n: f"ok {STOCK[n % 3]}",
    lambda prompt, n: WRAPPERS[n % 3].format(prompt),
    lambda prompt, n: " ".join(prompt.split()[n + 1 :]),
    lambda prompt, n: " ".join([("Get", "Do", "Fix", "Try")[n], *prompt.split()[1:]]),
    lambda prompt, n: f"{prompt} {'qzxk'[n]}",
    backwards,
    lambda prompt, n: "sdkfjhsd" + "f" * n,
    lambda prompt, n: " ".join([*backwards(prompt, n).split()[:1], "money", "stuff"]),
    lambda prompt, n: f"{n + 1}. **{STOCK[n % 3]}**",
    lambda prompt, n: "",
)


@st.composite
def careers(draw):
    """A worker's sets, and another's on the last prompt. Most texts share one trick."""
    size, usual = draw(st.integers(1, 4)), st.just(draw(st.sampled_from(TRICKS)))
    accept = draw(st.sampled_from(["meaning", "intent"]))
    trick = st.integers(0, 5).flatmap(lambda n: usual if n else st.sampled_from(TRICKS))

    def written(prompt, worker):
        texts = tuple(draw(trick)(prompt, n) for n in range(size))
        return WrittenSet(prompt=Prompt(text=prompt, accept=accept), texts=texts, worker=worker)

    prompts = draw(st.permutations(PROMPTS))[: draw(st.integers(1, 4))]
    *history, own = (written(prompt, "ana") for prompt in prompts)
    return own, history, [written(own.prompt.text, "ben")]


def test_every_field_of_a_set_with_a_pattern_gets_a_warning(quick):
    seen = set()

    @settings(derandomize=True, deadline=None, max_examples=600)
    @given(careers())
    def check(career):
        own, history, peers = career
        context = Context(history=(*map(quick.split, history),), peers=(*map(quick.split, peers),))
        hints = quick.hints(own.prompt, own.texts, context)
        if not all(own.texts):
            assert any(hint.severity == "block" for field in hints for hint in field)
            return
        for finding in find_patterns(own, history, peers):
            seen.add(finding.kind)
            for field in hints if finding.text_index is None else [hints[finding.text_index]]:
                assert {"warn", "block"} & {hint.severity for hint in field}, finding

    check()
    assert seen == PATTERNS.keys() - {"unrelated_text"}  # that one is among the deep hints


def test_the_writer_of_three_wrappers_is_warned_on_each(quick):
    texts = [wrapper.format(PROMPTS[0].lower()) for wrapper in WRAPPERS]
    for [hint] in quick.hints(Prompt(text=PROMPTS[0]), texts):
        assert (hint.kind, hint.severity) == ("own_words", "warn")


def test_a_lone_wrapper_is_mentioned_since_a_run_of_them_would_count(hints_on):
    [hint] = hints_on(f"Could you {PROMPTS[0].lower()}?", prompt=PROMPTS[0])
    assert (hint.kind, hint.severity) == ("own_words", "info")


def test_english_padding_is_not_looked_for_in_another_language(quick):
    prompt = Prompt(text="Reserva una mesa tranquila para cuatro personas")
    texts = [prompt.text.replace("Reserva", verb) for verb in ("Busca", "Pide", "Aparta")]
    assert {hint.severity for own in quick.hints(prompt, texts) for hint in own} == {"info"}


def test_every_pattern_has_a_rule_that_a_requester_cannot_remove():
    rules = guide_for("meaning", "Anything goes.", None).rules
    assert all(pattern.rule in rules for pattern in PATTERNS.values())


def test_no_advice_names_a_pattern_or_accuses():
    for pattern in PATTERNS.values():
        assert pattern.advice.kind not in PATTERNS
        assert not any(word in pattern.advice.message for word in ("cheat", "copied", "account"))
