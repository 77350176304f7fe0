"""The cm: vocabulary, which heads every RDF file. docs/rdf.md describes it."""

from causemine.graph.iris import PREFIXES

RELATION_WORDS = {"causes": "causes or increases", "reduces": "reduces or prevents", "affects": "affects"}
_VALUES = {
    "status": "Of an edge: asserted, hedged, contested or refuted. Of evidence: asserted or hedged.",
    "mentions": "The number of asserted and hedged claims.",
    "sentences": "The number of distinct sentences that state the edge.",
    "documents": "The number of documents that state the edge.",
    "hedged": "The number of distinct sentences that state the edge only with a hedge.",
    "denied": "The number of distinct sentences that deny the edge.",
    "score": "How well the corpus supports the edge, from 0 to 1.",
    "strength": "CausalNet's causal strength, for an edge of cm:causes.",
    "sentence": "The text of the sentence.",
    "confidence": "The model's confidence that the sentence makes the claim, from 0 to 1.",
    "sentenceStart": "Where the sentence starts in its document, in code points.",
    "causeStart": "Where the cause starts in the document, in code points.",
    "causeEnd": "Where the cause ends in the document, in code points, exclusive.",
    "effectStart": "Where the effect starts in the document, in code points.",
    "effectEnd": "Where the effect ends in the document, in code points, exclusive.",
    "url": "The document's address, as the corpus gives it.",
}

PREFIX_LINES = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items()) + "\n"
VOCABULARY_TURTLE = "\n".join(
    [
        *(f'cm:{name} a owl:ObjectProperty ; rdfs:label "{label}" .' for name, label in RELATION_WORDS.items()),
        # Not equivalent: cm:causes also covers "increases".
        "cm:causes skos:closeMatch wdt:P1542, biolink:causes .",
        'cm:evidence a owl:ObjectProperty ; rdfs:comment "One of the best claims that state the edge." .',
        *(f'cm:{name} a owl:DatatypeProperty ; rdfs:comment "{comment}" .' for name, comment in _VALUES.items()),
        "\n",
    ]
)
