//! A three-way merge of definitions that have the same stops. It works on their JSON, so a new field of a sale needs
//! nothing here.

use std::collections::BTreeSet;

use berth_domain::Definition;
use serde_json::{Map, Value};

use crate::Checked;

/// A class's fares make sense only together, so all come from one side.
const FARES: [&str; 3] = ["base_fare", "leg_fares", "fares"];

/// One value as it was last imported, as it is planned, and as the sale has it. Null stands for absence.
#[derive(Clone, Copy)]
struct Sides<'a> {
    last: &'a Value,
    planned: &'a Value,
    current: &'a Value,
}

#[derive(Default)]
struct Merger {
    /// Whether a value had changed on both sides, in which case the planned one is taken.
    overrides: bool,
}

/// The merged definition, whose stops have no times, and whether it overrides a change of the operator's.
pub(super) fn all_but_times(
    last: &Definition,
    planned: &Definition,
    current: &Definition,
) -> Checked<(Definition, bool)> {
    let sides = Sides {
        last: &without_times(last)?,
        planned: &without_times(planned)?,
        current: &without_times(current)?,
    };
    let mut merger = Merger::default();
    let merged = serde_json::from_value(merger.value("", sides)).map_err(|error| error.to_string())?;
    Ok((merged, merger.overrides))
}

fn without_times(definition: &Definition) -> Checked<Value> {
    let mut definition = definition.clone();
    for stop in &mut definition.stops {
        stop.arrives_at = None;
        stop.departs_at = None;
    }
    serde_json::to_value(definition).map_err(|error| error.to_string())
}

impl<'a> Sides<'a> {
    fn map(self, part: impl Fn(&'a Value) -> &'a Value) -> Self {
        Self {
            last: part(self.last),
            planned: part(self.planned),
            current: part(self.current),
        }
    }
}

impl Merger {
    fn value(&mut self, field: &str, sides: Sides) -> Value {
        let Sides { last, planned, current } = sides;
        match field {
            _ if planned == last || planned == current => current.clone(),
            _ if current == last => planned.clone(),
            // The keys of `metadata` may be any words.
            _ if planned.is_string() || current.is_string() => self.conflict(planned),
            "classes" | "offers" | "passenger_types" => self.list("id", sides),
            "carriages" => self.list("name", sides),
            "stops" => (0..entries(planned).len())
                .map(|index| self.value("", sides.map(|stops| &stops[index])))
                .collect(),
            "metadata" => self.object(sides),
            _ if planned.is_object() && current.is_object() => self.object(sides),
            _ => self.conflict(planned),
        }
    }

    fn conflict(&mut self, planned: &Value) -> Value {
        self.overrides = true;
        planned.clone()
    }

    fn object(&mut self, sides: Sides) -> Value {
        let Sides { last, planned, current } = sides;
        let differ = |a: &Value, b: &Value| a["leg_fares"].is_array() && FARES.iter().any(|name| a[name] != b[name]);
        let has_new_fares = differ(planned, last);
        self.overrides |= has_new_fares && differ(current, last) && differ(current, planned);

        let objects = [planned, current].into_iter().filter_map(Value::as_object);
        let names: BTreeSet<&String> = objects.flat_map(Map::keys).collect();
        let mut merged = Map::new();
        for name in names {
            let value = if has_new_fares && FARES.contains(&name.as_str()) {
                planned[name].clone()
            } else {
                self.value(name, sides.map(|object| &object[name]))
            };
            if !value.is_null() {
                merged.insert(name.clone(), value);
            }
        }
        merged.into()
    }

    /// Entries are matched by a key, as the server does. They keep the sale's order, and new ones come last.
    fn list(&mut self, key: &str, sides: Sides) -> Value {
        let mut keys: Vec<&Value> = Vec::new();
        for entry in entries(sides.current).iter().chain(entries(sides.planned)) {
            if !keys.contains(&&entry[key]) {
                keys.push(&entry[key]);
            }
        }
        let merged = keys.into_iter().map(|wanted| {
            let entry = sides.map(|list| {
                let found = entries(list).iter().find(|entry| entry[key] == *wanted);
                found.unwrap_or(&Value::Null)
            });
            self.value("", entry)
        });
        merged.filter(|entry| !entry.is_null()).collect()
    }
}

fn entries(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
