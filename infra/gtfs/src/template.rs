//! What a timetable lacks: the classes, their fares by distance, and the terms of sale.

use berth_domain::{Definition, Invalid, json};
use chrono::{DateTime, FixedOffset, TimeDelta};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value};

use crate::distance::Unit;
use crate::fares::{Class, FilledClass};
use crate::id;

/// Ten years.
const MAX_OPENING_SECONDS: u32 = 3650 * 86_400;

/// A train's sale without its stops. The fields that it does not know go into every sale as they are.
#[derive(Debug)]
pub struct Template(Fields);

#[derive(Debug, Deserialize)]
struct Fields {
    name: Option<String>,
    id_prefix: Option<String>,
    shape_dist_unit: Option<Unit>,
    opens_seconds_before_departure: Option<u32>,
    classes: Vec<Class>,
    #[serde(flatten)]
    terms: Map<String, Value>,
}

/// A stop of a sale.
#[derive(Default, Serialize)]
pub(crate) struct Stop<'a> {
    pub(crate) name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) code: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) arrives_at: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) departs_at: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) board: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) alight: Option<bool>,
    #[serde(skip)]
    pub(crate) metres: f64,
}

/// Written with a numeric offset even when that is zero: London in winter is a place's time, not `Z`.
#[derive(Clone, Copy)]
pub(crate) struct Time(pub(crate) DateTime<FixedOffset>);

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.to_rfc3339())
    }
}

#[derive(Serialize)]
struct Filled<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    opens_at: Option<Time>,
    #[serde(flatten)]
    terms: &'a Map<String, Value>,
    stops: &'a [Stop<'a>],
    classes: Vec<FilledClass>,
}

impl Template {
    /// Reads a template from UTF-8 JSON. A fault that would spoil every sale is reported here, once.
    pub fn parse(bytes: &[u8]) -> Result<Self, Invalid> {
        let mut fields: Fields = json::parse(bytes)?;
        fields.terms.retain(|_, value| !value.is_null());
        fields.terms.entry("kind").or_insert("train".into());
        fields.check()?;

        let template = Self(fields);
        // A trial sale, as early as one can be, so that it opens before any `closes_at`.
        let lead = TimeDelta::seconds(template.0.opens_seconds_before_departure.unwrap_or(0).into());
        let at = Some(Time((DateTime::UNIX_EPOCH + TimeDelta::days(1) + lead).fixed_offset()));
        let stops = [
            Stop {
                name: "A",
                departs_at: at,
                ..Stop::default()
            },
            Stop {
                name: "B",
                arrives_at: at,
                metres: 1000.0,
                ..Stop::default()
            },
        ];
        template
            .fill(template.name().unwrap_or("Train"), &stops)
            .map_err(|fault| Invalid {
                field: fault.field.replace("leg_fares[0]", "fare_per_km"),
                ..fault
            })?;
        Ok(template)
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    pub(crate) fn id_prefix(&self) -> &str {
        self.0.id_prefix.as_deref().unwrap_or_default()
    }

    pub(crate) fn shape_dist_unit(&self) -> Option<Unit> {
        self.0.shape_dist_unit
    }

    /// A sale's definition, checked as the server will check it.
    pub(crate) fn fill(&self, name: &str, stops: &[Stop]) -> Result<String, Invalid> {
        let departure = stops.first().and_then(|stop| stop.departs_at);
        let opens_at = departure
            .zip(self.0.opens_seconds_before_departure)
            .map(|(Time(departure), seconds)| Time(departure - TimeDelta::seconds(seconds.into())));
        let metres: Vec<f64> = stops.iter().map(|stop| stop.metres).collect();
        let classes = self.0.classes.iter().map(|class| class.fill(&metres)).collect();
        let definition = serde_json::to_string(&Filled {
            name,
            opens_at,
            terms: &self.0.terms,
            stops,
            classes,
        })
        .expect("strings, numbers and JSON values always serialise");
        Definition::parse(definition.as_bytes())?;
        Ok(definition)
    }
}

impl Fields {
    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless(self.terms["kind"] == "train", "kind", "must be \"train\"")?;
        Invalid::unless(
            !self.terms.contains_key("stops"),
            "stops",
            "must be left out, since the feed has them",
        )?;
        let before = self.opens_seconds_before_departure;
        let one_opening = self.terms.contains_key("opens_at") != before.is_some();
        Invalid::unless(
            one_opening,
            "opens_at",
            "give either this or opens_seconds_before_departure",
        )?;
        Invalid::range(
            "opens_seconds_before_departure",
            before.unwrap_or(0),
            0,
            MAX_OPENING_SECONDS,
        )?;
        id::check_prefix(self.id_prefix.as_deref().unwrap_or_default())?;
        for (index, class) in self.classes.iter().enumerate() {
            class.check(index)?;
        }
        Ok(())
    }
}
