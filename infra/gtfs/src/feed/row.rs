//! The values in one row of a feed's file. A fault names the file, the line and the column, and no absurd number
//! gets as far as any arithmetic.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use jiff::civil::Date;

use crate::Checked;

pub(super) struct Row<'a> {
    pub(super) file: &'static str,
    pub(super) line: u64,
    /// Spreadsheets that separate cells with semicolons write 48,5 for 48.5.
    pub(super) decimal_comma: bool,
    /// By the name of their column.
    pub(super) cells: Vec<(&'static str, &'a str)>,
}

impl<'a> Row<'a> {
    pub(super) fn key(&self) -> &'a str {
        self.cells.first().map_or("", |(_, cell)| cell)
    }

    /// `None` if the cell is blank or the file has no such column.
    pub(super) fn text(&self, column: &str) -> Option<&'a str> {
        let (_, cell) = self.cells.iter().find(|(name, _)| *name == column)?;
        Some(*cell).filter(|cell| !cell.is_empty())
    }

    pub(super) fn owned(&self, column: &str) -> Option<String> {
        self.text(column).map(str::to_owned)
    }

    pub(super) fn required(&self, column: &str) -> Checked<&'a str> {
        self.text(column).ok_or_else(|| self.lacks(column))
    }

    pub(super) fn whole(&self, column: &str) -> Checked<Option<u32>> {
        self.parsed(column, "a whole number", |cell| without_point(cell).parse().ok())
    }

    /// One of the numbers that stand for the choices in a column.
    pub(super) fn choice(&self, column: &str, choices: RangeInclusive<u8>) -> Checked<Option<u8>> {
        let expected = format_args!("one of {} to {}", choices.start(), choices.end());
        self.parsed(column, expected, |cell| {
            without_point(cell)
                .parse()
                .ok()
                .filter(|choice| choices.contains(choice))
        })
    }

    pub(super) fn number<T>(&self, column: &str, range: RangeInclusive<T>) -> Checked<Option<T>>
    where
        T: FromStr + PartialOrd + Display,
    {
        let expected = format_args!("a number from {} to {}", range.start(), range.end());
        self.parsed(column, expected, |cell| {
            let number = if self.decimal_comma {
                cell.replace(',', ".").parse()
            } else {
                cell.parse()
            };
            number.ok().filter(|number| range.contains(number))
        })
    }

    pub(super) fn date(&self, column: &str) -> Checked<Option<Date>> {
        self.parsed(column, "a date such as 20300603", |cell| {
            let cell = without_point(cell);
            cell.parse().ok().filter(|_| matches!(cell.len(), 8 | 10))
        })
    }

    /// In seconds.
    pub(super) fn time(&self, column: &str) -> Checked<Option<u32>> {
        self.parsed(column, "a time from 0:00:00 to 999:59:59", seconds)
    }

    pub(super) fn lacks(&self, column: &str) -> String {
        format!("{} line {}: {column} is empty", self.file, self.line)
    }

    fn parsed<T>(
        &self,
        column: &str,
        expected: impl Display,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Checked<Option<T>> {
        let Some(cell) = self.text(column) else {
            return Ok(None);
        };
        let fault = || format!("{} line {}: {column} is {cell:?}, not {expected}", self.file, self.line);
        parse(cell).map(Some).ok_or_else(fault)
    }
}

/// Data tools write 1 as `1.0` in a column with gaps.
fn without_point(cell: &str) -> &str {
    cell.strip_suffix(".0").unwrap_or(cell)
}

/// A spreadsheet may have dropped the seconds.
fn seconds(time: &str) -> Option<u32> {
    let digits = |text: &str, lengths: RangeInclusive<usize>| {
        let fits = lengths.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit());
        text.parse::<u32>().ok().filter(|_| fits)
    };
    let sixtieths = |text| digits(text, 2..=2).filter(|count| *count < 60);
    let (hours, rest) = time.split_once(':')?;
    let (minutes, seconds) = rest.split_once(':').unwrap_or((rest, "00"));
    Some(digits(hours, 1..=3)? * 3600 + sixtieths(minutes)? * 60 + sixtieths(seconds)?)
}
