//! Reading what an operator hands over, as editors and shells really save it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use chrono::NaiveDate;

/// The most that the API accepts in an operator's request.
const MAX_JSON_BYTES: usize = 1 << 20;

/// A date on the command line.
pub(crate) fn day(text: &str) -> Result<NaiveDate, &'static str> {
    // Without the check on the year, 03-06-30 would be a day in the year 3.
    let has_year = text.bytes().take_while(u8::is_ascii_digit).count() >= 4;
    let day = ["%Y-%m-%d", "%Y%m%d"]
        .iter()
        .find_map(|format| NaiveDate::parse_from_str(text, format).ok());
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
        let too_large = || format!("it is larger than {} MiB", max_bytes >> 20);
        let max_encoded = 2 * (max_bytes + 1);
        let mut bytes = Vec::new();
        source.take(max_encoded as u64 + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() <= max_encoded, too_large());
        let text = decode(bytes)?;
        ensure!(text.len() <= max_bytes, too_large());
        Ok(text)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn decode(bytes: Vec<u8>) -> anyhow::Result<String> {
    // Without a mark, UTF-16 shows by the zero half of its first character, which is ASCII in all our files.
    let text = match bytes[..] {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(&bytes, u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(&bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).map_err(|error| {
            let good = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            anyhow!(
                "line {} is not UTF-8; save the file as UTF-8",
                good.split(|byte| *byte == b'\n').count()
            )
        })?,
    };
    // Some Windows tools end a file with Ctrl-Z or pad it with zeros.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    ensure!(
        !text.contains('\0'),
        "it is not UTF-8 or UTF-16 text; save the file as UTF-8"
    );
    Ok(text.to_owned())
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> anyhow::Result<String> {
    let (pairs, rest) = bytes.as_chunks();
    let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>();
    text.ok()
        .filter(|_| rest.is_empty())
        .context("it starts as UTF-16 but is not; save the file as UTF-8")
}
