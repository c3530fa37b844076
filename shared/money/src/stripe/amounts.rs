//! The amounts that Stripe takes. Berth counts in ISO 4217's minor units, and for three currencies Stripe counts in
//! others.

use berth_domain::{Definition, text::money};

/// Whole units in ISO 4217, and hundredths at Stripe.
const HUNDREDTHS_AT_STRIPE: [&str; 2] = ["ISK", "UGX"];
/// Hundredths in ISO 4217, and whole units at Stripe.
const WHOLE_AT_STRIPE: &str = "MGA";

/// Stripe moves these only in tens of their minor unit.
const THREE_DECIMALS: [&str; 5] = ["BHD", "JOD", "KWD", "OMR", "TND"];

/// The least that Stripe charges in an account's own currency. In any other, it takes what converts to as much.
const MINIMUMS: [(&[&str], u64); 10] = [
    (&["GBP"], 30),
    (
        &["AUD", "BRL", "CAD", "CHF", "EUR", "INR", "JPY", "NZD", "SGD", "USD"],
        50,
    ),
    (&["BGN"], 100),
    (&["AED", "MYR", "PLN", "RON"], 200),
    (&["DKK"], 250),
    (&["NOK", "SEK"], 300),
    (&["HKD"], 400),
    (&["MXN", "THB"], 1000),
    (&["CZK"], 1500),
    (&["HUF"], 17_500),
];

/// The most that every payment method takes, in Stripe's units.
fn maximum(currency: &str) -> u64 {
    match currency {
        "IDR" => 999_999_999_999,
        "INR" => 999_999_999,
        _ => 99_999_999,
    }
}

/// Why Stripe may refuse to charge this amount.
fn doubt(amount: u64, currency: &str) -> Option<String> {
    let at_stripe = match to_stripe(amount, currency) {
        Ok(at_stripe) => at_stripe,
        Err(why) => return Some(why),
    };
    let minimum = MINIMUMS
        .iter()
        .find(|(codes, _)| codes.contains(&currency))
        .map_or(0, |(_, least)| *least);
    let price = || money(amount, currency);
    if (1..minimum).contains(&at_stripe) {
        Some(format!(
            "{} is below Stripe's minimum of {}",
            price(),
            money(minimum, currency)
        ))
    } else if at_stripe > maximum(currency) {
        Some(format!(
            "{} is above Stripe's maximum of {}",
            price(),
            money(from_stripe(maximum(currency), currency), currency)
        ))
    } else {
        None
    }
}

/// One for each class with a price, at any offer and for any passenger, that Stripe may not take.
/// They are only warnings: the limits are on a checkout's
/// total, they depend on the account, and the sale can be paid in other ways.
pub fn warnings(definition: &Definition) -> Vec<String> {
    let mut warnings = Vec::new();
    for (index, class) in definition.classes.iter().enumerate() {
        let mut prices = class.prices(&definition.passenger_types);
        if let Some(why) = prices.find_map(|amount| doubt(amount, &definition.currency)) {
            warnings.push(format!("classes[{index}]: {why}, so a checkout for it may be refused"));
        }
    }
    warnings
}

pub(super) fn to_stripe(amount: u64, currency: &str) -> Result<u64, String> {
    match currency {
        _ if HUNDREDTHS_AT_STRIPE.contains(&currency) => Ok(amount.saturating_mul(100)),
        WHOLE_AT_STRIPE if amount.is_multiple_of(100) => Ok(amount / 100),
        WHOLE_AT_STRIPE => Err(format!(
            "Stripe moves only whole {currency}, and {amount} hundredths are not"
        )),
        _ if THREE_DECIMALS.contains(&currency) && !amount.is_multiple_of(10) => Err(format!(
            "Stripe moves {currency} only in steps of 0.010, and {} is none",
            money(amount, currency)
        )),
        _ => Ok(amount),
    }
}

pub(super) fn from_stripe(amount: u64, currency: &str) -> u64 {
    match currency {
        _ if HUNDREDTHS_AT_STRIPE.contains(&currency) => amount / 100,
        WHOLE_AT_STRIPE => amount.saturating_mul(100),
        _ => amount,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn amounts_mean_the_same_on_both_sides() {
        for (currency, at_stripe) in [
            ("EUR", 500),
            ("JPY", 500),
            ("KWD", 500),
            ("ISK", 50_000),
            ("UGX", 50_000),
            ("MGA", 5),
        ] {
            assert_eq!(to_stripe(500, currency), Ok(at_stripe));
            assert_eq!(from_stripe(at_stripe, currency), 500);
        }
        assert!(to_stripe(550, "MGA").is_err());
    }

    #[test]
    fn offers_and_passenger_types_count_alone_and_together() {
        for (price, offer, kind, warning) in [
            (100, 100, 0, None),
            (100, 40, 100, Some("0.40 EUR is below")),
            (100, 100, 49, Some("0.49 EUR is below")),
            (100, 60, 50, Some("0.30 EUR is below")),
            (60_000_000, 200, 100, Some("1200000.00 EUR is above")),
        ] {
            let class = json!({"id": "a", "stock": 1, "price": price, "offers": [{"id": "o", "percent": offer}]});
            let sale = json!({
                "kind": "goods", "name": "Lamp", "currency": "EUR", "opens_at": "2030-01-01T00:00:00Z",
                "classes": [class], "passenger_types": [{"id": "t", "percent": kind}],
            });
            let found = warnings(&Definition::parse(sale.to_string().as_bytes()).unwrap()).concat();
            assert!(warning.map_or(found.is_empty(), |text| found.contains(text)), "{found}");
        }
    }

    #[test]
    fn an_amount_that_stripe_may_refuse_is_explained() {
        assert_eq!(
            doubt(49, "EUR").unwrap(),
            "0.49 EUR is below Stripe's minimum of 0.50 EUR"
        );
        assert_eq!(
            doubt(100_000_000, "USD").unwrap(),
            "1000000.00 USD is above Stripe's maximum of 999999.99 USD"
        );
        assert_eq!(
            doubt(5124, "KWD").unwrap(),
            "Stripe moves KWD only in steps of 0.010, and 5.124 KWD is none"
        );
        for (amount, currency) in [(0, "EUR"), (50, "EUR"), (5120, "KWD"), (1_299_900_000, "IDR")] {
            assert_eq!(doubt(amount, currency), None);
        }
    }
}
