//! A long list as CSV or as a JSON array, made page by page. Nothing comes before the first page and an array is closed
//! only after the last, so a list that was cut short is not valid JSON.

mod sheet;

use clap::ValueEnum;
use serde_json::Value;

pub(crate) use self::sheet::Column;
use crate::wrong_usage;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Format {
    Csv,
    Json,
}

impl Format {
    /// From `--format` and `--json`.
    pub(crate) fn chosen(format: Option<Self>, json: bool) -> anyhow::Result<Self> {
        match format {
            Some(Self::Csv) if json => Err(wrong_usage("--json cannot be used with --format csv")),
            Some(format) => Ok(format),
            None if json => Ok(Self::Json),
            None => Ok(Self::Csv),
        }
    }
}

pub(crate) struct Listing {
    format: Format,
    /// For CSV. JSON has every field of a row.
    columns: &'static [Column],
    started: bool,
}

impl Listing {
    pub(crate) fn new(format: Format, columns: &'static [Column]) -> Self {
        Self {
            format,
            columns,
            started: false,
        }
    }

    /// The next piece of the file.
    pub(crate) fn page(&mut self, rows: &[Value]) -> anyhow::Result<Vec<u8>> {
        let mut piece = Vec::new();
        match self.format {
            Format::Json => {
                for row in rows {
                    piece.extend(if self.started { b",\n" } else { b"[\n" });
                    self.started = true;
                    serde_json::to_writer(&mut piece, row)?;
                }
            }
            Format::Csv => {
                if !self.started {
                    sheet::start(&mut piece, self.columns)?;
                }
                self.started = true;
                sheet::append(&mut piece, self.columns, rows)?;
            }
        }
        Ok(piece)
    }

    /// The last piece.
    pub(crate) fn end(mut self) -> anyhow::Result<Vec<u8>> {
        match self.format {
            Format::Csv => self.page(&[]),
            Format::Json if self.started => Ok(b"\n]\n".into()),
            Format::Json => Ok(b"[]\n".into()),
        }
    }
}
