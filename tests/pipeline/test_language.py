import pytest
from hypothesis import given
from hypothesis import strategies as st

from causemine.pipeline.language import is_english

PROSE = "The long drought dried out the forest, and the fires that followed filled our valley with smoke for weeks. "
ENGLISH = [
    PROSE * 3,
    "Engine 42 en route Div C. Radio repeater inop, no comms w/ dispatch approx 1400-1630. Crew fatigue, poor LCES. "
    "Spot fire jumped dozer line, burnover narrowly avoided. Tanker diverted. IC notified, AAR pending, no injuries.",
    "Net sales 12,867 11,940 11,042 Gross margin 28.7% 28.2% 28.1% SG&A 1,890 1,739 1,615 EBITDA 2,100 1,950 " * 4,
    "Acute myeloid leukaemia, de novo; cytarabine-induced cerebellar ataxia; Staphylococcus aureus bacteraemia; "
    "vancomycin nephrotoxicity; hypokalaemia, hypomagnesaemia, atrial fibrillation; posaconazole prophylaxis.",
    "La sequía causa hambre en muchas regiones del mundo. " * 2 + PROSE * 20,
    "La sequía causa hambre.",
]
FOREIGN = [
    "La sequía prolongada secó el bosque, y los incendios que siguieron llenaron nuestro valle de humo durante "
    "semanas. Muchos vecinos tuvieron que dejar sus casas y todavía no saben cuándo podrán volver a ellas.",
    "Die lange Dürre hat den Wald ausgetrocknet, und die Brände, die darauf folgten, füllten unser Tal wochenlang mit "
    "Rauch. Viele Nachbarn mussten ihre Häuser verlassen und wissen noch nicht, wann sie zurückkehren können.",
    "La longue sécheresse a asséché la forêt, et les incendies qui ont suivi ont rempli notre vallée de fumée pendant "
    "des semaines. Beaucoup de voisins ont dû quitter leur maison et ne savent pas quand ils reviendront.",
    "Долгая засуха иссушила лес, и пожары наполнили нашу долину дымом на несколько недель. " * 3,
    "长期干旱使森林干枯。随后的大火让山谷连续几个星期充满浓烟。" * 8,
]


@pytest.mark.parametrize("form", [str, str.upper, str.lower])
@pytest.mark.parametrize("text", ENGLISH + FOREIGN)
def test_only_plainly_foreign_text_is_refused(text, form):
    assert is_english(form(text)) == (text in ENGLISH)


@given(st.text(st.characters(exclude_categories=()), min_size=1, max_size=8))
def test_no_character_breaks_the_check(odd):
    assert not is_english(FOREIGN[0] * 3 + odd)
