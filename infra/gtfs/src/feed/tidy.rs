//! Evens out how CSV files are saved, and catches the damage that a CSV parser would silently accept.

use std::io::{self, BufRead, BufReader, Read};

const MAX_ROW_BYTES: usize = 64 << 10;
const SEPARATORS: [u8; 4] = *b",;\t|";

/// A CSV file without its byte-order mark or the spaces before its cells, which would hide an opening quote. Every
/// line, the last too, ends in one line feed.
pub(super) struct Tidy<R> {
    file: BufReader<R>,
    pub(super) separator: u8,
    state: State,
    previous: u8,
    line: u64,
    row_line: u64,
    row_bytes: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    BeforeCell,
    Bare,
    Quoted,
    AfterQuote,
}

impl<R: Read> Tidy<R> {
    pub(super) fn new(file: R) -> io::Result<Self> {
        let mut file = BufReader::with_capacity(MAX_ROW_BYTES, file);
        if file.fill_buf()?.starts_with("\u{feff}".as_bytes()) {
            file.consume(3);
        }
        let header = file
            .buffer()
            .trim_ascii_start()
            .split(|byte| matches!(byte, b'\r' | b'\n'))
            .next();
        let header = header.unwrap_or_default();
        if header.contains(&0) {
            return Err(io::Error::other("it is not UTF-8; save it as UTF-8"));
        }
        // Spreadsheets in much of the world save "CSV" with semicolons.
        let separator = SEPARATORS
            .into_iter()
            .find(|separator| header.contains(separator))
            .unwrap_or(b',');
        Ok(Self {
            file,
            separator,
            state: State::BeforeCell,
            previous: 0,
            line: 1,
            row_line: 1,
            row_bytes: 0,
        })
    }

    /// What a byte becomes, if it stays.
    fn step(&mut self, byte: u8) -> Option<u8> {
        let byte = match (std::mem::replace(&mut self.previous, byte), byte) {
            (b'\r', b'\n') | (_, 0 | 0x1a) => return None,
            (_, b'\r') => b'\n',
            _ => byte,
        };
        self.line += u64::from(byte == b'\n');
        self.row_bytes += 1;
        self.state = match (self.state, byte) {
            (State::Quoted, b'"') => State::AfterQuote,
            (State::Quoted, _) | (State::BeforeCell | State::AfterQuote, b'"') => State::Quoted,
            (_, b'\n') => {
                (self.row_line, self.row_bytes) = (self.line, 0);
                State::BeforeCell
            }
            _ if byte == self.separator => State::BeforeCell,
            (State::BeforeCell, b' ' | b'\t') => return None,
            _ => State::Bare,
        };
        Some(byte)
    }
}

impl<R: Read> Read for Tidy<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.file.read(buffer)?;
            let mut kept = 0;
            for index in 0..count {
                if let Some(byte) = self.step(buffer[index]) {
                    buffer[kept] = byte;
                    kept += 1;
                }
            }
            let too_long = self.row_bytes > MAX_ROW_BYTES;
            if self.state == State::Quoted && (too_long || count == 0) {
                return Err(io::Error::other(format!(
                    "line {} opens a quote and does not close it",
                    self.row_line
                )));
            }
            if too_long {
                let line = self.row_line;
                let most = MAX_ROW_BYTES >> 10;
                return Err(io::Error::other(format!("line {line} is longer than {most} KiB")));
            }
            if let (0, 1.., [last, ..]) = (count, self.row_bytes, &mut *buffer) {
                (*last, self.row_bytes) = (b'\n', 0);
                return Ok(1);
            }
            if kept > 0 || count == 0 {
                return Ok(kept);
            }
        }
    }
}
