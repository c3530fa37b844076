//! What a timetable lacks: the classes, their fares by distance, and the terms of sale, for all routes or for each.

mod blame;
mod fleet;
mod terms;

use berth_domain::{Invalid, json};
use serde::Deserialize;
use serde_json::{Map, Value};

use self::fleet::Rule;
pub(crate) use self::terms::{Stop, Terms};
use crate::feed::Route;
use crate::id;

/// A train's sale without its stops, and what some routes have in place of its fields.
#[derive(Debug)]
pub struct Template {
    id_prefix: String,
    /// `None` takes every type.
    route_types: Option<Vec<u32>>,
    rules: Vec<Rule>,
    usual: Terms,
}

#[derive(Deserialize)]
struct Fields {
    id_prefix: Option<String>,
    route_types: Option<Vec<u32>>,
    routes: Option<Vec<fleet::Entry>>,
    #[serde(flatten)]
    terms: Map<String, Value>,
}

impl Template {
    /// Reads a template from UTF-8 JSON. A fault that would spoil every sale is reported here, once.
    pub fn parse(bytes: &[u8]) -> Result<Self, Invalid> {
        let fields: Fields = json::parse(bytes)?;
        terms::check_form(bytes)?;
        let id_prefix = fields.id_prefix.unwrap_or_default();
        id::check_prefix(&id_prefix)?;
        let takes_some = fields.route_types.as_ref().is_none_or(|types| !types.is_empty());
        Invalid::unless(takes_some, "route_types", "must name a type, or be left out")?;

        Ok(Self {
            id_prefix,
            route_types: fields.route_types,
            usual: Terms::new(fields.terms.clone())?,
            rules: fleet::rules(fields.routes.unwrap_or_default(), &fields.terms)?,
        })
    }

    pub(crate) fn id_prefix(&self) -> &str {
        &self.id_prefix
    }

    /// Whether the route's trips are to be sold.
    pub(crate) fn takes(&self, route: &Route) -> bool {
        let types = self.route_types.as_deref();
        types.is_none_or(|types| types.iter().any(|kind| route.is_of_type(*kind)))
    }

    pub(crate) fn terms_for(&self, route: &Route) -> &Terms {
        self.rule_for(route)
            .map_or(&self.usual, |index| &self.rules[index].terms)
    }

    /// The places in `routes` of the entries that apply to none of these.
    pub(crate) fn idle_rules<'a>(&self, routes: impl Iterator<Item = &'a Route>) -> impl Iterator<Item = usize> {
        let mut is_used = vec![false; self.rules.len()];
        for index in routes.filter_map(|route| self.rule_for(route)) {
            is_used[index] = true;
        }
        (0..is_used.len()).filter(move |index| !is_used[*index])
    }

    fn rule_for(&self, route: &Route) -> Option<usize> {
        self.rules.iter().position(|rule| rule.applies_to(route))
    }
}
