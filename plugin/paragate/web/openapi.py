"""The OpenAPI description, made from the routes themselves."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from pydantic import BaseModel, TypeAdapter
from pydantic.json_schema import JsonSchemaMode

from paragate.web.pages import PAGE_PATHS
from paragate.web.problems import Problem
from paragate.web.routing import Route

_REFERENCE = "#/components/schemas/{model}"


def describe(routes: Sequence[Route]) -> dict[str, Any]:
    wanted: list[tuple[Route | None, JsonSchemaMode, TypeAdapter[Any]]] = [
        (None, "serialization", TypeAdapter(Problem)),
        *((route, "validation", TypeAdapter(route.body)) for route in routes if route.body),
        *((route, "serialization", route.answer) for route in routes if route.answer),
    ]
    schemas, shared = TypeAdapter.json_schemas(wanted, ref_template=_REFERENCE)
    paths: dict[str, dict[str, Any]] = {}
    for route in routes:
        success: dict[str, Any] = {"description": "Success"}
        if route.answer:
            success["content"] = {"application/json": {"schema": schemas[route, "serialization"]}}
        problem = {"application/problem+json": {"schema": schemas[None, "serialization"]}}
        if route.path.startswith(PAGE_PATHS):
            problem = {"text/html": {}}
        operation = {
            "operationId": route.handler.__name__,
            "summary": route.description.partition("\n")[0],
            "description": route.description,
            "security": _security(route),
            "parameters": _parameters(route.in_path, "path") + _parameters(route.query, "query"),
            "responses": {"200": success, "default": {"description": "Error", "content": problem}},
        }
        if route.body:
            content = {"application/json": {"schema": schemas[route, "validation"]}}
            operation["requestBody"] = {"required": True, "content": content}
        if route.takes_file:
            content = {
                "application/octet-stream": {"schema": {"type": "string", "format": "binary"}}
            }
            operation["requestBody"] = {"required": True, "content": content}
        paths.setdefault(route.path, {})[route.method.lower()] = operation
    bearer = {"type": "http", "scheme": "bearer"}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Paragate", "version": version("paragate")},
        "paths": paths,
        "components": {
            "schemas": shared["$defs"],
            "securitySchemes": {"requesterKey": bearer, "sessionToken": bearer},
        },
    }


def _security(route: Route) -> list[dict[str, list[str]]]:
    if route.access == "public":
        return []
    return [{"sessionToken": []} if route.access == "session" else {"requesterKey": [route.access]}]


def _parameters(model: type[BaseModel] | None, place: str) -> list[dict[str, Any]]:
    schema = model.model_json_schema() if model else {}
    return [
        {"name": name, "in": place, "required": name in schema.get("required", ()), "schema": field}
        for name, field in schema.get("properties", {}).items()
    ]
