//! Reading one file of a feed, row by row.
//!
//! A wrong value is the fault of its row, and so of the trips that depend on it. A row whose columns cannot be
//! trusted fails the file, because nobody could say which trips it belongs to.

use std::fmt::Display;

use super::row::Row;
use super::rows::Rows;
use super::source::Source;
use crate::warnings::{Kind, Warnings};
use crate::{Checked, Error};

/// With the limit on bytes, this bounds the memory that a feed can take.
const MAX_ROWS: u64 = 5_000_000;
/// For the files that have many small rows for each trip or service.
const MAX_ROWS_IF_LONG: u64 = 50_000_000;

/// A file and the columns to take from it. The first required column is the key that a row is filed under.
pub(super) struct Table {
    pub(super) file: &'static str,
    required: &'static [&'static str],
    optional: &'static [&'static str],
    max_rows: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Presence {
    Absent,
    /// It has not even a header.
    Empty,
    Present,
}

impl Table {
    pub(super) const fn new(
        file: &'static str,
        required: &'static [&'static str],
        optional: &'static [&'static str],
    ) -> Self {
        Self {
            file,
            required,
            optional,
            max_rows: MAX_ROWS,
        }
    }

    pub(super) const fn long(self) -> Self {
        Self {
            max_rows: MAX_ROWS_IF_LONG,
            ..self
        }
    }

    pub(super) fn error(&self, detail: impl Display) -> Error {
        Error::File {
            file: self.file,
            detail: detail.to_string(),
        }
    }

    pub(super) fn read(&self, source: &mut Source, each: impl FnMut(&Row)) -> Result<(), Error> {
        match self.read_if_present(source, each)? {
            Presence::Present => Ok(()),
            Presence::Absent | Presence::Empty => Err(Error::MissingFile(self.file)),
        }
    }

    /// For a file that trains can be sold without: its faults are warnings.
    pub(super) fn read_extra(
        &self,
        source: &mut Source,
        mut each: impl FnMut(&Row) -> Checked<()>,
    ) -> Result<(), Error> {
        let mut faults = Warnings::default();
        let read = self.read_if_present(source, |row| {
            if let Err(fault) = each(row) {
                faults.add(Kind::UnusableExtra, fault);
            }
        });
        match read {
            Ok(_) => {}
            Err(fault @ Error::File { .. }) => faults.add(Kind::UnusableExtra, fault),
            Err(other) => return Err(other),
        }
        source.warnings.absorb(faults);
        Ok(())
    }

    pub(super) fn read_if_present(&self, source: &mut Source, each: impl FnMut(&Row)) -> Result<Presence, Error> {
        let mut warnings = Warnings::default();
        let presence = match source.file(self.file)? {
            Some(file) => {
                let rows = Rows::new(file).map_err(|error| self.error(error))?;
                self.read_rows(rows, &mut warnings, each)?
            }
            None => Presence::Absent,
        };
        source.warnings.absorb(warnings);
        Ok(presence)
    }

    fn read_rows(
        &self,
        mut rows: Rows,
        warnings: &mut Warnings,
        mut each: impl FnMut(&Row),
    ) -> Result<Presence, Error> {
        if !rows.advance().map_err(|error| self.error(error))? {
            warnings.add(Kind::EmptyFile, self.file);
            return Ok(Presence::Empty);
        }
        let width = rows.width();
        let columns = self.locate(&rows).map_err(|fault| self.error(fault))?;

        let mut count = 0;
        while rows.advance().map_err(|error| self.error(error))? {
            count += 1;
            if count > self.max_rows {
                return Err(self.error(format_args!("it has more than {} rows", self.max_rows)));
            }
            let row = self
                .pick(&rows, width, &columns)
                .map_err(|fault| self.error(format_args!("line {} {fault}", rows.line)))?;
            if let Some((name, _)) = columns.iter().find(|(_, place)| *place >= rows.width()) {
                let example = format_args!("{} line {} ({:?}) lacks {name}", self.file, rows.line, row.key());
                warnings.add(Kind::ShortRow, example);
            }
            each(&row);
        }
        Ok(Presence::Present)
    }

    /// Those of our columns that the file has, with their places.
    fn locate(&self, header: &Rows) -> Checked<Vec<(&'static str, usize)>> {
        let names: Vec<String> = header
            .cells()
            .map(|name| String::from_utf8_lossy(name).trim().to_lowercase())
            .collect();
        let mut columns = Vec::new();
        for name in self.required.iter().chain(self.optional) {
            let mut places = (0..names.len()).filter(|&place| names[place] == *name);
            match (places.next(), places.next()) {
                (Some(place), None) => columns.push((*name, place)),
                (Some(_), Some(_)) => return Err(format!("its first line has the column {name} twice")),
                (None, _) if self.required.contains(name) => {
                    return Err(format!(
                        "its first line must name the columns, and has no column {name}"
                    ));
                }
                (None, _) => {}
            }
        }
        Ok(columns)
    }

    fn pick<'a>(&self, rows: &'a Rows, width: usize, columns: &[(&'static str, usize)]) -> Checked<Row<'a>> {
        if rows.width() > width && rows.cells().skip(width).any(|cell| !cell.is_empty()) {
            return Err("has more cells than the first line; a value with a comma in it needs quotes".to_owned());
        }
        let mut cells = Vec::with_capacity(columns.len());
        for &(name, place) in columns {
            let cell = str::from_utf8(rows.cell(place).unwrap_or_default());
            cells.push((name, cell.map_err(|_| "is not UTF-8; save the file as UTF-8")?.trim()));
        }
        let row = Row {
            file: self.file,
            line: rows.line,
            decimal_comma: rows.separator == b';',
            cells,
        };
        match self.required.first() {
            Some(key) if row.key().is_empty() => Err(format!("has no {key}")),
            _ => Ok(row),
        }
    }
}
