"""The more general phrases that a concept is a kind of: "severe drought" is a "drought".

With no parser, this goes by the words alone, and stops at any that might change what the phrase is about.
"""

from functools import lru_cache

from causemine.graph.concepts.function_words import (
    AUXILIARIES,
    CONJUNCTIONS,
    NEGATIONS,
    PREPOSITIONS,
    PRONOUNS,
    word_set,
)

_DIRECTIONS = word_set("""
    high higher highest low lower lowest more most less least few fewer little much great greater greatest larger
    smaller bigger softer firmer cheaper tighter wider heavier lighter boost longer shorter faster slower stronger
    weaker better best worse worst good bad poor poorer weak excess excessive too extra additional further up down
    positive negative favorable unfavorable insufficient inadequate deficient minimal maximum minimum zero n.o. free
    lack absence absent loss lost gain deficiency deficit shortage increase increased decrease decreased reduction
    reduced decline declined rise rose fall fell drop dropped growth grew raised lowered elevated diminished heightened
    enhanced improved improvement worsened impaired limited restricted suppressed inhibited weakened strengthened
    depleted delayed slow slowed accelerated cut change changed altered abnormal normal optimal healthy
""")
# An alleged fraud need not be a fraud.
_PRIVATIVES = word_set("""
    fake false faux mock pseudo quasi artificial imaginary virtual simulated former ex alleged supposed suspected
    perceived apparent possible potential attempted failed missed missing avoided prevented averted canceled anti near
    almost nearly half counter post pre ineffective
""")
_VERBS = word_set("""
    avoid ban become became began begin break broke bring brought build built buy bought came come catch caught cause
    choose chose develop eat ate feel felt find found fight fought gave get give go got held keep kept know knew leave
    left led lose made make meet met need pay paid prevent protect provide put quit ran receive reduce remain remove
    said saw see seek sought sell sold send sent stop struck take took taken think thought told treat understand use
    went win won wrote withdrew arose blew drew drove fled flew sank shot shrank spent spoke stood swept threw
""")
# Participles and plurals that only ever modify. Any other may be a verb: "quitting smoking", "virus attacks liver".
_MODIFIERS = word_set("""
    induced related based associated acquired mediated driven caused linked inherited prolonged sustained
    operating existing lasting ongoing recurring underlying threatening devastating
    housing manufacturing marketing shipping training spring morning evening sales
""")
_COMPLETE_BEFORE = word_set("in among during at on across throughout within after from with")
# Heads that keep their meaning when "of ..." or "to ..." goes, as "quality of life" and "rule of law" do not.
_SELF_CONTAINED = word_set("""
    cancer tumor infection inflammation disease disorder injury damage swelling destruction extinction erosion
    pollution contamination degradation deformity malformation paralysis weakness stiffness exposure emission harm
""")
# Too empty, or with too many senses, to stand for the phrases that end in them.
_NO_KIND = word_set("""
    ability act action activity amount area attack balance base body case cell center charge chain class condition
    control cycle difference difficult effect end event factor field flow force form function group head impact issue
    level life line matter movement number order part period place point position power practice pressure process rate
    response result role scale series service shock sign site situation size source stage state structure system term
    thing time type unit value wave way work works out off one other discharge traffic strike story extreme mix venture
    utility quality risk grade lead drift gene name capacity location region provision cover return range gap limit
    association camp current measure move nature property scene setting
""")
# These are not what their last word says.
_IDIOMS = frozenset(
    {
        *("heat stroke", "sun stroke", "hay fever", "cabin fever", "dry ice", "cold war", "trade war", "price war"),
        *("economic depression", "tropical depression", "respiratory depression", "cardiac arrest", "solar wind"),
        *("respiratory arrest", "computer virus", "blood poisoning", "brain death", "cell death", "heat death"),
        *("cytokine storm", "thyroid storm", "solar storm", "geomagnetic storm", "friendly fire", "artillery fire"),
        *("water stress", "heat stress", "oxidative stress", "shear stress", "thermal stress", "blood sugar"),
        *("greenhouse gas", "tear gas", "cosmic inflation", "electric current", "common cold", "light pollution"),
        *("color blindness", "night blindness", "tissue death", "neuronal death", "drought stress", "crime wave"),
        *("enemy fire", "indirect fire", "gun fire", "worldwide depression", "recovery stroke", "power stroke"),
        *("portal hypertension", "pulmonary hypertension", "intracranial hypertension", "ocular hypertension"),
    }
)
_NO_PHRASE = AUXILIARIES | PRONOUNS | CONJUNCTIONS
_BARRIERS = _DIRECTIONS | _PRIVATIVES | _VERBS | NEGATIONS | PREPOSITIONS
_NO_PARENT = _NO_KIND | _BARRIERS


def broader_phrases(concept: str) -> list[list[str]]:
    """Chains of ever more general phrases. A concept links to the first of each chain that is in the graph.

    >>> broader_phrases("severe winter drought in spain")
    [['winter drought in spain', 'drought in spain'], ['severe winter drought', 'winter drought', 'drought']]
    """
    words = concept.split(" ")
    if len(words) == 1 or not _NO_PHRASE.isdisjoint(words):
        return []
    if PREPOSITIONS.isdisjoint(words):
        return [_without_modifiers(words, len(words))]
    end = next(place for place, word in enumerate(words) if word in PREPOSITIONS)
    if end == 0:
        return []
    head, preposition, *rest = words[end - 1 :]
    chains = [_without_modifiers(words, end)]
    if _names_a_kind(head) and _is_optional(head, preposition, rest):
        reaches_head = end == 1 or " ".join(words[end - 1 :]) in chains[0]
        if reaches_head and preposition in ("of", "to") and rest and PREPOSITIONS.isdisjoint(rest):
            chains[0].append(" ".join([*rest, head]))  # "damage to liver" is "liver damage"
        chains.append([" ".join(words[:end]), *_without_modifiers(words[:end], end)])
    return chains


def can_modify(word: str) -> bool:
    """Whether the word leaves a phrase about what it was about: it is no direction, negation, verb or the like."""
    return word not in _BARRIERS


def _is_optional(head: str, preposition: str, rest: list[str]) -> bool:
    """Whether the head keeps its meaning without the preposition and all that follows."""
    fits = (
        preposition in _COMPLETE_BEFORE
        or (preposition in ("of", "to") and head in _SELF_CONTAINED)
        or (preposition == "for" and bool(rest) and (rest[0] == "fiscal" or rest[0].isdigit()))
    )
    return fits and all(_can_go(word, False) or word in _COMPLETE_BEFORE or word == "of" for word in rest)


def _without_modifiers(words: list[str], end: int) -> list[str]:
    """Drop the words before the head, which is at `end - 1`, one at a time."""
    phrases = []
    for start in range(1, end):
        if not _can_go(words[start - 1], start == 1) or f"{words[start - 1]} {words[start]}" in _IDIOMS:
            break
        if any(map(_names_a_kind, words[start:])):
            phrases.append(" ".join(words[start:]))
    return phrases


@lru_cache(maxsize=200_000)
def _names_a_kind(word: str) -> bool:
    return len(word) > 2 and word not in _NO_PARENT and not word.isdigit() and not _is_past(word)


def _is_past(word: str) -> bool:
    return len(word) > 3 and word.endswith("ed") and not word.endswith(("eed", "watershed", "bloodshed"))


@lru_cache(maxsize=200_000)
def _can_go(word: str, first: bool) -> bool:
    if word in _MODIFIERS:
        return True
    plural = word.endswith("s") and not word.endswith(("ss", "us", "is"))
    verb = (len(word) > 4 and word.endswith("ing")) or (_is_past(word) and not first)
    return not (word in _BARRIERS or word.startswith(("non", "anti")) or plural or verb)
