//! The shapes of Stripe's requests, errors and events.

use std::collections::BTreeMap;

use serde_json::{Value, json};

pub(super) type Form = BTreeMap<String, String>;
/// A status and a body.
pub(super) type Answer = (u16, Value);

pub(super) fn error(status: u16, kind: &str, code: &str, message: &str) -> Answer {
    (
        status,
        json!({"error": {"type": kind, "code": code, "message": message}}),
    )
}

pub(super) fn invalid(code: &str, message: &str) -> Answer {
    error(400, "invalid_request_error", code, message)
}

pub(super) fn missing(message: &str) -> Answer {
    error(404, "invalid_request_error", "resource_missing", message)
}

pub(super) fn check_fields(form: &Form, required: &[&str], optional: &[&str]) -> Result<(), Answer> {
    if let Some(name) = required.iter().find(|name| !form.contains_key(**name)) {
        return Err(invalid("parameter_missing", name));
    }
    for (name, value) in form {
        if !required.contains(&name.as_str()) && !optional.contains(&name.as_str()) {
            return Err(invalid("parameter_unknown", name));
        }
        if value.is_empty() {
            return Err(invalid("parameter_invalid_empty", name));
        }
    }
    Ok(())
}

pub(super) fn number<T: std::str::FromStr>(form: &Form, name: &str) -> Result<T, Answer> {
    let number = form.get(name).and_then(|text| text.parse().ok());
    number.ok_or_else(|| invalid("parameter_invalid_integer", name))
}

pub(super) fn event(kind: &str, object: Value) -> Value {
    json!({"object": "event", "type": kind, "data": {"object": object}})
}
