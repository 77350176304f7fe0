"""Nouns for things that can go up or down."""

from causemine.graph.concepts.function_words import PREPOSITIONS, word_set
from causemine.graph.concepts.plurals import singular

_MEASURES = word_set("""
    abundance accuracy activity amount anxiety appetite attendance availability balance benefit biodiversity biomass
    bleeding burden capacity cash cholesterol compensation competition concentration confidence consumption content
    cost count crime damage damages death debt deficit demand density depreciation diversity dividend dose duration
    earnings ebit ebitda efficacy efficiency emission employment eps evaporation expectancy expenditure expense export
    exposure fare fatigue fee fertility flow frequency gain gdp glucose growth humidity import incidence income index
    inequality inflation intake intensity interest inventory investment level liability likelihood loss margin
    mobility morbidity mortality number odds output overhead pain pay payment performance ph pollution popularity
    population poverty precipitation premium pressure prevalence price probability production productivity profit
    profitability proportion quality rainfall rate ratio receipt rent resistance return revenue risk chance runoff
    salary sale sales salinity satisfaction savings score sensitivity severity share shipment speed spending stability
    stock strength stress sugar supply survival susceptibility tariff tax temperature tension tonnage traffic turnout
    turnover uncertainty unemployment usage use value velocity visibility volatility volume vulnerability wage waste
    weight yield
""")


def is_measure(words: list[str]) -> bool:
    """Whether the head of a lower-case noun phrase is such a noun."""
    end = next((place for place, word in enumerate(words) if word in PREPOSITIONS), len(words))
    return end > 0 and singular(words[end - 1].rstrip(",")) in _MEASURES
