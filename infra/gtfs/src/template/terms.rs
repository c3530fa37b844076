//! All that a template says about the trains of one route, and the sale that it makes of a train's stops.

use std::ops::Not;

use berth_domain::{Definition, Invalid, json};
use jiff::{Timestamp, tz::Offset};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::blame;
use crate::course::Halt;
use crate::digest;
use crate::distance::Unit;
use crate::fares::{Class, FilledClass};
use crate::moment::Moment;

/// Ten years.
const MAX_OPENING_SECONDS: u32 = 3650 * 86_400;

#[derive(Debug)]
pub(crate) struct Terms {
    fields: Fields,
    /// Of the fields as they were written.
    pub(crate) digest: String,
}

#[derive(Debug, Deserialize)]
struct Fields {
    name: Option<String>,
    shape_dist_unit: Option<Unit>,
    opens_seconds_before_departure: Option<u32>,
    classes: Vec<Class>,
    /// These go into every sale as they are.
    #[serde(flatten)]
    others: Map<String, Value>,
}

/// A stop of a sale.
#[derive(Default, Serialize)]
pub(crate) struct Stop<'a> {
    pub(crate) name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) code: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) station: Option<String>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub(crate) aliases: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) arrives_at: Option<Moment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) departs_at: Option<Moment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    alight: Option<bool>,
    #[serde(skip)]
    metres: f64,
}

#[derive(Serialize)]
struct Filled<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    opens_at: Option<Moment>,
    #[serde(flatten)]
    others: &'a Map<String, Value>,
    stops: &'a [Stop<'a>],
    continues_as: &'a [String],
    classes: Vec<FilledClass>,
}

impl<'a> Stop<'a> {
    /// The stops of a train whose service day starts at this moment.
    pub(crate) fn all(halts: &[Halt<'a>], start: Moment, id_prefix: &str) -> Vec<Self> {
        let stop = |(index, halt): (usize, &Halt<'a>)| {
            let station = halt.station;
            let local = |seconds: u32| start.plus_seconds(seconds.into()).shown_in(&station.zone);
            Self {
                name: &station.name,
                code: station.code.as_deref(),
                station: Some(format!("{id_prefix}{}", station.id)),
                aliases: &station.aliases,
                arrives_at: (index > 0).then(|| local(halt.dwell.arrival)),
                departs_at: (index + 1 < halts.len()).then(|| local(halt.dwell.departure)),
                board: halt.call.board.not().then_some(false),
                alight: halt.call.alight.not().then_some(false),
                metres: halt.metres,
            }
        };
        halts.iter().enumerate().map(stop).collect()
    }
}

/// Refuses a field that is given twice, of which a map would keep the last.
pub(super) fn check_form(template: &[u8]) -> Result<(), Invalid> {
    json::parse::<Fields>(template).map(drop)
}

impl Terms {
    pub(super) fn new(mut written: Map<String, Value>) -> Result<Self, Invalid> {
        written.retain(|_, value| !value.is_null());
        written.entry("kind").or_insert("train".into());
        let text = Value::from(written).to_string();
        let terms = Self {
            fields: json::parse(text.as_bytes())?,
            digest: digest::of_bytes(text.as_bytes()),
        };
        terms.fields.check()?;
        terms.try_out()?;
        Ok(terms)
    }

    /// Makes a sale that is as early as one can be, so that it opens before any `closes_at`.
    fn try_out(&self) -> Result<(), Invalid> {
        let epoch = Moment {
            instant: Timestamp::UNIX_EPOCH,
            offset: Offset::UTC,
        };
        let lead = self.fields.opens_seconds_before_departure.unwrap_or(0);
        let at = Some(epoch.plus_seconds(86_400 + i64::from(lead)));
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
        self.fill(self.name().unwrap_or("Train"), &stops, &[]).map(drop)
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.fields.name.as_deref()
    }

    pub(crate) fn shape_dist_unit(&self) -> Option<Unit> {
        self.fields.shape_dist_unit
    }

    pub(crate) fn classes(&self) -> &[Class] {
        &self.fields.classes
    }

    /// A sale's definition, checked as the server will check it.
    pub(crate) fn fill(&self, name: &str, stops: &[Stop], continues_as: &[String]) -> Result<Definition, Invalid> {
        let departure = stops.first().and_then(|stop| stop.departs_at);
        let opens_at = departure
            .zip(self.fields.opens_seconds_before_departure)
            .map(|(departure, seconds)| departure.plus_seconds(-i64::from(seconds)));
        let metres: Vec<f64> = stops.iter().map(|stop| stop.metres).collect();
        let filled = Filled {
            name,
            opens_at,
            others: &self.fields.others,
            stops,
            continues_as,
            classes: self.classes().iter().map(|class| class.fill(&metres)).collect(),
        };
        let json = serde_json::to_vec(&filled).expect("strings, numbers and JSON values always serialise");
        Definition::parse(&json).map_err(blame::on_the_template)
    }
}

impl Fields {
    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless(self.others["kind"] == "train", "kind", "must be \"train\"")?;
        for name in ["stops", "continues_as", "last_import"] {
            let detail = "must be left out, since the import sets it";
            Invalid::unless(!self.others.contains_key(name), name, detail)?;
        }

        let before = self.opens_seconds_before_departure;
        let one_opening = self.others.contains_key("opens_at") != before.is_some();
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

        for (index, class) in self.classes.iter().enumerate() {
            class.check(index)?;
        }
        Ok(())
    }
}
