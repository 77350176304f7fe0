"""The run folder: its manifest, its lock, its committed work units, and what is left to do."""
