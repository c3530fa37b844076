//! Reading what an operator hands over, as editors and shells really save it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use berth_gtfs::text::decoded;
use jiff::civil::Date;

/// The most that the API accepts in an operator's request.
const MAX_JSON_BYTES: usize = 1 << 20;

/// A date on the command line.
pub(crate) fn day(text: &str) -> Result<Date, &'static str> {
    // Without the check on the year, 03-06-30 would be a day in the year 3.
    let has_year = text.bytes().take_while(u8::is_ascii_digit).count() >= 4;
    let day = ["%Y-%m-%d", "%Y%m%d"]
        .iter()
        .find_map(|format| Date::strptime(format, text).ok());
    day.filter(|_| has_year).ok_or("expected a date such as 2030-06-03")
}

/// Reads a JSON document, or standard input for `-`, and returns it as UTF-8.
pub(crate) fn json(path: &Path) -> anyhow::Result<Vec<u8>> {
    let text = text(path, MAX_JSON_BYTES)?;
    ensure!(!text.trim().is_empty(), "{} is empty", path.display());
    serde_json::from_str::<serde_json::Value>(&text).with_context(|| format!("{} is not JSON", path.display()))?;
    Ok(text.into_bytes())
}

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, that comes to at most `max_bytes` as UTF-8.
pub(crate) fn text(path: &Path, max_bytes: usize) -> anyhow::Result<String> {
    let read = || {
        let source: Box<dyn Read> = if path == "-" {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path)?)
        };
        let mut bytes = Vec::new();
        decoded(source)?.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() <= max_bytes, "it is larger than {} MiB", max_bytes >> 20);
        let text = str::from_utf8(&bytes).map_err(|error| {
            let line = bytes[..error.valid_up_to()].split(|byte| *byte == b'\n').count();
            anyhow!("line {line} is not UTF-8; save the file as UTF-8")
        })?;
        // Some Windows tools end a file with Ctrl-Z or pad it with zeros.
        Ok(text.trim_end_matches(['\u{1a}', '\0']).to_owned())
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}
