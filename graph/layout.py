"""Where things lie in a run folder. docs/tables.md describes each."""

FORMAT_VERSION = 1
MANIFEST, RDF_FILE, GRAPHML_FILE = "manifest.json", "graph.ttl", "graph.graphml"
QUERIED_TABLES = ("documents", "claims", "edges", "concepts")
TABLES = (*QUERIED_TABLES, "rejects")
PRIVATE_FOLDER = "_causemine"
UNITS_FOLDER = "units"  # in the private folder: the tagger's full output
