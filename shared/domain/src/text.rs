//! Limits on users' text, and comparing it the way people expect.

use std::fmt::Display;

use caseless::Caseless;
use icu_properties::{CodePointSetData, props::DefaultIgnorableCodePoint};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::Invalid;

/// Passes text that shows something, has at most `most` characters, and no control character but a
/// tab or a line break.
pub fn check(field: impl Display, text: &str, most: usize) -> Result<(), Invalid> {
    Invalid::unless(!text.chars().all(is_invisible), &field, "must not be blank")?;
    Invalid::unless(
        text.chars().count() <= most,
        &field,
        format_args!("must be at most {most} characters"),
    )?;
    let printable = text.chars().all(|c| !c.is_control() || matches!(c, '\t' | '\n' | '\r'));
    Invalid::unless(printable, &field, "must not hold control characters")
}

/// Spaces, and what Unicode says to draw as nothing: joiners, direction marks, fillers and the like.
fn is_invisible(character: char) -> bool {
    const BRAILLE_BLANK: char = '\u{2800}';
    character.is_whitespace()
        || character == BRAILLE_BLANK
        || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
}

/// A letter, a digit, or a mark that belongs to one.
pub(crate) fn is_in_a_word(character: char) -> bool {
    (character.is_alphanumeric() || is_combining_mark(character)) && !is_invisible(character)
}

/// Passes 1 to `most` visible ASCII characters, which is what keys and providers' ids are made of.
pub fn check_token(field: impl Display, text: &str, most: usize) -> Result<(), Invalid> {
    let fits = (1..=most).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_graphic());
    Invalid::unless(
        fits,
        field,
        format_args!("must be 1 to {most} visible ASCII characters"),
    )
}

/// The form in which texts that differ only in letter case, width or spacing are equal.
pub(crate) fn fold_case(text: &str) -> String {
    let folded: String = text.nfkd().default_case_fold().nfkd().collect();
    folded.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The form in which case, spacing and accents make no difference. Marks that make another letter, as in Devanagari or
/// kana, stay. Stored keys are built from this, so it must not change.
pub fn fold(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in fold_case(text).chars() {
        match character {
            '\u{300}'..='\u{36f}' => {}
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' => plain.push('d'),
            'ı' => plain.push('i'),
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            '’' => plain.push('\''),
            other => plain.push(other),
        }
    }
    plain
}

/// The API's word for a variant of an enum.
pub(crate) fn word(variant: &impl serde::Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}

/// Minor units as people write the sum, such as `12.50 EUR`.
pub fn money(amount: u64, currency: &str) -> String {
    let digits = iso_currency::Currency::from_code(currency)
        .and_then(iso_currency::Currency::exponent)
        .unwrap_or(0);
    let unit = 10_u64.pow(digits.into());
    let width = usize::from(digits);
    match digits {
        0 => format!("{amount} {currency}"),
        _ => format!("{}.{:0width$} {currency}", amount / unit, amount % unit),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn money_has_its_currencys_decimals() {
        assert_eq!(
            ["EUR", "JPY", "KWD"].map(|code| money(1005, code)),
            ["10.05 EUR", "1005 JPY", "1.005 KWD"]
        );
    }

    #[test]
    fn case_accents_and_spacing_fold_away() {
        for (one, other) in [
            (" Montréal  Est", "MONTREAL EST"),
            ("Gießen", "GIESSEN"),
            ("Łódź", "lodz"),
            ("İzmir", "izmir"),
        ] {
            assert_eq!(fold(one), fold(other));
        }
    }

    #[test]
    fn marks_that_make_another_letter_stay() {
        assert_ne!(fold("がっこう"), fold("かっこう"));
        assert_ne!(fold("पुरी"), fold("परी"));
    }

    #[test]
    fn text_that_shows_nothing_is_blank() {
        for text in [
            "\u{200b}",
            " \u{feff}\u{2060}",
            "\u{3164}",
            "\u{ad}\u{202e}",
            "\u{2800}",
            "\u{fe0f}\u{e0041}",
        ] {
            assert_eq!(
                check("name", text, 9).unwrap_err().detail,
                "must not be blank",
                "{text:?}"
            );
        }
        assert!(check("name", "علی\u{200c}رضا", 9).is_ok());
    }

    #[test]
    fn limits_count_characters_not_bytes() {
        assert!(check("name", "小蒋", 2).is_ok());
        assert!(check("name", "小蒋子", 2).is_err());
        assert!(check("name", "a\u{0}", 2).is_err());
    }
}
