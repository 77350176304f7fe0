"""Score a model's claims against labelled ones."""
