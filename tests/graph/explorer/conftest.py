from threading import Thread

import pytest

from causemine.graph import CausalGraph
from causemine.graph.explorer.server import open_explorer


@pytest.fixture(scope="package")
def server(make_run):
    told = {"sentence": "🔥 Long\ndroughts cause wildfires.", "title": "Fire report", "url": "https://example.org/fire"}
    markup = {"title": "<b>bold</b>", "url": "javascript:alert(1)"}
    claims = [
        *[("heat", "causes", "drought", {"meta_year": "2010"})] * 3,
        ("irrigation", "reduces", "drought", {"meta_year": "2021"}),
        ("droughts", "causes", "wildfires", told),
        ("drought", "causes", "wildfire", "denied"),
        ("drought", "causes", "wildfire"),
        ("wildfire", "causes", "smoke"),
        ("<img src=x onerror=alert(1)>", "causes", "smoke", markup),
    ]
    with open_explorer(CausalGraph(make_run(claims)), 0) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
