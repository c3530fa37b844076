//! The template's `routes`: other carriages, fares or terms for some of a feed's routes.

use berth_domain::Invalid;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Terms;
use crate::feed::Route;

const MAX_RULES: usize = 1000;
const OPENINGS: [&str; 2] = ["opens_at", "opens_seconds_before_departure"];

#[derive(Deserialize)]
pub(super) struct Entry {
    #[serde(rename = "match")]
    selector: Selector,
    #[serde(flatten)]
    fields: Map<String, Value>,
}

/// A route must be in each list that is given.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Selector {
    route_id: Option<Vec<String>>,
    route_short_name: Option<Vec<String>>,
    route_long_name: Option<Vec<String>>,
    route_type: Option<Vec<u32>>,
}

#[derive(Debug)]
pub(super) struct Rule {
    selector: Selector,
    pub(super) terms: Terms,
}

/// `usual` has the fields that an entry's own replace.
pub(super) fn rules(entries: Vec<Entry>, usual: &Map<String, Value>) -> Result<Vec<Rule>, Invalid> {
    Invalid::count("routes", entries.len(), 0, MAX_RULES)?;
    let rules = entries.into_iter().enumerate().map(|(index, entry)| {
        Rule::new(entry, usual).map_err(|fault| Invalid {
            field: format!("routes[{index}].{}", fault.field),
            ..fault
        })
    });
    rules.collect()
}

impl Rule {
    fn new(Entry { selector, fields }: Entry, usual: &Map<String, Value>) -> Result<Self, Invalid> {
        let needs = "must have route_id, route_short_name, route_long_name or route_type";
        Invalid::unless(selector != Selector::default(), "match", needs)?;
        for name in ["id_prefix", "route_types", "routes"] {
            Invalid::unless(!fields.contains_key(name), name, "belongs at the top of the template")?;
        }

        let mut all = usual.clone();
        if OPENINGS.iter().any(|name| fields.contains_key(*name)) {
            all.retain(|name, _| !OPENINGS.contains(&name.as_str()));
        }
        all.extend(fields);
        Ok(Self {
            selector,
            terms: Terms::new(all)?,
        })
    }

    pub(super) fn applies_to(&self, route: &Route) -> bool {
        let allows = |list: &Option<Vec<String>>, value: Option<&String>| {
            list.as_ref()
                .is_none_or(|list| value.is_some_and(|value| list.contains(value)))
        };
        let types = self.selector.route_type.as_deref();
        allows(&self.selector.route_id, Some(&route.id))
            && allows(&self.selector.route_short_name, route.short_name.as_ref())
            && allows(&self.selector.route_long_name, route.long_name.as_ref())
            && types.is_none_or(|types| types.iter().any(|kind| route.is_of_type(*kind)))
    }
}
