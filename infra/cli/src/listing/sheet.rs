//! CSV for spreadsheets: every script arrives intact, and no cell is read as a formula.

/// What starts a formula, with the full-width forms that spreadsheets accept in East Asian locales.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Writes the header, after the byte-order mark without which Excel assumes a legacy code page.
pub(super) fn start(out: &mut Vec<u8>, columns: &[&str]) -> csv::Result<()> {
    out.extend("\u{feff}".as_bytes());
    append(out, [columns.iter().map(ToString::to_string)])
}

pub(super) fn append(
    out: &mut Vec<u8>,
    rows: impl IntoIterator<Item = impl Iterator<Item = String>>,
) -> csv::Result<()> {
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(out);
    for row in rows {
        writer.write_record(row.map(|cell| inert(&cell)))?;
    }
    Ok(writer.flush()?)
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
    use super::inert;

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
}
