//! Turning the bytes of an operator's file into UTF-8.

use std::io::{self, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Reads UTF-8 or UTF-16, with or without a byte-order mark. Bytes of any other encoding pass as they are, for the
/// caller to refuse.
pub fn decoded(mut file: impl Read) -> io::Result<impl Read> {
    let mut start = Vec::new();
    file.by_ref().take(2).read_to_end(&mut start)?;
    // Without a mark, UTF-16 shows by the zero half of its first character, which is ASCII in all our files.
    let unmarked = match start[..] {
        [1..=0x7f, 0] => Some(UTF_16LE),
        [0, 1..=0x7f] => Some(UTF_16BE),
        _ => None,
    };
    Ok(DecodeReaderBytesBuilder::new()
        .encoding(unmarked)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(Cursor::new(start).chain(file)))
}
