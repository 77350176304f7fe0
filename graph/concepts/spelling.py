"""American spellings of British words.

The rules name their stems, because the bare endings would also change "contour", "exercise" and "genre".
Pairs such as tyre and tire, or storey and story, stay apart: the American word has a second meaning.
"""

import re

_RULES = [
    (
        "(arm|behavi|cand|clam|col|demean|endeav|fav|ferv|flav|harb|hon|hum|lab|neighb|od|parl|rig|rum|savi|sav|"
        "splend|tum|val|vap|vig)our",
        r"\1or",
    ),
    ("(cent|theat|met|lit|fib|goit|calib|meag|somb|lust|tit)re(?=s?$)", r"\1er"),
    ("(cent)red$", r"\1ered"),
    ("(?<=...)(?<!improv)isation", "ization"),
    (
        "(al|an|ar|ard|as|at|bol|erg|ern?|et|gn|ic|id|ill?|all|im|in|it|iv|og|om|on|or|pt|ur|thes|path|yl)"
        "is(?=(?:e|es|ed|ing|er|ers)$)",
        r"\1iz",
    ),
    ("(ana|para|cata|hydro|dia|electro)lys(?=(?:e|ed|ing|er|ers)$)", r"\1lyz"),
    (
        r"(\bh|an|isch|leuk|glyc|ur|septic|lipid|tox|nat?r|kal|calc|ox|ter|vir|sit|ol|ss|in|oxyh|arboxyh|eth)aem",
        r"\1em",
    ),
    ("(p|gyn|f|an|pal)ae(?=di|col|c[ae]|sth|o)", r"\1e"),
    ("^[ao]e(?=dema|soph|str|tiol)", "e"),
    ("(rrh|pn|hom)oe(?=[ao])", r"\1e"),
    ("^(f|c)oe(?=t[aiu]|liac)", r"\1e"),
    ("^caesarean", "cesarean"),
    ("sulph", "sulf"),
    ("(defen|offen|licen|preten)ce(?=s?$)", r"\1se"),
    ("(travel|model|label|cancel|fuel|signal|counsel|channel|level|tunnel)l(?=(?:ed|ing|er|ers|or|ors)$)", r"\1"),
    ("^(program)me(?=s?$)", r"\1"),
    ("^(catalog|analog)ue(?=s?$)", r"\1"),
    ("^(m|sm)ould", r"\1old"),
    ("^(enrol|fulfil|instal)ment", r"\1lment"),
    ("^ageing", "aging"),
    ("^aluminium", "aluminum"),
    ("^aeroplane", "airplane"),
    ("^artefact", "artifact"),
    ("^grey(?=$|ing)", "gray"),
    ("^judgement", "judgment"),
    ("^manoeuvre", "maneuver"),
    ("^plough", "plow"),
    ("^sceptic", "skeptic"),
    # Compounds that are written closed as often as open.
    ("^heat(?=waves?$|stroke$)", "heat "),
    ("^health(?=care$)", "health "),
    ("^well(?=being$)", "well "),
    ("^covid(?=19$)", "covid "),
]
_COMPILED = [(re.compile(pattern), american) for pattern, american in _RULES]
_ANY = re.compile("our|re|is|lys|ae|oe|sulph|ce|ll|mme|gue|ould|lment|^(?:age|alu|art|jud|plo|sce|hea|wel|cov)")
# In these, -ise is part of the stem.
_ALWAYS_ISE = re.compile(
    r"(?:advert|exerc|prom|prem|dem|surm|exc|inc|prec|conc|expert|treat|chast|sunr|val|cer)is|^...?is"
)


def american(word: str) -> str:
    """The American spelling of a lower-case word."""
    if _ANY.search(word):
        for pattern, replacement in _COMPILED:
            if pattern.search(word) and not (replacement == r"\1iz" and _ALWAYS_ISE.search(word)):
                word = pattern.sub(replacement, word)
    return word
