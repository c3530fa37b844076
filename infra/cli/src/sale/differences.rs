//! What differs between two states of a sale, field by field.

use std::{collections::BTreeSet, fmt};

use serde::Serialize;
use serde_json::Value;

use super::{entries, text};

#[derive(Serialize)]
pub(crate) struct Difference {
    field: String,
    /// Null where the field is not set.
    from: Value,
    to: Value,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |value: &Value| {
            if value.is_null() {
                "(none)".to_owned()
            } else {
                value.to_string()
            }
        };
        write!(f, "{}: {} -> {}", self.field, show(&self.from), show(&self.to))
    }
}

pub(crate) fn between(before: &Value, after: &Value) -> Vec<Difference> {
    let mut found = Vec::new();
    compare("", before, after, &mut found);
    found
}

fn compare(field: &str, from: &Value, to: &Value, found: &mut Vec<Difference>) {
    match (from, to) {
        _ if from == to => {}
        (Value::Object(old), Value::Object(new)) => {
            let names: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
            let dot = if field.is_empty() { "" } else { "." };
            for name in names {
                compare(&format!("{field}{dot}{name}"), &from[name], &to[name], found);
            }
        }
        (Value::Array(_), Value::Array(_))
            if ["classes", "passenger_types"].contains(&field) || field.ends_with(".offers") =>
        {
            compare_by("id", field, from, to, found)
        }
        (Value::Array(_), Value::Array(_)) if field.ends_with(".carriages") => {
            compare_by("name", field, from, to, found)
        }
        (Value::Array(old), Value::Array(new)) => {
            for index in 0..old.len().max(new.len()) {
                compare(&format!("{field}[{index}]"), &from[index], &to[index], found);
            }
        }
        _ => found.push(Difference {
            field: field.to_owned(),
            from: from.clone(),
            to: to.clone(),
        }),
    }
}

/// Matches the entries of two lists by a key, as the server does.
fn compare_by(key: &str, field: &str, from: &Value, to: &Value, found: &mut Vec<Difference>) {
    let names = |list: &Value| -> Vec<String> { entries(list).iter().map(|entry| text(&entry[key])).collect() };
    let old = names(from);
    let new = names(to);
    let added = new.iter().filter(|name| !old.contains(name));
    for name in old.iter().chain(added) {
        let entry = |list: &Value| {
            entries(list)
                .iter()
                .find(|entry| entry[key] == *name)
                .cloned()
                .unwrap_or_default()
        };
        compare(&format!("{field}[{name}]"), &entry(from), &entry(to), found);
    }

    let kept_in_old_order = old.iter().filter(|name| new.contains(name));
    let kept_in_new_order = new.iter().filter(|name| old.contains(name));
    if !kept_in_old_order.eq(kept_in_new_order) {
        found.push(Difference {
            field: format!("order of {field}"),
            from: old.into(),
            to: new.into(),
        });
    }
}
