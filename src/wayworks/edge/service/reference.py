"""The OpenAPI schema as a page that needs nothing from elsewhere."""

from typing import Any

from wayworks.common.report import Headline
from wayworks.common.report.page import render_page


def reference_page(schema: dict[str, Any]) -> str:
    """The schema as a page that opens offline."""
    calls = {
        f"{method.upper()} {path}": {
            "description": call["description"],
            "answers": [
                (status, _body(answer), answer["description"])
                for status, answer in sorted(call["responses"].items())
            ],
        }
        for path, methods in schema["paths"].items()
        for method, call in methods.items()
    }
    bodies = {
        name: [
            (
                field,
                _type(each),
                "yes" if field in body.get("required", ()) else "",
                each.get("description", ""),
            )
            for field, each in body["properties"].items()
        ]
        for name, body in schema["components"]["schemas"].items()
    }
    return render_page(
        "wayworks.edge.service",
        "reference.html",
        title=schema["info"]["title"],
        headlines=[Headline("Schema", "Bodies are JSON. /openapi.json has all of this for programs.")],
        assumptions={},
        calls=calls,
        bodies=bodies,
    )


def _body(answer: dict[str, Any]) -> str:
    return _type(answer["content"]["application/json"]["schema"]) if "content" in answer else ""


def _type(schema: dict[str, Any]) -> str:
    if "$ref" in schema:
        return schema["$ref"].rpartition("/")[2]
    if "anyOf" in schema:
        return " or ".join(map(_type, schema["anyOf"]))
    if "items" in schema:
        return f"list of {_type(schema['items'])}"
    if "enum" in schema:
        return " or ".join(f'"{each}"' for each in schema["enum"])
    span = (
        f" from {schema['minimum']:g} to {schema['maximum']:g}"
        if {"minimum", "maximum"} <= set(schema)
        else ""
    )
    return schema["type"] + span
