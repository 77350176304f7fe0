"""The web explorer: a small server on loopback, and the page in static/."""
