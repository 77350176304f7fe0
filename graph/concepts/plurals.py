"""The singular of an English noun. A plural that means something of its own is left as it is."""

import re

from causemine.graph.concepts.function_words import word_set

_NOT_PLURAL = word_set("""
    aids ards ascites biceps caries diabetes feces forceps herpes hives hydrops measles menses mers mumps pancreas pcos
    prediabetes quadriceps rabies rickets sars scabies shingles sids triceps yaws bends piles aedes
    alias asbestos atlas bias canvas chaos cosmos ethos kudos lens molasses mythos news pathos trans
    always afterwards backwards besides does downstairs downwards forwards indoors nowadays outdoors overseas perhaps
    sideways sometimes towards upstairs upwards whereas hers ours yours theirs
    alps andes angeles arkansas athens bahamas barbados brussels christmas dallas ganges himalayas honduras indies
    kansas laos maldives mars naples netherlands olympics orleans philippines texas thames vegas wales
    adams charles douglas edwards hughes james jones moses nicholas reuters roberts thomas williams
""")
_OWN_MEANING = word_set("""
    arms arrears barracks blues clothes crossroads customs damages earnings finances futures glasses goggles goods
    grassroots grounds growths headquarters jeans looks manners means odds outskirts pants premises proceeds quarters
    relations remains riches rights sales savings scissors securities spirits subtropics sunglasses surroundings thanks
    times tropics trousers whereabouts woods works lifts shocks greeks germans russians italians
""")
# Here the word before the plural decides.
PAIR_HEADS = {
    **{("united", head): head for head in ("states", "nations")},
    **{(word, "aids"): "aid" for word in ("hearing", "walking", "sleep", "visual")},
    **{(word, "times"): "time" for word in ("response", "waiting", "wait", "travel", "lead", "reaction", "recovery")},
    ("armed", "forces"): "forces",
    ("middle", "ages"): "ages",
    ("great", "lakes"): "lakes",
}
_IRREGULAR = dict(
    pair.split(">")
    for pair in word_set("""
    children>child men>man women>woman feet>foot teeth>tooth mice>mouse lice>louse geese>goose oxen>ox
    bacteria>bacterium criteria>criterion phenomena>phenomenon fungi>fungus stimuli>stimulus nuclei>nucleus
    emboli>embolus thrombi>thrombus larvae>larva vertebrae>vertebra indices>index matrices>matrix vertices>vertex
    crises>crisis testes>testis oases>oasis metastases>metastasis lives>life leaves>leaf calves>calf halves>half
    thieves>thief loaves>loaf quizzes>quiz taxis>taxi menus>menu
    """)
)
# The first pattern that fits decides.
_ENDINGS = [
    (re.compile(pattern), singular)
    for pattern, singular in (
        (r"(ss|us|is|series|species|selves)$", r"\1"),
        (r"(physics|matics|politics|statistics|mechanics|nomics|dynamics|ethics|genetics|kinetics|logistics)$", r"\1"),
        (
            r"(tronics|tectonics|optics|robotics|acoustics|athletics|gymnastics|linguistics|analytics|iatrics|semantics)$",
            r"\1",
        ),
        (r"^(.ie|movie|calorie|cookie|zombie|prairie|rookie|selfie|sortie|hippie|peyronie|smoothie|brownie)s$", r"\1"),
        (r"ies$", "y"),
        (r"(\bache|[dhkry]ache|niche|avalanche|cache|tranche|psyche|mustache)s$", r"\1"),
        (r"(shoe|\btoe|canoe|\bfoe|\bwoe|floe|\baloe|\bhoe|\baxe)s$", r"\1"),
        (r"(virus|fetus|sinus|\bbus|bonus|campus|census|surplus|focus|status|\bgas|bias|lens|atlas)es$", r"\1"),
        (r"(ly|the|gno|psycho|neuro|thrombo|steno|zoono|sclero|fibro)ses$", r"\1sis"),
        (r"(ss|sh|ch|x|zz|o)es$", r"\1"),
        (r"(wi|kni)ves$", r"\1fe"),
        (r"(wol|shel)ves$", r"\1f"),
        (r"s$", ""),
    )
]


def singular(word: str) -> str:
    """The singular of a lower-case word that is taken to be a noun."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if not word.endswith("s") or len(word) < 4 or not word.isalpha() or word in _NOT_PLURAL or word in _OWN_MEANING:
        return word
    return next(pattern.sub(ending, word) for pattern, ending in _ENDINGS if pattern.search(word))
