"""Move a direction from the effect's wording into the relation: "causes a drop in Y" is "reduces Y".

Every rule errs towards leaving the wording alone.
"""

import re

from causemine.graph.concepts.broader import can_modify
from causemine.graph.concepts.function_words import AUXILIARIES, CONJUNCTIONS, NEGATIONS, PREPOSITIONS, PRONOUNS
from causemine.graph.concepts.measures import is_measure

_ANY_CASE = re.IGNORECASE | re.ASCII  # without ASCII, "İ" would match "i"
_UP_NOUNS = "increases?|rises?|surges?|spikes?|jump|uptick|elevations?"
_DOWN_NOUNS = "decreases?|reductions?|declines?|drops?|fall|dip"
# "Lower back", "falling trees" and "Rome fell" show why the second set of each pair needs a measure, such as "cost".
_UP_ADJECTIVES = ("increased|heightened", "higher|greater|elevated|raised|rising|increasing|growing|more")
_DOWN_ADJECTIVES = ("decreased|reduced|diminished|fewer", "lower|lowered|falling|declining|decreasing|less")
_UP_VERBS = (
    "increased",
    "increase|rose|risen|rise|grew|grown|grow|climbed|soared|soar|surged|jumped|doubled|raised|expanded",
)
_DOWN_VERBS = (
    "decreased",
    "decrease|fell|fallen|fall|declined|decline|dropped|drop|plunged|plummeted|plummet|slumped|reduced|lowered|"
    "contracted|shrank",
)
_BARE_VERBS = frozenset({"increase", "rise", "grow", "soar", "decrease", "fall", "decline", "drop", "plummet"})

_ARTICLE = r"(?:(?:an?|the) )?"
_DEGREE = (
    r"(?:(?:significant|substantial|sharp|slight|marked|large|small|modest|dramatic|rapid|steep|sudden|gradual|further|"
    r"overall|net|major|considerable|huge|massive|steady|much|great|strong|progressive|[\d.]+%)(?:ly|ally)?,? )*"
)
_ADVERB = r"(?:also|further|[a-z]{3,}ly(?<!supply)(?<!assembly)(?<!family)(?<!anomaly)(?<!early)(?<!rarely)(?<!hardly))"
_NOUN_FIRST = re.compile(
    rf"{_ARTICLE}{_DEGREE}(?:(?:(?P<causes>{_UP_NOUNS})|(?P<reduces>{_DOWN_NOUNS})|changes?|alterations?) in"
    rf"|(?P<of>increase|decrease) of) {_ARTICLE}(?P<rest>.+)",
    _ANY_CASE,
)
_BODILY = re.compile(r"\b(?:fall|dip|jump|drops) in", _ANY_CASE)  # "a fall in the bathroom"
_ADJECTIVE_FIRST = re.compile(
    rf"{_ARTICLE}{_DEGREE}(?P<word>{'|'.join(_UP_ADJECTIVES + _DOWN_ADJECTIVES)}) (?P<rest>.+)", _ANY_CASE
)
_VERB_LAST = re.compile(
    rf"(?P<rest>.+?)(?P<helpers>(?: (?:has|have|had|is|are|was|were|be|been|will|would|may|might|could|can|"
    rf"(?:expected |projected |likely |continued? |began |started )?to|{_ADVERB}))*)"
    rf" (?P<word>{'|'.join(_UP_VERBS + _DOWN_VERBS)})(?: {_ADVERB})?(?: (?:by )?\$?[\d.,]+ ?(?:%|percent|[mb]illion))?",
    _ANY_CASE,
)
# Better costs are lower ones, so these words have a direction only with something of which more is better.
_GAIN = r"(?:.+ )?(?:margins?(?: rates?)?|profits?|profitability|earnings|revenues?|sales|income|ebitda|productivity)"
_BETTER = "improvements?|improved|to improve|expansion|to expand|increases?"
_WORSE = "deterioration|deteriorated|compression|contraction|erosion|decreases?|declines?|reductions?"
_TURN = rf"(?:(?P<better>{_BETTER})|{_WORSE})"
_GAIN_TURNS = (
    re.compile(rf"{_ARTICLE}{_DEGREE}{_TURN}(?: in| of|(?<=ed)) {_ARTICLE}(?P<rest>{_GAIN})", _ANY_CASE),
    re.compile(rf"{_ARTICLE}{_DEGREE.replace('net|', '')}(?P<rest>{_GAIN}) {_TURN}", _ANY_CASE),
)
_CHANCES = "risks?|likelihood|probability|chances?|odds|incidence|occurrence"
_RISK = re.compile(
    rf"{_ARTICLE}(?:(?:high|serious|significant) )?(?:{_CHANCES}) "
    rf"(?:of|for(?= developing))(?: developing| getting| having)? {_ARTICLE}(?P<rest>.+)",
    _ANY_CASE,
)
_AMOUNT = re.compile(rf"(?:levels?|amounts?|numbers?) of {_ARTICLE}(?P<rest>.+)", _ANY_CASE)

_DIRECTION = re.compile(
    rf"\b(?:{'|'.join((_UP_NOUNS, _DOWN_NOUNS, *_UP_ADJECTIVES, *_DOWN_ADJECTIVES, *_UP_VERBS, *_DOWN_VERBS))})\b",
    _ANY_CASE,
)
_LAST_WORDS = frozenset("|".join(_UP_VERBS + _DOWN_VERBS).split("|"))
# Wordings without one of these need no look. For Arrow, which matches with RE2.
FOLDABLE = rf"(?i){_DIRECTION.pattern}|\b(?:change|alteration|{_CHANCES}|{_BETTER}|{_WORSE})"
_CLAUSE_WORDS = AUXILIARIES | NEGATIONS | PRONOUNS | {"than"}
_NOT_A_THING = re.compile(
    r"[\d$€£(]|(?:about|nearly|almost|approximately|recent|fiscal|\w+ (?:quarter|half) of)\b|\w+ (?:quarter|half)$"
    r"|(?:january|february|march|april|june|july|august|september|october|november|december|spring|summer|autumn|"
    r"winter|force|use|turn|part|general|particular|elderly|older adults|children|women|men|adults|patients)$"
)
# What follows the adjective when it names a place, a rank or a chemical state.
_NAMED = re.compile(
    r"(?:lower|higher|greater) (?:back|limb|leg|body|extremit|abdom|respirat|airway|urinary|o?esophag|gastro|motor|jaw|"
    r"tropospher|stratospher|atmospher|latitud|altitud|elevation|class|court|house|educat|order|power|[\w ]*level \w)"
    r"|reduced (?:glutathione|iron|form|sul[fp]|nitrogen$|carbon$|h[ae]+moglobin|instruction|fat\b|mass$)"
    r"|lower .+ (?:pain|bleeding|strength|loss)|growing (?:pains|season)|falling .+ damage"
    r"|.* (?:mode|version|edition|model|form)s?$"
    r"|\w+[ -](?:income|cost|risk|price|level|dose|density|quality|pressure|temperature) (?!tax|expense)\w+s$"
)


def fold(wording: str, relation: str) -> tuple[str, str]:
    """The wording that is left of a claim's effect, and the edge's relation.

    >>> fold("a sharp drop in crop yields", "causes"), fold("hearing loss", "causes")
    (('crop yields', 'reduces'), ('hearing loss', 'causes'))
    """
    if relation == "reduces":
        return wording, relation
    rest, folded = wording, relation
    if relation == "causes" and (
        found := _noun_first(rest) or _adjective_first(rest) or _verb_last(rest) or _gain(rest)
    ):
        rest, folded = found
        if amount := _AMOUNT.fullmatch(rest):
            rest = amount["rest"]
    if risk := _RISK.fullmatch(rest):
        rest = (_RISK.fullmatch(risk["rest"]) or risk)["rest"]  # "the probability of occurrence of Y"
    return (rest, folded) if rest is not wording and _stands_alone(rest) else (wording, relation)


def _noun_first(wording: str) -> tuple[str, str] | None:
    if not (match := _NOUN_FIRST.fullmatch(wording)):
        return None
    if match["rest"].istitle() and not wording.istitle():  # "decline in Europe"
        return None
    if _BODILY.search(wording[: match.start("rest")]) and not is_measure(match["rest"].lower().split()):
        return None
    if match["of"]:
        return match["rest"], "causes" if match["of"].lower() == "increase" else "reduces"
    return match["rest"], "causes" if match["causes"] else "reduces" if match["reduces"] else "affects"


def _adjective_first(wording: str) -> tuple[str, str] | None:
    if not (match := _ADJECTIVE_FIRST.fullmatch(wording)):
        return None
    word, rest = match["word"].lower(), match["rest"]
    relation, certain = _direction(word, _UP_ADJECTIVES, _DOWN_ADJECTIVES)
    words = rest.lower().split()
    if _NAMED.match(f"{word} {rest.lower()}") or not (certain or is_measure(words)):
        return None
    if word in ("lower", "greater") and rest.split()[0].istitle() and not wording.istitle():  # "lower Rhine flow"
        return None
    if word in ("more", "less") and len(words) > 1 and words[1] != "of":  # "less severe pain"
        return None
    if relation == "reduces" and ("and" in words or "or" in words):  # "reduced appetite and nausea"
        return None
    return rest, relation


def _verb_last(wording: str) -> tuple[str, str] | None:
    if _LAST_WORDS.isdisjoint(wording.lower().split()[1:]) or not (match := _VERB_LAST.fullmatch(wording)):
        return None
    word, rest = match["word"].lower(), match["rest"].rstrip(",")
    relation, certain = _direction(word, _UP_VERBS, _DOWN_VERBS)
    helpers = match["helpers"].lower().split()
    if word in _BARE_VERBS and AUXILIARIES.isdisjoint(helpers) and "to" not in helpers:  # "sea level rise"
        return None
    if word in ("dropped", "declined", "contracted") and not {"is", "are", "was", "were", "be", "been"}.isdisjoint(
        helpers
    ):
        return None  # "the charges were dropped"
    return (rest, relation) if certain or is_measure(rest.lower().split()) else None


def _gain(wording: str) -> tuple[str, str] | None:
    match = _GAIN_TURNS[0].fullmatch(wording) or _GAIN_TURNS[1].fullmatch(wording)
    if not match or not all(map(can_modify, match["rest"].lower().split()[:-1])):  # "slower margin expansion"
        return None
    return match["rest"], "causes" if match["better"] else "reduces"


def _direction(word: str, up: tuple[str, str], down: tuple[str, str]) -> tuple[str, bool]:
    """The word's relation, and whether it has that meaning before any noun."""
    sets = [words.split("|") for words in (*up, *down)]
    place = next(place for place, words in enumerate(sets) if word in words)
    return "causes" if place < 2 else "reduces", place % 2 == 0


def _stands_alone(rest: str) -> bool:
    """Whether what is left names a thing, with no second direction, clause, amount or date."""
    lower = rest.lower()
    words = lower.split()
    edges = {words[0], words[-1]}
    return not (
        edges & PREPOSITIONS
        or edges & CONJUNCTIONS
        or words[-1] in ("the", "a", "an", "its", "their", "his", "her")
        or not _CLAUSE_WORDS.isdisjoint(words)
        or _NOT_A_THING.match(lower)
        or _DIRECTION.search(rest)
    )
