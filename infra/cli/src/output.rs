//! Writing to the terminal. A reader that has gone away is no error, and text from a feed or a server cannot send
//! the terminal commands.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Context;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

/// Writes one line of the result.
pub(crate) fn line(text: impl Display) -> anyhow::Result<()> {
    unless_closed(writeln!(io::stdout(), "{}", harmless(text)))
}

/// Writes the result as JSON.
pub(crate) fn json(value: &impl Serialize) -> anyhow::Result<()> {
    unless_closed(writeln!(io::stdout(), "{}", serde_json::to_string_pretty(value)?))
}

/// Writes a part of a long result, which the reader gets at once. False means that the reader has gone.
pub(crate) fn piece(bytes: &[u8]) -> anyhow::Result<bool> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Ok(()) => Ok(true),
        Err(error) => unless_closed(Err(error)).map(|()| false),
    }
}

/// Writes rows with their columns aligned.
pub(crate) fn table<const N: usize>(rows: &[[String; N]]) -> anyhow::Result<()> {
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    rows.iter().try_for_each(|row| {
        let cells: Vec<String> = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell:width$}"))
            .collect();
        line(cells.join("  ").trim_end())
    })
}

/// Writes one line to standard error.
pub(crate) fn note(text: impl Display) {
    // There is nowhere left to report a failure of this.
    let _ = writeln!(io::stderr(), "{}", harmless(text));
}

/// A progress bar on standard error, drawn only on a terminal and gone once dropped.
pub(crate) fn progress(label: &'static str, steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {bar:40} {human_pos}/{human_len} {elapsed} {msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(steps)
        .with_style(style)
        .with_prefix(label)
        .with_finish(ProgressFinish::AndClear)
}

/// The same, for work whose size is not known.
pub(crate) fn counter(label: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {spinner} {human_pos} done {elapsed}")
        .unwrap_or_else(|_| ProgressStyle::default_spinner());
    progress(label, 0).with_style(style)
}

/// As in "1 hold" and "2 holds".
pub(crate) fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// Passes on a failure to write the result, except that of a closed pipe, as in `berth export … | head`.
fn unless_closed(written: io::Result<()>) -> anyhow::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write the output"),
    }
}

pub(crate) fn harmless(text: impl Display) -> String {
    text.to_string().replace(char::is_control, "\u{fffd}")
}
