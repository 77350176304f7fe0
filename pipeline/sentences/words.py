"""The words that decide a doubtful boundary, in lower case."""

from causemine.graph.concepts.function_words import word_set

# Abbreviations that never end a sentence.
LEADING = word_set(
    "adm approx brig capt cf cmdr col cpl dr drs e.g eg esp excl gov hon i.e ie incl insp lt maj messrs mlle mme mr "
    "mrs mt pres prof pvt rev sgt sra ste supt v viz vs"
)
# Abbreviations before a number, and otherwise words or units.
NUMBERING = word_set(
    "apr art aug avg ca cent ch chap dec eq eqn eqs est ex ext feb fig figs fl jan jul jun mar max min n° no nos nov "
    "nr oct op para pg pp pt ref refs reg rs sec sect sep sept suppl tab tel vol vols"
)
# Abbreviations that stand within a sentence or at its end, as initials and "U.S." do.
TRAILING = word_set(
    "al ala ariz assn assoc asst ave blvd bros calif cir co colo conn corp dept dist div ed eds esq etc fla fr ft ga "
    "gen govt gr hwy inc intl jr kan ky ltd md mfg mich minn misc natl neb nev okla pty rd rep reps sen sp spp sq sr "
    "ssp st subsp syn tenn univ va var vt wis wyo"
)
# Abbreviations that seldom stand before a name, so that any capital after them starts a sentence.
CLOSING = word_set("etc sp spp")
# Nouns after which a single letter is a label and no initial: "vitamin D."
LABELLED = word_set(
    "annex appendix category class complex cytochrome exhibit factor figure grade group hemophilia hepatitis "
    "immunoglobulin influenza level option part phase plan protein schedule series stage table type vitamin vitamins "
    "war zone"
)
# Words that start a sentence after an abbreviation, in any letter case.
SURE_STARTERS = word_set(
    "additionally furthermore he here however it meanwhile moreover nevertheless our she the there these they this we"
)
# Words that start a sentence if they have a capital.
STARTERS = SURE_STARTERS | word_set(
    "a about according after all also although among an and another any are as at because before between both but by "
    "can despite did do does due during each even finally for from given her his how if in instead is its later many "
    "more most much my no not now of on once one only other others over please several since so some such that their "
    "then therefore those though through thus to today two under unlike until what when where whether which while who "
    "why with within without yet you your"
)
# Words that neither a sentence nor a heading ends with.
OPEN_ENDS = word_set(
    "although an and because by cannot could during from including into its may might nor not of or our than that the "
    "their versus whereas whether which whose with without would"
)
# Words that a line of a wrapped sentence ends with far more often than a heading does.
LOOSE_ENDS = OPEN_ENDS | word_set(
    "a about after against also among are as at be been before between both but called can caused did do does for had "
    "has have her his if in increases induces is known like named neither never no on over per prevents raises "
    "reduces said says since such these this those through to triggered under via was were when where while who will"
)
# Words that go on with a sentence and never start one.
CONTINUATIONS = word_set(
    "and are can cause caused causes could did does had has have increases is lead leads led may might of or prevents "
    "reduced reduces results than that triggers was were which who will would"
)
# Headings that are known without their capital, alone or as the last word after "and" or an adjective.
HEADINGS = word_set(
    "abstract background causes complications conclusion conclusions diagnosis discussion effects findings history "
    "introduction methods outlook overview prevention results risks summary symptoms treatment"
)
