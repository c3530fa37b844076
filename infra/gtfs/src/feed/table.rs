//! Reading one file of a feed, row by row.
//!
//! A wrong value is the fault of its row, and so of the trips that depend on it. A row whose columns cannot be
//! trusted fails the file, because nobody could say which trips it belongs to.

use std::io::Read;

use csv::{ByteRecord, StringRecord};
use serde::de::DeserializeOwned;

use super::column::{Column, Need};
use super::source::Source;
use super::tidy::Tidy;
use crate::{Checked, Error};

/// With the limit on bytes, this bounds the memory that a feed can take.
const MAX_ROWS: u64 = 5_000_000;
/// For the files that have many small rows for each trip or service.
const MAX_ROWS_IF_LONG: u64 = 50_000_000;

/// A file and the columns to take from it. The first column is the key that a row is filed under.
pub(super) struct Table {
    file: &'static str,
    columns: &'static [Column],
    max_rows: u64,
}

impl Table {
    pub(super) const fn new(file: &'static str, columns: &'static [Column]) -> Self {
        Self {
            file,
            columns,
            max_rows: MAX_ROWS,
        }
    }

    pub(super) const fn long(self) -> Self {
        Self {
            max_rows: MAX_ROWS_IF_LONG,
            ..self
        }
    }

    pub(super) fn error(&self, detail: impl ToString) -> Error {
        Error::File {
            file: self.file,
            detail: detail.to_string(),
        }
    }

    /// Hands `each` the key and the record of every row.
    pub(super) fn read<T: DeserializeOwned>(
        &self,
        source: &mut Source,
        each: impl FnMut(&str, Checked<T>),
    ) -> Result<(), Error> {
        if self.read_if_present(source, each)? {
            Ok(())
        } else {
            Err(Error::MissingFile(self.file))
        }
    }

    /// Like [`Self::read`], and says whether the file is there. One without even a header counts as absent.
    pub(super) fn read_if_present<T: DeserializeOwned>(
        &self,
        source: &mut Source,
        mut each: impl FnMut(&str, Checked<T>),
    ) -> Result<bool, Error> {
        let Some(file) = source.file(self.file)? else {
            return Ok(false);
        };
        let mut rows = Rows::new(Tidy::new(file).map_err(|error| self.error(error))?);
        if rows.advance().map_err(|error| self.error(error))?.is_none() {
            return Ok(false);
        }
        let width = rows.current.len();
        let places = self.locate(&rows.current).map_err(|fault| self.error(fault))?;
        let names: StringRecord = self.columns.iter().map(|column| column.name).collect();
        let mut values = StringRecord::new();
        let mut count = 0;
        while let Some(line) = rows.advance().map_err(|error| self.error(error))? {
            count += 1;
            if count > self.max_rows {
                return Err(self.error(format_args!("it has more than {} rows", self.max_rows)));
            }
            self.pick(&rows, width, &places, &mut values)
                .map_err(|fault| self.error(format_args!("line {line} {fault}")))?;
            let mut strict = self
                .columns
                .iter()
                .zip(&values)
                .filter(|(column, _)| column.need != Need::Lenient);
            let record = strict
                .try_for_each(|(column, value)| column.check(value))
                .and_then(|()| values.deserialize(Some(&names)).map_err(|error| error.to_string()));
            each(
                &values[0],
                record.map_err(|fault| format!("{} line {line}: {fault}", self.file)),
            );
        }
        Ok(true)
    }

    /// Where each of our columns is in the file.
    fn locate(&self, header: &ByteRecord) -> Checked<Vec<Option<usize>>> {
        let names: Vec<String> = header
            .iter()
            .map(|name| String::from_utf8_lossy(name).trim().to_lowercase())
            .collect();
        let locate = |Column { name, need, .. }: &Column| {
            let mut places = (0..names.len()).filter(|&place| names[place] == *name);
            match (places.next(), places.next(), need) {
                (_, _, Need::Unused(_)) => Ok(None),
                (None, _, Need::Required) => Err(format!("its first line has no column {name}")),
                (_, Some(_), _) => Err(format!("its first line has the column {name} twice")),
                (place, None, _) => Ok(place),
            }
        };
        self.columns.iter().map(locate).collect()
    }

    /// Copies our columns of a row into `values`. Cells missing from the end of a row are empty.
    fn pick(
        &self,
        rows: &Rows<impl Read>,
        width: usize,
        places: &[Option<usize>],
        values: &mut StringRecord,
    ) -> Checked<()> {
        let row = &rows.current;
        let separator = rows.reader.get_ref().separator;
        if row.iter().skip(width).any(|cell| !cell.is_empty()) {
            return Err("has more cells than the first line; a value with a comma in it needs quotes".to_owned());
        }
        values.clear();
        for (column, place) in self.columns.iter().zip(places) {
            let cell = place.and_then(|place| row.get(place)).unwrap_or_default();
            let cell = str::from_utf8(cell).map_err(|_| "is not UTF-8; save the file as UTF-8")?;
            values.push_field(&column.value(cell.trim(), separator));
        }
        match &self.columns[0] {
            Column {
                name,
                need: Need::Required,
                ..
            } if values[0].is_empty() => Err(format!("has no {name}")),
            _ => Ok(()),
        }
    }
}

/// The rows of a file that have anything in them.
struct Rows<R> {
    reader: csv::Reader<Tidy<R>>,
    current: ByteRecord,
}

impl<R: Read> Rows<R> {
    fn new(file: Tidy<R>) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(file.separator).has_headers(false).flexible(true);
        Self {
            reader: builder.from_reader(file),
            current: ByteRecord::new(),
        }
    }

    /// Moves to the next row and returns the number of its last line.
    fn advance(&mut self) -> csv::Result<Option<u64>> {
        while self.reader.read_byte_record(&mut self.current)? {
            if self.current.iter().any(|cell| !cell.trim_ascii().is_empty()) {
                // A row's own position is that of the blank lines before it, so count back from the next row's.
                return Ok(Some(self.reader.position().line() - 1));
            }
        }
        Ok(None)
    }
}
