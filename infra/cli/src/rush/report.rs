//! How a rush went.

use std::collections::BTreeMap;
use std::time::Duration;

use berth_domain::SaleId;
use serde::Serialize;

use super::buyer::{Attempt, Outcome};
use crate::output;

#[derive(Default)]
pub(super) struct Tally {
    report: Report,
    latencies: Vec<Duration>,
}

#[derive(Default, Serialize)]
pub(super) struct Report {
    sale: String,
    pub(super) buyers: u32,
    won: u32,
    waiting: u32,
    refused: BTreeMap<String, u32>,
    pub(super) failed: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) first_failure: Option<String>,
    /// Sell requests that were sent again.
    repeats: u32,
    seconds: f64,
    buyers_per_second: f64,
    latency_ms: Option<Percentiles>,
}

#[derive(Debug, PartialEq, Serialize)]
struct Percentiles {
    p50: f64,
    p90: f64,
    p99: f64,
    max: f64,
}

impl Tally {
    pub(super) fn add(&mut self, attempt: Attempt) {
        let report = &mut self.report;
        report.buyers += 1;
        report.repeats += attempt.repeats;
        self.latencies.extend(attempt.latency);
        match attempt.outcome {
            Outcome::Won => report.won += 1,
            Outcome::Waiting => report.waiting += 1,
            Outcome::Refused(cause) => *report.refused.entry(cause).or_default() += 1,
            Outcome::Failed(error) => {
                report.failed += 1;
                report.first_failure.get_or_insert_with(|| format!("{error:#}"));
            }
        }
    }

    pub(super) fn won(&self) -> u32 {
        self.report.won
    }

    pub(super) fn report(self, sale: &SaleId, elapsed: Duration) -> Report {
        Report {
            sale: sale.to_string(),
            seconds: elapsed.as_millis() as f64 / 1000.0,
            buyers_per_second: (10.0 * f64::from(self.report.buyers) / elapsed.as_secs_f64()).round() / 10.0,
            latency_ms: Percentiles::of(self.latencies),
            ..self.report
        }
    }
}

impl Percentiles {
    /// By nearest rank, so each is a latency that some buyer saw.
    fn of(mut latencies: Vec<Duration>) -> Option<Self> {
        latencies.sort_unstable();
        let at = |percent: usize| {
            let rank = (latencies.len() * percent).div_ceil(100);
            Some(latencies.get(rank.checked_sub(1)?)?.as_micros() as f64 / 1000.0)
        };
        Some(Self {
            p50: at(50)?,
            p90: at(90)?,
            p99: at(99)?,
            max: at(100)?,
        })
    }
}

impl Report {
    pub(super) fn print(&self) -> anyhow::Result<()> {
        let Self {
            sale,
            buyers,
            seconds,
            buyers_per_second,
            ..
        } = self;
        output::line(format_args!(
            "{buyers} buyers rushed {sale} in {seconds:.2} s, {buyers_per_second} a second"
        ))?;
        let count = |label: &str, count: u32| [format!("  {label}"), count.to_string()];
        let mut rows = vec![count("won", self.won), count("refused", self.refused.values().sum())];
        rows.extend(
            self.refused
                .iter()
                .map(|(cause, buyers)| count(&format!("  {cause}"), *buyers)),
        );
        let rare = [
            ("joined the waiting list", self.waiting),
            ("failed", self.failed),
            ("repeated requests", self.repeats),
        ];
        rows.extend(
            rare.into_iter()
                .filter(|(_, n)| *n > 0)
                .map(|(label, n)| count(label, n)),
        );
        if let Some(Percentiles { p50, p90, p99, max }) = self.latency_ms {
            let figures = format!("p50 {p50:.1} ms, p90 {p90:.1} ms, p99 {p99:.1} ms, max {max:.1} ms");
            rows.push(["  sell latency".to_owned(), figures]);
        }
        output::table(&rows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let of = |count: u64| Percentiles::of((1..=count).rev().map(Duration::from_millis).collect());
        assert_eq!(
            of(200),
            Some(Percentiles {
                p50: 100.0,
                p90: 180.0,
                p99: 198.0,
                max: 200.0
            })
        );
        assert_eq!(
            of(3),
            Some(Percentiles {
                p50: 2.0,
                p90: 3.0,
                p99: 3.0,
                max: 3.0
            })
        );
        assert_eq!(of(0), None);
    }
}
