"""The command line: thin functions over the extractor, the pipeline and the graph."""
