//! The lines that trips belong to.

use std::collections::HashMap;

use super::source::Source;
use super::table::Table;
use crate::Error;

const ROUTES: Table = Table::new(
    "routes.txt",
    &["route_id"],
    &["route_short_name", "route_long_name", "route_type"],
);

pub(crate) struct Route {
    pub(crate) id: String,
    pub(crate) short_name: Option<String>,
    pub(crate) long_name: Option<String>,
    /// Its `route_type`, if that is a number.
    pub(crate) kind: Option<u32>,
}

pub(super) fn read(source: &mut Source) -> Result<HashMap<String, Route>, Error> {
    let mut routes = HashMap::new();
    ROUTES.read(source, |row| {
        let route = Route {
            id: row.key().to_owned(),
            short_name: row.owned("route_short_name"),
            long_name: row.owned("route_long_name"),
            kind: row.whole("route_type").unwrap_or_default(),
        };
        routes.insert(route.id.clone(), route);
    })?;
    Ok(routes)
}

impl Route {
    /// A basic type stands for the extended ones of its kind too, since a feed may use either.
    pub(crate) fn is_of_type(&self, wanted: u32) -> bool {
        self.kind
            .is_some_and(|kind| wanted == kind || wanted == basic_type(kind))
    }
}

fn basic_type(kind: u32) -> u32 {
    match kind {
        100..=199 | 300..=399 => 2,
        200..=299 | 700..=799 => 3,
        400..=699 => 1,
        800..=899 => 11,
        900..=999 => 0,
        1000..=1099 | 1200..=1299 => 4,
        1300..=1399 => 6,
        1400..=1499 => 7,
        other => other,
    }
}
