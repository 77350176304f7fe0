"""Which wordings name one thing, and which things are kinds of others."""
