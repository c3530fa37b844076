//! Joins the functions' own descriptions into the OpenAPI 3.1 document, and adds what holds for every route.

use serde_json::{Value, json};
use utoipa::{PartialSchema, openapi::OpenApi};

use crate::{Access, Problem, Route};

const DESCRIPTION: &str = "\
Sells train seats leg by leg, and flash-sale goods.

Times are RFC 3339 with an offset. Money is a whole number of minor units. Ids and cursors are opaque. \
Codes, states and reasons are open sets, and answers may gain fields: a client must ignore what it does not know. \
Requests are strict: an unknown field or query parameter is `invalid`. \
A page of a list may be short or even empty; only a null `next` ends the list.";

const PROBLEMS: &str = "\
400 `invalid`; 401 `unauthenticated`; 403 `forbidden`, `bad_url`, `challenge_failed`; 404 `not_found`; \
409 `closed`, `paused`, `sold_out`, `seat_taken`, `limit_reached`, `passenger_conflict`, `wrong_state`, \
`not_refundable`, `sale_exists`, `changed`, `in_use`, `price_changed`; \
413 `too_large`; 422 `key_reused`; 429 `rate_limited`; 500 `internal`; \
503 `busy`, after which the outcome may be unknown: repeat with the same key.";

/// Where a request or a response has the schema of its body.
const BODY: &str = "/content/application~1json/schema";

pub fn document(routes: &[Route], described: &OpenApi) -> Value {
    let mut paths = json!(described.paths);
    for route in routes {
        complete(&mut paths[&route.path][route.method.to_lowercase()], route);
    }

    let mut schemas = json!(described.components)["schemas"].take();
    schemas["Problem"] = json!(Problem::schema());
    suit_generators(&mut schemas);

    let problem = json!({
        "description": PROBLEMS,
        "headers": {"Retry-After": {"description": "Seconds, with 429 and 503.", "schema": {"type": "integer"}}},
        "content": {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}},
    });
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "Berth",
            "version": env!("CARGO_PKG_VERSION"),
            "description": DESCRIPTION,
            "license": {"name": "MIT", "identifier": "MIT"},
        },
        "paths": paths,
        "components": {
            "schemas": schemas,
            "responses": {"Problem": problem},
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer", "bearerFormat": "JWT"}},
        },
    })
}

/// Says the same in the shapes that client generators understand.
fn suit_generators(schemas: &mut Value) {
    // Definitions come back inside sales, and an answer may gain fields.
    for (_, schema) in schemas.as_object_mut().into_iter().flatten() {
        if let Some(keywords) = schema.as_object_mut() {
            keywords.retain(|keyword, value| keyword != "additionalProperties" || *value != false);
        }
    }

    schemas["Exposed"]["properties"]["exposed"] = json!({"const": true});
    schemas["Withheld"]["properties"]["exposed"] = json!({"const": false});

    // Each kind of evidence becomes one flat object with a name, in place of "all of a fact and a tag".
    let mut kinds = schemas["Evidence"]["oneOf"].take();
    for kind in kinds.as_array_mut().into_iter().flatten() {
        let fact = kind["allOf"][0]["$ref"]
            .as_str()
            .and_then(|path| path.rsplit('/').next());
        let name = fact.unwrap_or("UnknownFact").to_owned();
        let mut flat = kind.clone();
        if fact.is_some() {
            flat = schemas[&name].clone();
            flat["properties"]["type"] = kind["allOf"][1]["properties"]["type"].clone();
            flat["required"]
                .as_array_mut()
                .into_iter()
                .for_each(|required| required.push("type".into()));
        }
        let name = name.replace("Fact", "Evidence");
        *kind = json!({"$ref": format!("#/components/schemas/{name}")});
        schemas[name] = flat;
    }
    schemas["Evidence"]["oneOf"] = kinds;
}

fn complete(operation: &mut Value, route: &Route) {
    operation["operationId"] = route.name.clone().into();
    operation["security"] = if route.access == Access::Public {
        json!([])
    } else {
        json!([{"bearer": []}])
    };

    for (status, response) in operation["responses"].as_object_mut().into_iter().flatten() {
        if status == "304" {
            response["description"] = "The `ETag` in `If-None-Match` is still current.".into();
        } else if response["description"].as_str().is_none_or(str::is_empty) {
            response["description"] = "Done.".into();
        }
        if let Some(list) = response.pointer_mut(BODY).filter(|schema| schema["type"] == "array") {
            let properties = json!({"items": list.take(), "next": {"type": ["string", "null"]}});
            *list = json!({"type": "object", "required": ["items", "next"], "properties": properties});
        }
    }
    operation["responses"]["default"] = json!({"$ref": "#/components/responses/Problem"});

    // `Option<T>` declares a body that may be left out. It may not be `null`.
    if let Some(body) = operation.get_mut("requestBody") {
        body["required"] = (body["required"] == true).into();
        if let Some(schema) = body.pointer_mut(BODY)
            && let Some(alternatives) = schema.get("oneOf").and_then(Value::as_array)
            && let Some(given) = alternatives.iter().find(|alternative| alternative["type"] != "null")
        {
            *schema = given.clone();
        }
    }
}
