"""The desk also holds every answer in the other tests against the description."""

import httpx
import pytest
from flask import jsonify
from openapi_spec_validator import validate

from minutebook.web.openapi import path_of
from minutebook.web.operations import Operation

pytestmark = pytest.mark.parametrize("empty_store", ["sqlite"], indirect=True)


def test_the_server_gives_a_valid_description_of_every_route(desk, web):
    description = httpx.get(f"{web.url}/api/openapi.json").json()
    validate(description)
    app = desk.http.application
    for rule in app.url_map.iter_rules():
        if rule.rule.startswith("/api/"):
            assert isinstance(app.view_functions[rule.endpoint], Operation), rule
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                assert description["paths"][path_of(rule)][method.lower()]["summary"], rule


def test_the_chunk_route_is_described_in_full(desk):
    paths = desk.contract.description["paths"]
    chunk = paths["/api/meetings/{meeting_id}/tracks/{track_id}/chunks/{seq}"]["post"]
    assert [(each["name"], each["in"], each["schema"]["type"]) for each in chunk["parameters"]] == [
        ("meeting_id", "path", "string"),
        ("track_id", "path", "string"),
        ("seq", "path", "integer"),
        ("start", "query", "number"),
    ]
    assert list(chunk["requestBody"]["content"]) == ["application/octet-stream"]
    assert (list(chunk["responses"]), chunk["security"]) == (["204", "default"], [{"bearer": []}])


@pytest.mark.parametrize("answer", [{}, {"ready": "yes"}, {"ready": True, "more": 1}])
def test_an_answer_that_strays_is_noticed(desk, answer):
    operation = desk.contract.description["paths"]["/readyz"]["get"]
    with desk.http.application.app_context():
        assert list(desk.contract.faults(operation, jsonify(answer)))
