"""Words that mark a style, be it archaic, chatty or rude. A change of style trades them."""

from functools import lru_cache

import regex

from paragate.checks.quick.proofreader import shared_proofreader

_ARCHAIC = (
    "thou|thee|thy|thine|thyself|ye|hath|hast|doth|dost|shalt|wilt|wast|wert|canst|shall|saith"
    "|unto|tis|twas|ere|oft|nay|yea|ay|aye|lo|behold|alas|hither|thither|whither|whence|thence"
    "|wherefore|(?:where|there)(?:of|in|on|with|to)|whom?soever|prithee|methinks|anon|yonder|o"
    "|verily|lest|forth|brethren|betwixt|naught|nought|hark|tarry|beseech|morrow"
)
_CHATTY = (
    "u|ur|r|ya|yall|lol|lmf?ao+|omg|wtf|idk|imo|btw|tbh|smh|plz|pls|thx|cuz|coz|cos|gonna|wanna"
    "|gotta|kinda|sorta|dunno|aint|yeah|yep|nope|nah|hey|dude|bro|guys?|(?:ha){2,}h?|ok|stuff"
)
_RUDE = (
    r"\w*(?:fuck|shit|bitch|damn|idiot|moron|stupid|dumb|retard|crap|bastard)\w*|ass|asse?s"
    "|assholes?|arse|hell|suck(?:s|ed)?|piss(?:ed)?|jerks?|fools?|losers?|scum|pathetic|bloody"
    "|dicks?|cunts?|liars?"
)
_MARKED = regex.compile("|".join((_ARCHAIC, _CHATTY, _RUDE)))
_OLD_ENDING = regex.compile(r"\w{2,}(?:eth|est|dst)")
_LONGEST = 30
_IN_USE_ZIPF = 3.0


@lru_cache(maxsize=2**14)
def is_marked(word: str) -> bool:
    if len(word) > _LONGEST:
        return False
    if _OLD_ENDING.fullmatch(word) and shared_proofreader().lexicon.zipf(word) < _IN_USE_ZIPF:
        return True
    return bool(_MARKED.fullmatch(word))
