//! The table of figures.

use serde::Serialize;

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Target {
    None,
    AtMost(f64),
    AtLeast(f64),
    Exactly(f64),
}

#[derive(Serialize)]
struct Figure {
    name: String,
    /// `modelled` or `measured`.
    how: &'static str,
    value: f64,
    target: Target,
    met: bool,
}

#[derive(Serialize)]
pub(crate) struct Report {
    figures: Vec<Figure>,
    /// Whether to print each row as it comes, since a whole run takes minutes.
    #[serde(skip)]
    live: bool,
}

impl Report {
    pub(crate) fn new(live: bool) -> Self {
        Self {
            figures: Vec::new(),
            live,
        }
    }

    pub(crate) fn modelled(&mut self, name: &str, value: f64, target: Target) {
        self.add("modelled", name, value, target);
    }

    pub(crate) fn measured(&mut self, name: &str, value: f64, target: Target) {
        self.add("measured", name, value, target);
    }

    fn add(&mut self, how: &'static str, name: &str, value: f64, target: Target) {
        let (met, goal) = match target {
            Target::None => (true, String::new()),
            Target::AtMost(most) => (value <= most, format!("<= {most}")),
            Target::AtLeast(least) => (value >= least, format!(">= {least}")),
            Target::Exactly(right) => (value == right, format!("= {right}")),
        };
        if self.live {
            let decimals = if value.abs() >= 100.0 { 0 } else { 2 };
            let row = format!(
                "{how}  {name:<80} {value:>9.decimals$}  {goal:<9} {}",
                if met { "" } else { "MISSED" }
            );
            println!("{}", row.trim_end());
        }
        self.figures.push(Figure {
            name: name.to_owned(),
            how,
            value,
            target,
            met,
        });
    }

    pub(crate) fn has_miss(&self) -> bool {
        self.figures.iter().any(|figure| !figure.met)
    }
}

/// The value below which this share of them lies.
pub(crate) fn percentile(values: &mut [f64], share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values
        .get(((values.len() as f64 * share).ceil() as usize).saturating_sub(1))
        .copied()
        .unwrap_or(f64::NAN)
}
