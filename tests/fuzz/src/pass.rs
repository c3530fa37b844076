//! The pass in a sell URL. An input is a pass, a buyer and a sale, one a line.

use berth_domain::{
    BuyerId, SaleId, Timestamp,
    door::{sign_pass, verify_pass},
};

use crate::{NOW, secret};

/// The only passes that were ever signed with the current and the previous key.
pub(crate) fn seeds() -> Vec<String> {
    let issue = |(key, buyer, sale): (&str, &str, &str)| {
        let pass = sign_pass(
            &secret(key),
            &buyer.parse().expect("a buyer"),
            &sale.parse().expect("a sale"),
            NOW,
        );
        format!("{pass}\n{buyer}\n{sale}")
    };
    [("c", "ann", "drop"), ("p", "auth0|小蒋", "g101-2030.03_18")]
        .map(issue)
        .into()
}

pub(crate) fn run(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let [pass, buyer, sale] = text.splitn(3, '\n').collect::<Vec<_>>()[..] else {
        return false;
    };
    let (Ok(buyer), Ok(sale)) = (buyer.parse::<BuyerId>(), sale.parse::<SaleId>()) else {
        return false;
    };
    let keys = [secret("c"), secret("p")];

    let expiry = Timestamp::from_millis(input.first_chunk().map_or(0, |bytes| i64::from_be_bytes(*bytes)));
    let other_key = secret("o");
    let fresh = sign_pass(&other_key, &buyer, &sale, expiry);
    assert_eq!(verify_pass([&other_key], &fresh, &buyer, &sale), Ok(expiry));
    assert!(
        verify_pass(&keys, &fresh, &buyer, &sale).is_err(),
        "a pass verifies without its key"
    );

    let verified = verify_pass(&keys, pass, &buyer, &sale).ok();
    let issued = seeds().iter().any(|seed| *seed == text);
    assert_eq!(
        verified,
        issued.then_some(NOW),
        "exactly the passes that were issued verify"
    );
    issued
}
