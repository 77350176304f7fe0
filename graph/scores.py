"""The counts, score, status and strength of edges, as DuckDB SQL. docs/concepts.md gives the reasoning."""

HEDGED_WEIGHT = 0.5
STRENGTH_PENALTY = 0.66  # CausalNet's alpha

# Copies of a sentence differ in letter case and in where their lines wrap.
SENTENCE_KEY = r"hash(lower(regexp_replace(sentence, '[\s\p{Z}]{2,}|[^\S ]|[^\P{Z} ]', ' ', 'g')))"
# A claim's weight, in millionths. Integers add up to the same sum in any order, and floats do not.
WEIGHT = f"round(confidence * if(status = 'hedged', {HEDGED_WEIGHT}, 1) * 1e6)::BIGINT"

# The edges that RDF gives as direct triples, and that chains and loops follow.
FIRM = "hedged < sentences AND status <> 'refuted'"


def edges_sql(claims: str) -> str:
    """A query for the columns of edges/, but `strength`, from a table, view or bracketed subquery of claims.

    Any subset of claims will do. For an edge's status to be right, it must hold all three relations of the pair.
    """
    return f"""
    WITH stances AS MATERIALIZED (
        SELECT cause_concept AS cause, effect_concept AS effect, status = 'denied' AS denies, status,
               unnest(if(status = 'denied' AND edge_relation = 'affects', ['causes', 'reduces', 'affects'],
                         [edge_relation])) AS relation,
               {SENTENCE_KEY} AS sentence, {WEIGHT} AS weight, (source, position) AS document
        FROM {claims}
    ), by_sentence AS (
        SELECT cause, effect, relation, denies, min(document) AS document, max(weight) AS weight,
               bool_and(status = 'hedged') AS hedged
        FROM stances GROUP BY cause, effect, relation, denies, sentence
    ), by_document AS (
        SELECT cause, effect, relation, denies, count(*) AS sentences, count_if(hedged) AS hedged,
               round(max(weight) + 0.5e6 * ln(1 + (sum(weight) - max(weight)) / 1e6))::BIGINT AS weight
        FROM by_sentence GROUP BY cause, effect, relation, denies, document
    ), by_edge AS (
        SELECT cause, effect, relation,
               sum(if(denies, 0, sentences))::BIGINT AS sentences, sum(hedged)::BIGINT AS hedged,
               sum(if(denies, sentences, 0))::BIGINT AS denied,
               sum(if(denies, 0, weight))::DOUBLE / (sum(weight) + 1e6) AS score
        FROM by_document GROUP BY cause, effect, relation
    ), stated AS (
        SELECT cause, effect, relation, count(*) AS mentions, count(DISTINCT document) AS documents
        FROM stances WHERE NOT denies GROUP BY cause, effect, relation
    ), opposed AS (
        SELECT cause, effect, true AS opposed FROM stated WHERE relation <> 'affects'
        GROUP BY cause, effect HAVING count(*) = 2
    )
    SELECT left(md5(cause || chr(10) || relation || chr(10) || effect), 20) AS edge_id, cause, effect, relation,
           CASE WHEN denied >= sentences THEN 'refuted'
                WHEN denied > 0 OR (opposed AND relation <> 'affects') THEN 'contested'
                WHEN hedged = sentences THEN 'hedged'
                ELSE 'asserted' END AS status,
           mentions, sentences, documents, hedged, denied, score
    FROM stated JOIN by_edge USING (cause, effect, relation) LEFT JOIN opposed USING (cause, effect)
    """


def strength_sql(edges: str) -> str:
    """A query for all the columns of edges/, from a table or view that has the others.

    With equal weights, CausalNet's two terms multiply to p(c,e) / (p(c) p(e)) ^ ((1 + alpha) / 2).
    """
    causal = f"{edges} WHERE relation = 'causes'"
    return f"""
    SELECT edge_id, cause, effect, relation, status, mentions, sentences, documents, hedged, denied, score,
           CASE WHEN relation = 'causes' THEN
               sentences / total / pow(as_cause / total * as_effect / total, {(1 + STRENGTH_PENALTY) / 2})
           END AS strength
    FROM {edges}
    LEFT JOIN (SELECT cause, sum(sentences)::BIGINT AS as_cause FROM {causal} GROUP BY cause) USING (cause)
    LEFT JOIN (SELECT effect, sum(sentences)::BIGINT AS as_effect FROM {causal} GROUP BY effect) USING (effect)
    CROSS JOIN (SELECT sum(sentences)::BIGINT AS total FROM {causal})
    """


def degrees_sql(edges: str) -> str:
    """A query for the columns concept, mentions, in_degree and out_degree, over the given edges only."""
    return f"""
        SELECT concept, sum(mentions)::BIGINT AS mentions, count_if(incoming)::BIGINT AS in_degree,
               count_if(NOT incoming)::BIGINT AS out_degree
        FROM (SELECT unnest([cause, effect]) AS concept, unnest([false, true]) AS incoming, mentions FROM {edges})
        GROUP BY concept
    """
