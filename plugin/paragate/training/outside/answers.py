"""Turns a request into a reply to it, as someone writes who has misread the task."""

import re
from random import Random

_OTHER_PERSON = {
    **{"i": "you", "me": "you", "my": "your", "mine": "yours", "i'm": "you're", "am": "are"},
    **{"i'd": "you'd", "i've": "you've", "you": "i", "your": "my", "you're": "i'm"},
}
_VALUES = ("very good", "about twenty", "not available", "fine", "quite high", "42", "unknown")
_PLACES = ("online", "in the app", "at the front desk", "nearby", "by phone", "in town")

# A pattern on the request, after "I" and "you" have changed places, and replies made of its parts.
_REPLIES = [
    (re.compile(pattern), replies)
    for pattern, replies in [
        (r"(?:what|how much|how|who|when) (is|are|was) (.+)", ("{1} {0} {value}",)),
        (r"(?:what|how)'s (.+)", ("{0} is {value}", "i think {0} is {value}")),
        (r"where (is|are) (.+)", ("{1} {0} {place}", "you will find {1} {place}")),
        (
            r"(?:how|where) (?:do|can|should) you (.+)",
            ("you can {0} {place}", "to {0}, ask {place}"),
        ),
        (r"how many (\w+) (?:are|is) (.+)", ("there are twelve {0} {1}",)),
        (r"(?:is|are) there (?:any |an? )?(.+)", ("there is no {0}", "yes, we have {0}")),
        (r"(is|are) ((?:your|the) \w+|it) (.+)", ("yes, {1} {0} {2}", "{1} {0} not {2}")),
        (r"(can|should|will|do) you (.+)", ("yes, you {0} {1}", "no, you {0} not {1}")),
        (
            r"(?:can i |please )?(?:tell|give|show|find|get) you ((?:the|your|an?|some) .+)",
            ("here is {0}", "{0} is {value}", "i could not find {0}", "i have found {0}"),
        ),
        (
            r"(?:(?:can|could|would|will) i(?: please)?|please|you need me to) (.+)",
            ("sure, i will {0}", "sorry, i cannot {0}", "do you want me to {0}"),
        ),
        (
            r"(?:you (?:want|need|would like)|you'd like) to (.+)",
            ("i can help you {0}", "you can {0} {place}", "when would you like to {0}"),
        ),
        (r"you (?:want|need) ((?:the|your|an?|some) .+)", ("we have {0}", "why do you need {0}")),
    ]
]


def reply_to(request: str, random: Random) -> str | None:
    turned = " ".join(_OTHER_PERSON.get(word, word) for word in request.rstrip("?. ").split())
    for pattern, replies in _REPLIES:
        if match := pattern.fullmatch(turned):
            value, place = random.choice(_VALUES), random.choice(_PLACES)
            return random.choice(replies).format(*match.groups(), value=value, place=place)
    return None
