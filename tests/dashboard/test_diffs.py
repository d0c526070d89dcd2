import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paragate.web.dashboard.diffs import diff, marked_slots

PROMPT = "Send the invoice to Oslo today?"
MARKS = {
    "kept": "{}",
    "new": "+{}+",
    "moved": "~{}~",
    "dropped": "-{}-",
    "new-letters": "[{}]",
    "dropped-letters": "({})",
}


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("invoice to Oslo today", "-Send the -invoice to Oslo today"),
        ("send the invxoice to Oslo tody?", "send the inv[x]oice to Oslo tod(a)y?"),
        ("Please send the invoice to Oslo today", "+Please +send the invoice to Oslo today"),
        ("today Send the invoice to Oslo", "~today ~Send the invoice to Oslo"),
        ("Get our bill over to Oslo by tonight", "+Get our bill over +to Oslo +by tonight+"),
    ],
)
def test_each_kind_of_edit_is_marked(text, shown):
    assert "".join(MARKS[kind].format(piece) for kind, piece in diff(PROMPT, text)) == shown


def test_text_without_spaces_is_compared_by_character():
    assert diff("駅までの道を教えて", "駅までの道を教えてよ") == [
        ("kept", "駅までの道を教えて"),
        ("new", "よ"),
    ]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(*[st.text(st.sampled_from("ab .?é\u0301駅ก\u0e31🙂\n<") | st.characters())] * 2)
def test_a_diff_hides_and_invents_none_of_the_workers_characters(prompt, text):
    shown = "".join(piece for kind, piece in diff(prompt, text) if "dropped" not in kind)
    assert "".join(shown.split()) == "".join(text.split())


def test_a_slot_is_marked_only_as_a_whole_word():
    assert marked_slots("Rome or Romeo", ["rome"]) == [(True, "Rome"), (False, " or Romeo")]
