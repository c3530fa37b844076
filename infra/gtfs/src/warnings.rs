//! What the operator should know although it stops nothing. A national feed repeats a fault thousands of times, so
//! each kind is said once, with a count and a few examples.

use std::collections::BTreeMap;
use std::fmt::Display;

const MAX_EXAMPLES: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    EmptyFile,
    UnusableExtra,
    ShortRow,
    StrayStopTime,
    OnDemandRow,
    IdleRule,
    UntypedRoute,
    Twins,
    FastLeg,
    FreeLeg,
    ImplausibleDistance,
    BlankDistance,
}

impl Kind {
    fn heading(self) -> &'static str {
        match self {
            Self::EmptyFile => "files without even a header, which may have been cut short",
            Self::UnusableExtra => "faults in optional files, whose data is left out",
            Self::ShortRow => "rows that end early, whose missing cells read as blank",
            Self::StrayStopTime => "rows of stop_times.txt for trips that trips.txt lacks",
            Self::OnDemandRow => "stop times with a pickup window or an area, which are left out",
            Self::IdleRule => "entries of the template's routes that no route of the feed takes",
            Self::UntypedRoute => "routes without a readable route_type, which the template's route_types leaves out",
            Self::Twins => "groups of twin trips, with the same stops and times on one day, which are all sold",
            Self::FastLeg => "trips with a leg that is faster than 400 km/h",
            Self::FreeLeg => "trips with a leg that costs nothing",
            Self::ImplausibleDistance => {
                "trips priced by the straight line, because their shape_dist_traveled or the template's \
                 shape_dist_unit must be wrong"
            }
            Self::BlankDistance => "trips with a blank shape_dist_traveled, where the straight line stands in",
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Warnings(BTreeMap<Kind, Cases>);

#[derive(Clone, Default)]
struct Cases {
    count: usize,
    examples: Vec<String>,
}

impl Warnings {
    pub(crate) fn add(&mut self, kind: Kind, example: impl Display) {
        let cases = self.0.entry(kind).or_default();
        cases.count += 1;
        if cases.examples.len() < MAX_EXAMPLES {
            cases.examples.push(example.to_string());
        }
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        for (kind, Cases { count, examples }) in other.0 {
            let cases = self.0.entry(kind).or_default();
            cases.count += count;
            cases.examples.extend(examples);
            cases.examples.truncate(MAX_EXAMPLES);
        }
    }

    /// One for each kind.
    pub(crate) fn lines(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(kind, Cases { count, examples })| {
            let more = match count - examples.len() {
                0 => String::new(),
                rest => format!("; and {rest} more"),
            };
            format!("{} ({count}): {}{more}", kind.heading(), examples.join("; "))
        })
    }
}
