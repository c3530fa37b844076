//! Places in a list, as the opaque text that clients hand back.

use std::{fmt, str::FromStr};

use berth_domain::Invalid;
use data_encoding::BASE64URL_NOPAD;

/// Longer than any sort key that a list has, and shorter than DynamoDB's 1,024.
const MAX_AFTER_BYTES: usize = 400;

/// The default is the start of a list.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Cursor {
    /// Which shard, block or seat to go on with.
    pub part: u32,
    /// The last key seen in that part, or empty.
    pub(crate) after: String,
}

/// Where a page starts, and the most that it may hold.
#[derive(Debug, Clone)]
pub struct Paging {
    pub cursor: Cursor,
    pub limit: usize,
}

impl Paging {
    pub fn first(limit: usize) -> Self {
        Self {
            cursor: Cursor::default(),
            limit,
        }
    }
}

#[derive(Debug)]
pub struct Paged<T> {
    pub items: Vec<T>,
    pub next: Option<Cursor>,
}

impl<T> Paged<T> {
    /// One page of a list that is short enough to be read whole.
    pub fn within(all: Vec<T>, paging: &Paging) -> Self {
        let first = paging.cursor.part as usize;
        let end = first + paging.limit;
        Self {
            next: (end < all.len()).then(|| Cursor::at(end as u32)),
            items: all.into_iter().skip(first).take(paging.limit).collect(),
        }
    }

    pub fn map<U>(self, each: impl FnMut(T) -> U) -> Paged<U> {
        Paged {
            items: self.items.into_iter().map(each).collect(),
            next: self.next,
        }
    }
}

impl Cursor {
    pub fn at(part: u32) -> Self {
        Self {
            part,
            after: String::new(),
        }
    }

    pub fn after(after: String) -> Self {
        Self { part: 0, after }
    }

    /// The same place under another part's number, for a list that is made of several.
    pub fn in_part(self, part: u32) -> Self {
        Self { part, ..self }
    }

    /// The last key seen, or empty.
    pub fn key(&self) -> &str {
        &self.after
    }

    pub fn is_before(&self, key: &str) -> bool {
        *self.after < *key
    }

    /// Goes on in this part if it has more, and else with the next of `parts`.
    pub(crate) fn advance(&self, after: Option<String>, parts: u32) -> Option<Self> {
        let next_part = || Some(Self::at(self.part.saturating_add(1))).filter(|next| next.part < parts);
        after.map(|after| Self { part: self.part, after }).or_else(next_part)
    }

    pub fn foreign() -> Invalid {
        Invalid::new("cursor", "is not one that this list gave out")
    }

    pub fn check(&self, parts: u32) -> Result<(), Invalid> {
        if self.part < parts {
            Ok(())
        } else {
            Err(Self::foreign())
        }
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&BASE64URL_NOPAD.encode(format!("{}:{}", self.part, self.after).as_bytes()))
    }
}

impl FromStr for Cursor {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let parse = || {
            let text = String::from_utf8(BASE64URL_NOPAD.decode(text.as_bytes()).ok()?).ok()?;
            let (part, after) = text
                .split_once(':')
                .filter(|(_, after)| after.len() <= MAX_AFTER_BYTES)?;
            Some(Self {
                part: part.parse().ok()?,
                after: after.to_owned(),
            })
        };
        parse().ok_or_else(Self::foreign)
    }
}
