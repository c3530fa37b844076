//! The rows of a CSV file.
//!
//! The parser's own quoting is off. It takes a quote after a space for text, garbles a name whose inner quotes were not
//! doubled, and lets a quote that is never closed swallow the rest of the file.

use std::io::{self, Cursor, Read, Take};

use csv::{ByteRecord, Reader, ReaderBuilder};

use crate::text;

const MAX_ROW_BYTES: usize = 64 << 10;
/// What the parser may read beyond a row's end.
const BUFFER_BYTES: usize = 8 << 10;
/// Spreadsheets in much of the world save "CSV" with semicolons.
const SEPARATORS: [u8; 4] = *b",;\t|";

pub(super) struct Rows<'a> {
    reader: Reader<Take<Box<dyn Read + 'a>>>,
    /// One line, split at every separator.
    pieces: ByteRecord,
    record: ByteRecord,
    pub(super) separator: u8,
    /// Whether the parser meets a line's feed only when it starts on the next row, as it does with CRLF.
    feed_comes_late: bool,
    /// The line that the current row ends on.
    pub(super) line: u64,
}

impl<'a> Rows<'a> {
    pub(super) fn new(file: impl Read + 'a) -> io::Result<Self> {
        let mut file = text::decoded(file)?;
        let mut start = Vec::new();
        file.by_ref().take(BUFFER_BYTES as u64).read_to_end(&mut start)?;
        let mut lines = start.trim_ascii_start().split_inclusive(|byte| b"\r\n".contains(byte));
        let header = lines.next().unwrap_or_default();
        let separator = SEPARATORS.into_iter().find(|separator| header.contains(separator));
        let separator = separator.unwrap_or(b',');
        let feed_comes_late = header.ends_with(b"\r");

        let whole: Box<dyn Read> = Box::new(Cursor::new(start).chain(file).chain(&b"\n"[..]));
        let reader = ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .quoting(false)
            .buffer_capacity(BUFFER_BYTES)
            .from_reader(whole.take(0));
        Ok(Self {
            reader,
            pieces: ByteRecord::new(),
            record: ByteRecord::new(),
            separator,
            feed_comes_late,
            line: 0,
        })
    }

    /// Moves to the next row that has anything in it. False at the end of the file.
    pub(super) fn advance(&mut self) -> io::Result<bool> {
        while self.read_line()? {
            self.join_quoted()?;
            if self.cells().any(|cell| !cell.is_empty()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn width(&self) -> usize {
        self.record.len()
    }

    pub(super) fn cell(&self, place: usize) -> Option<&[u8]> {
        self.record.get(place).map(trimmed)
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &[u8]> {
        self.record.iter().map(trimmed)
    }

    fn read_line(&mut self) -> io::Result<bool> {
        self.reader.get_mut().set_limit((MAX_ROW_BYTES + BUFFER_BYTES) as u64);
        let is_read = self.reader.read_byte_record(&mut self.pieces)?;
        // A record's own position is that of the blank lines before it, so count back from the next one's.
        let by_feeds = self.reader.position().line() - u64::from(!self.feed_comes_late);
        self.line = by_feeds.max(self.line + 1);

        if self.pieces.as_slice().len() > MAX_ROW_BYTES || self.reader.get_ref().limit() == 0 {
            let fault = format!("line {} is longer than {} KiB", self.line, MAX_ROW_BYTES >> 10);
            return Err(io::Error::other(fault));
        }
        Ok(is_read)
    }

    /// Makes a row of the line. A value that starts with a quote runs on, over separators and lines, until its quotes
    /// pair up.
    fn join_quoted(&mut self) -> io::Result<()> {
        let first_line = self.line;
        let mut value = Vec::new();
        let mut is_open = false;
        self.record.clear();
        loop {
            for piece in &self.pieces {
                if !is_open && !piece.trim_ascii_start().starts_with(b"\"") {
                    self.record.push_field(piece);
                    continue;
                }
                value.extend(piece);
                is_open ^= piece.iter().filter(|byte| **byte == b'"').count() % 2 == 1;
                if is_open {
                    value.push(self.separator);
                } else {
                    self.record.push_field(&unquoted(trimmed(&value)));
                    value.clear();
                }
            }
            if !is_open {
                return Ok(());
            }
            value.pop();
            value.push(b'\n');
            if self.record.as_slice().len() + value.len() > MAX_ROW_BYTES || !self.read_line()? {
                let fault = format!("line {first_line} opens a quote and does not close it");
                return Err(io::Error::other(fault));
            }
        }
    }
}

fn unquoted(value: &[u8]) -> Vec<u8> {
    match str::from_utf8(value)
        .ok()
        .and_then(|text| text.strip_prefix('"')?.strip_suffix('"'))
    {
        Some(inner) => inner.replace("\"\"", "\"").into_bytes(),
        None => value.to_vec(),
    }
}

/// Some Windows tools end a file with Ctrl-Z or pad it with zeros.
fn trimmed(mut cell: &[u8]) -> &[u8] {
    while let [rest @ .., 0 | 0x1a] = cell {
        cell = rest;
    }
    cell.trim_ascii()
}
