"""Importing Beam quickly and quietly."""

import gc
import logging
import sys


def load_beam() -> None:
    """Call this before the first import of apache_beam, which otherwise warns about BigQuery."""
    if "apache_beam" in sys.modules:
        return
    collecting, muted = gc.isenabled(), logging.root.manager.disable
    gc.disable()  # the import makes many objects and no garbage
    logging.disable(logging.WARNING)
    try:
        import apache_beam  # noqa: F401
    finally:
        logging.disable(muted)
        if collecting:
            gc.enable()
