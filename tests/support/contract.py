"""Holds every exchange of a test with the routes against the OpenAPI description."""

from flask import request
from jsonschema import Draft202012Validator

from minutebook.web.openapi import describe, path_of
from minutebook.web.operations import JSON


class Contract:
    _description = None  # the same for every app, and slow to make

    def __init__(self, app):
        self.breaches = []
        if not Contract._description:
            Contract._description = describe(app)
        self.description = Contract._description
        app.after_request(self._note)

    def _note(self, response):
        path = self.description["paths"].get(request.url_rule and path_of(request.url_rule), {})
        if operation := path.get(request.method.lower()):
            faults = self.faults(operation, response)
            self.breaches += [f"{request.method} {request.path}: {fault}" for fault in faults]
        return response

    def faults(self, operation, response):
        status = "default" if response.status_code >= 400 else str(response.status_code)
        if status not in operation["responses"]:
            yield f"answered {status}"
            return
        content = operation["responses"][status].get("content", {})
        if schema := content.get(JSON, {}).get("schema"):
            yield from self._against(schema, response.json)
        elif content and not {response.mimetype, "*/*"} & content.keys():
            yield f"gave {response.mimetype}"
        elif not content and response.data:
            yield "gave a body"

    def _against(self, schema, value):
        # The description leaves room for later fields; today's answers must hold none.
        shapes = {
            name: {"additionalProperties": False} | shape
            for name, shape in self.description["components"]["schemas"].items()
        }
        validator = Draft202012Validator(schema | {"components": {"schemas": shapes}})
        return (f"{error.json_path}: {error.message}" for error in validator.iter_errors(value))
