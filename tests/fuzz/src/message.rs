//! Queue messages. An input is a message's body.

use berth_store::{Error, FORMAT, Message};
use serde_json::Value;

use crate::dump;

pub(crate) fn seeds() -> Vec<String> {
    dump::LINES
        .iter()
        .filter_map(|line| line["body"].as_str())
        .map(String::from)
        .collect()
}

pub(crate) fn run(input: &[u8]) -> bool {
    let body = String::from_utf8_lossy(input);
    let format = serde_json::from_str::<Value>(&body)
        .ok()
        .and_then(|message| message["v"].as_u64());
    match Message::decode(&body) {
        Ok(message) => {
            assert!(
                format.is_some_and(|format| format <= FORMAT),
                "a message of format {format:?} was read"
            );
            assert_eq!(Message::decode(&message.encode()).ok(), Some(message));
            return true;
        }
        Err(Error::NewerFormat { found, known }) => assert!(found > known && format == Some(found)),
        Err(error) => assert!(matches!(error, Error::Damaged(_)), "{error}"),
    }
    false
}
