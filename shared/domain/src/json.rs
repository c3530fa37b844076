//! Reads JSON from outside, so that every error names its field.

use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, IgnoredAny},
};

use crate::Invalid;

/// Errors quote the input, which may be as long as the request.
const MAX_ERROR_CHARS: usize = 400;

/// Parses a JSON object. A byte order mark is skipped, and an empty body reads as `{}`.
pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Invalid> {
    let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    let text = std::str::from_utf8(bytes).map_err(|error| Invalid::new("body", format!("is not UTF-8: {error}")))?;
    let text = if text.trim().is_empty() { "{}" } else { text };
    Invalid::unless(text.trim_start().starts_with('{'), "body", "must be a JSON object")?;

    let mut deserializer = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut deserializer).map_err(|error| explain(error, text))?;
    deserializer
        .end()
        .map_err(|error| Invalid::new("body", format!("is not valid JSON: {error}")))?;
    Ok(value)
}

fn explain(error: serde_path_to_error::Error<serde_json::Error>, text: &str) -> Invalid {
    let path = Some(error.path().to_string()).filter(|path| path != "." && path != "?");
    let cause = error.into_inner();
    let located = cause.to_string();
    let message = located
        .rsplit_once(" at line ")
        .map_or(&*located, |(message, _)| message);
    let missing = message
        .strip_prefix("missing field `")
        .and_then(|rest| rest.split('`').next());

    let field = match (path, missing) {
        (Some(path), Some(name)) => format!("{path}.{name}"),
        (path, name) => path.unwrap_or_else(|| name.unwrap_or("body").to_owned()),
    };
    let detail = if missing.is_some() {
        "is required".to_owned()
    } else if cause.is_data() {
        in_plain_words(message)
    } else if message == "expected value" && serde_json::from_str::<IgnoredAny>(text).is_ok() {
        // serde_json calls it bad syntax when a choice of words is given as another type.
        "must be a string".to_owned()
    } else {
        format!("is not valid JSON: {located}")
    };
    let clip = |text: String| text.chars().take(MAX_ERROR_CHARS).collect::<String>();
    Invalid::new(clip(field), clip(detail))
}

/// Serde speaks of Rust's types, and repeats a value of the wrong type, which may be a passenger's document.
fn in_plain_words(message: &str) -> String {
    let Some((found, expected)) = message.rsplit_once(", expected ") else {
        return message.to_owned();
    };
    if let Some(number) = found.strip_prefix("invalid value: integer ") {
        return format!("is out of range: {}", number.trim_matches('`'));
    }
    if !found.starts_with("invalid type") {
        return message.to_owned();
    }
    let kind = match expected {
        "u8" | "u16" | "u32" | "u64" | "usize" | "i32" | "i64" => "a whole number",
        "f64" => "a number",
        "a boolean" => "true or false",
        "a sequence" => "a list",
        _ if expected == "a map" || expected.starts_with("struct ") => "an object",
        _ => expected,
    };
    format!("must be {kind}")
}

/// For a field where `null` means "clear it" and absence means "leave it".
pub(crate) fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(input: D) -> Result<Option<T>, D::Error> {
    T::deserialize(input).map(Some)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(deny_unknown_fields)]
    struct Shape {
        size: u8,
        #[serde(default)]
        parts: Vec<Shape>,
        colour: Option<Colour>,
    }

    #[derive(Debug, Deserialize, PartialEq)]
    enum Colour {
        Red,
    }

    #[test]
    fn a_byte_order_mark_and_crlf_change_nothing() {
        let shape = parse(b"\xEF\xBB\xBF{\r\n\"size\": 1\r\n}\r\n");
        assert_eq!(
            shape,
            Ok(Shape {
                size: 1,
                parts: vec![],
                colour: None
            })
        );
    }

    #[test]
    fn a_value_of_the_wrong_type_is_not_repeated() {
        assert!(
            !parse::<Shape>(br#"{"size": "E1234567"}"#)
                .unwrap_err()
                .detail
                .contains("E123")
        );
    }

    #[test]
    fn causes_are_told_in_the_terms_of_json() {
        for (body, detail) in [
            (r#"{"size": 1.5}"#, "must be a whole number"),
            (r#"{"size": -1}"#, "is out of range: -1"),
            (r#"{"parts": {}}"#, "must be a list"),
            (r#"{"parts": [1]}"#, "must be an object"),
            (r#"{"colour": false}"#, "must be a string"),
            (r#"{"colour": "Blue"}"#, "unknown variant `Blue`, expected `Red`"),
            (
                "{\n\"colour\": Red}",
                "is not valid JSON: expected value at line 2 column 11",
            ),
        ] {
            assert_eq!(parse::<Shape>(body.as_bytes()).unwrap_err().detail, detail, "{body}");
        }
    }

    #[test]
    fn errors_name_their_field() {
        for (body, field) in [
            ("", "size"),
            (r#"{"size": 1, "sise": 2}"#, "sise"),
            (r#"{"size": 1, "parts": [{}]}"#, "parts[0].size"),
            (r#"{"size": 1, "parts": [{"size": -1}]}"#, "parts[0].size"),
            (r#"{"size": 1} {}"#, "body"),
            ("[1]", "body"),
            ("{", "body"),
        ] {
            assert_eq!(parse::<Shape>(body.as_bytes()).unwrap_err().field, field, "{body}");
        }
    }
}
