import json
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest

from causemine.graph import GraphError
from causemine.graph.explorer import server as serving


def get(server, path, **headers):
    with closing(HTTPConnection(*server.server_address)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read()


def test_it_listens_on_loopback_only(server):
    assert server.socket.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize(
    ("host", "status"), [("localhost:9000", 200), ("example.org", 403), ("127.0.0.1.example.org", 403), ("", 403)]
)
@pytest.mark.parametrize("path", ["/", "/api/stats"])
def test_the_host_is_checked(server, path, host, status):
    assert get(server, path, Host=host)[0] == status


@pytest.mark.parametrize("site", ["cross-site", "same-site"])
def test_other_pages_cannot_query(server, site):
    assert get(server, "/api/stats", **{"Sec-Fetch-Site": site})[0] == 403


@pytest.mark.parametrize("path", ["/../server.py", "/%2e%2e/server.py", "/api/export", "/api/sparql", "/manifest.json"])
def test_only_the_page_and_its_questions_are_served(server, path):
    assert get(server, path)[0] == 404


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"concept": "drouhgt"}, "did you mean 'drought'"),
        ({}, "empty"),
        ({"concept": "drought", "limit": "many"}, "wrong number"),
        ({"concept": "drought", "limit": "-1"}, "limit"),
        ({"concept": "drought", "relation": "cures"}, "not a relation"),
        ({"concept": "drought", "where": "EXISTS (FROM claims)"}, "subquery"),
    ],
)
def test_a_bad_question_gets_its_reason(server, values, message):
    status, body = get(server, f"/api/causes?{urlencode(values)}")
    assert status == 400
    assert message in json.loads(body)["error"]


def test_a_taken_port_is_an_error_only_if_it_was_asked_for(server, monkeypatch):
    taken = server.server_address[1]
    with pytest.raises(GraphError, match="another --port"):
        serving.open_explorer(server.graph, taken)
    monkeypatch.setattr(serving, "DEFAULT_PORT", taken)
    with serving.open_explorer(server.graph) as second:
        assert second.url != server.url
