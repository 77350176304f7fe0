"""The closed classes of English words that show a phrase's shape."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


PREPOSITIONS = word_set("""
    about above across after against along amid among around at before behind below beneath between beyond by despite
    due during for from in inside into near of on onto outside over per since than through throughout to toward towards
    under until upon versus via vs with within without
""")
CONJUNCTIONS = word_set("and or nor but and/or & as if because while when where which that who whose how what why")
AUXILIARIES = word_set("""
    am is are was were be been being has have had having do does did can cannot could may might must shall should will
    would
""")
PRONOUNS = word_set("i you he she it we they me him us them this these those there itself themselves himself herself")
POSSESSIVES = word_set("your its our their")  # "his" and "her" name one person: "her works" are not "his works"
NEGATIONS = word_set("""
    no not non never neither none without cannot can't don't doesn't didn't isn't aren't wasn't weren't won't couldn't
    wouldn't hasn't haven't hadn't
""")
# A noun just before one of these is the head of its group.
GROUP_ENDS = PREPOSITIONS | CONJUNCTIONS
