//! `ClientRequestToken`: a transaction that is sent again is carried out once.

use std::{
    collections::{BTreeMap, VecDeque},
    hash::{DefaultHasher, Hash, Hasher},
    time::Duration,
};

use tokio::time::Instant;

use super::request::Request;

/// Counted from the commit.
const REMEMBERED_FOR: Duration = Duration::from_secs(600);

/// What a transaction's token says about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Seen {
    Running,
    Committed,
    WithOtherParameters,
}

#[derive(Default)]
pub(super) struct Tokens {
    /// A digest of each token's parameters, and how far its transaction is.
    known: BTreeMap<String, (u64, Seen)>,
    /// Oldest first.
    committed: VecDeque<(Instant, String)>,
}

fn token(request: &Request) -> Option<&str> {
    request.body["ClientRequestToken"].as_str()
}

fn parameters(request: &Request) -> u64 {
    let mut digest = DefaultHasher::new();
    request.body["TransactItems"].hash(&mut digest);
    digest.finish()
}

impl Tokens {
    pub(super) fn look_up(&mut self, request: &Request) -> Option<Seen> {
        while let Some((_, old)) = self.committed.pop_front_if(|(at, _)| at.elapsed() >= REMEMBERED_FOR) {
            self.known.remove(&old);
        }
        let (first, seen) = *self.known.get(token(request)?)?;
        if first == parameters(request) {
            Some(seen)
        } else {
            Some(Seen::WithOtherParameters)
        }
    }

    pub(super) fn begin(&mut self, request: &Request) {
        if let Some(token) = token(request) {
            self.known
                .insert(token.to_owned(), (parameters(request), Seen::Running));
        }
    }

    /// A cancelled transaction is forgotten, so sending it again tries it again.
    pub(super) fn end(&mut self, request: &Request, committed: bool) {
        let Some(token) = token(request) else { return };
        match self.known.get_mut(token) {
            Some((_, seen)) if committed => {
                *seen = Seen::Committed;
                self.committed.push_back((Instant::now(), token.to_owned()));
            }
            _ => drop(self.known.remove(token)),
        }
    }
}
