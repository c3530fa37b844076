//! Limits on users' text, and comparing it the way people expect.

use std::fmt::Display;

use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;

use crate::Invalid;

/// Passes text that is not blank, has at most `most` characters, and no control character but a
/// tab or a line break.
pub fn check(field: impl Display, text: &str, most: usize) -> Result<(), Invalid> {
    Invalid::unless(!text.trim().is_empty(), &field, "must not be blank")?;
    Invalid::unless(
        text.chars().count() <= most,
        &field,
        format_args!("must be at most {most} characters"),
    )?;
    let printable = text.chars().all(|c| !c.is_control() || matches!(c, '\t' | '\n' | '\r'));
    Invalid::unless(printable, &field, "must not hold control characters")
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
    fn limits_count_characters_not_bytes() {
        assert!(check("name", "小蒋", 2).is_ok());
        assert!(check("name", "小蒋子", 2).is_err());
        assert!(check("name", "a\u{0}", 2).is_err());
    }
}
