//! An opening's crowd under the storefront's timing rules. The model runs those rules themselves, so it is TypeScript.

use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use serde::Deserialize;

use crate::report::{Report, Target};

const MODEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/crowd/run");

#[derive(Deserialize)]
struct Row {
    name: String,
    value: f64,
    at_most: Option<f64>,
}

pub(crate) fn run(report: &mut Report) -> anyhow::Result<()> {
    let output = Command::new(MODEL).stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run {MODEL}"))?;
    ensure!(output.status.success(), "{MODEL} ended with {}", output.status);

    let rows: Vec<Row> = serde_json::from_slice(&output.stdout).context("the crowd's figures cannot be read")?;
    ensure!(!rows.is_empty(), "the crowd's model gave no figures");
    for row in rows {
        report.modelled(&row.name, row.value, row.at_most.map_or(Target::None, Target::AtMost));
    }
    Ok(())
}
