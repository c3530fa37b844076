//! CSV for spreadsheets: every script arrives intact, no cell is read as a formula, and no code as a number.

use serde_json::Value;

use crate::sale::text;

/// What starts a formula, with the full-width forms that spreadsheets accept in East Asian locales.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// What may stand between the digits of a number, a date or a time.
const NUMBER_SIGNS: &str = " .,-+/:()%eE";
/// Excel shows a longer number as 4.91511E+12, and saves it so.
const MAX_SHOWN_DIGITS: usize = 11;

/// A field of each row, by its name.
#[derive(Clone, Copy)]
pub(crate) enum Column {
    Plain(&'static str),
    /// Text that may look like a number, as a phone number or a postal code does.
    Code(&'static str),
}

impl Column {
    fn name(self) -> &'static str {
        let (Self::Plain(name) | Self::Code(name)) = self;
        name
    }

    fn cell(self, row: &Value) -> String {
        match (self, &row[self.name()]) {
            // A negative number is no formula, and must stay one that can be summed.
            (_, Value::Number(number)) => number.to_string(),
            (_, Value::Array(words)) => inert(&words.iter().map(text).collect::<Vec<_>>().join(" ")),
            (_, Value::Object(pairs)) if pairs.is_empty() => String::new(),
            (Self::Code(_), Value::String(code)) if would_be_converted(code) => format!("'{code}"),
            (_, value) => inert(&text(value)),
        }
    }
}

/// Writes the header, after the byte-order mark without which Excel assumes a legacy code page.
pub(super) fn start(out: &mut Vec<u8>, columns: &[Column]) -> csv::Result<()> {
    out.extend("\u{feff}".as_bytes());
    let mut writer = writer(out);
    writer.write_record(columns.iter().map(|column| column.name()))?;
    Ok(writer.flush()?)
}

pub(super) fn append(out: &mut Vec<u8>, columns: &[Column], rows: &[Value]) -> csv::Result<()> {
    let mut writer = writer(out);
    for row in rows {
        writer.write_record(columns.iter().map(|column| column.cell(row)))?;
    }
    Ok(writer.flush()?)
}

fn writer(out: &mut Vec<u8>) -> csv::Writer<&mut Vec<u8>> {
    csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(out)
}

/// Whether a spreadsheet may take this for a number or a date, and then show something else.
fn would_be_converted(code: &str) -> bool {
    let is_digits = code.bytes().all(|byte| byte.is_ascii_digit());
    let survives = is_digits && !code.starts_with('0') && code.len() <= MAX_SHOWN_DIGITS;
    let looks_numeric =
        code.contains(char::is_numeric) && code.chars().all(|c| c.is_numeric() || NUMBER_SIGNS.contains(c));
    looks_numeric && !survives
}

/// Puts an apostrophe before a formula sign wherever a cell could begin. That is also after a semicolon, tab or line
/// break, because a spreadsheet set to another separator splits there whatever the quotes say.
fn inert(text: &str) -> String {
    let mut cell = String::with_capacity(text.len() + 1);
    let mut at_start = true;
    for c in text.chars() {
        if at_start && FORMULA_SIGNS.contains(&c) {
            cell.push('\'');
        }
        let skipped = c.is_whitespace() || c.is_control() || c == '"';
        at_start = matches!(c, ';' | '\t' | '\r' | '\n') || (at_start && skipped);
        cell.push(c);
    }
    cell
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_sign_is_disarmed_wherever_a_cell_could_begin() {
        for (text, cell) in [
            ("=1+1", "'=1+1"),
            ("@SUM(A1)", "'@SUM(A1)"),
            ("＋1", "'＋1"),
            (" \t-2", " \t'-2"),
            ("a;=1", "a;'=1"),
            ("a\n\"+1", "a\n\"'+1"),
        ] {
            assert_eq!(inert(text), cell);
        }
    }

    #[test]
    fn other_text_is_untouched() {
        for text in [
            "",
            "Anne-Marie",
            "a+b@example.com",
            "2030-06-05T09:55:00-04:00",
            "O'Day; Jr",
        ] {
            assert_eq!(inert(text), text);
        }
    }

    #[test]
    fn a_code_is_marked_as_text_where_a_spreadsheet_would_change_it() {
        let cell = |code: &str| Column::Code("code").cell(&serde_json::json!({"code": code}));
        for code in [
            "01234",
            "+44 20 7946 0958",
            "4915112345678",
            "12E45678",
            "1-2",
            "(030) 1234",
            "=1+1",
        ] {
            assert_eq!(cell(code), format!("'{code}"));
        }
        for code in ["", "75001", "SW1A 1AA", "7K3M9QXA", "1 High Street"] {
            assert_eq!(cell(code), code);
        }
    }
}
