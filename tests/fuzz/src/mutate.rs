//! Small changes to an input, most of which leave JSON well formed.

use std::ops::Range;

use fastrand::Rng;

/// The edges of the integer types and of Berth's limits.
const NUMBERS: &str = "0 1 2 3 -1 0.5 20 21 63 64 65 100 101 127 128 129 255 256 10000 86400 1000000 4294967295 \
    4294967296 1000000000000 9007199254740992 9223372036854775807 -9223372036854775808 18446744073709551615";
const TEXTS: [&str; 16] = [
    "",
    " ",
    "_",
    "#",
    "ß",
    "座",
    r"e\u0301",
    r"\u0000",
    "held",
    "confirmed",
    "expired",
    "1970-01-01T00:00:00Z",
    "1970-01-01T00:00:00+23:59",
    "2030-06-30T23:59:60.999999999Z",
    "8999-12-31T23:59:59Z",
    "8999-12-31T23:59:59-23:59",
];

pub fn mutate(input: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = input.to_vec();
    for _ in 0..rng.usize(1..=2) {
        let (range, replacement) = edit(&bytes, rng).unwrap_or_else(|| (0..0, vec![rng.u8(..)]));
        bytes.splice(range, replacement);
    }
    bytes
}

/// A part of the input and what to put in its place. `None` if the input has no part of the kind drawn.
fn edit(bytes: &[u8], rng: &mut Rng) -> Option<(Range<usize>, Vec<u8>)> {
    let start = rng.choice(0..bytes.len())?;
    let stretch = start..bytes.len().min(start + rng.usize(1..=16));
    Some(match rng.u8(..12) {
        0..4 => {
            let numbers: Vec<_> = NUMBERS.split(' ').collect();
            (rng.choice(digit_runs(bytes))?, rng.choice(numbers)?.into())
        }
        4 | 5 => (rng.choice(strings(bytes))?, rng.choice(TEXTS)?.into()),
        6 => (rng.choice(strings(bytes))?, bytes[rng.choice(strings(bytes))?].to_vec()),
        7 => (start..start + 1, vec![rng.alphanumeric() as u8]),
        8 => (start..start + 1, vec![bytes[start] ^ (1 << rng.u8(..8))]),
        9 => (start..start, bytes[stretch].to_vec()),
        10 => (stretch, Vec::new()),
        _ => (start..bytes.len(), Vec::new()),
    })
}

/// Whole numbers, leaving out the digits within times and ids.
fn digit_runs(bytes: &[u8]) -> Vec<Range<usize>> {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'-';
    let mut end = 0;
    let words = bytes.chunk_by(|one, next| in_word(one) == in_word(next)).map(|word| {
        end += word.len();
        end - word.len()..end
    });
    words
        .filter(|word| bytes[word.clone()].iter().all(u8::is_ascii_digit))
        .collect()
}

/// What is between quotes, leaving out the names of fields.
fn strings(bytes: &[u8]) -> Vec<Range<usize>> {
    let quotes: Vec<_> = (0..bytes.len()).filter(|index| bytes[*index] == b'"').collect();
    quotes
        .chunks_exact(2)
        .filter(|pair| bytes.get(pair[1] + 1) != Some(&b':'))
        .map(|pair| pair[0] + 1..pair[1])
        .collect()
}
