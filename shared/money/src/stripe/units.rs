//! Berth counts in ISO 4217's minor units. For three currencies Stripe counts in others.

/// Whole units in ISO 4217, and hundredths at Stripe.
const HUNDREDTHS_AT_STRIPE: [&str; 2] = ["ISK", "UGX"];
/// Hundredths in ISO 4217, and whole units at Stripe.
const WHOLE_AT_STRIPE: &str = "MGA";

pub(super) fn to_stripe(amount: u64, currency: &str) -> Result<u64, String> {
    match currency {
        _ if HUNDREDTHS_AT_STRIPE.contains(&currency) => Ok(amount.saturating_mul(100)),
        WHOLE_AT_STRIPE if amount.is_multiple_of(100) => Ok(amount / 100),
        WHOLE_AT_STRIPE => Err(format!(
            "Stripe moves only whole {currency}, and {amount} hundredths are not"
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
}
