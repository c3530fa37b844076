//! Exchanges' money and terms, as short stories.

use proptest::{collection::vec, prelude::*};
use serde_json::{Value, json};

use super::*;
use crate::{
    RefundId, Sale,
    fixtures::{DEPARTURE, NOW, goods, hold, payment, rng, secret, seeded, train},
    reservation::{
        Draft, Payback, PaybackKind, Payment, RefundRequest, RequestMark, Requester, Totals, take_in_together,
    },
    wish::{Basket, SellRequest},
};

/// Refundable, unless the `fields` say otherwise.
fn priced(price: u64, mut fields: Value) -> Sale {
    fields["refundable"] = (fields["refundable"] != false).into();
    fields["classes"] = json!([{"id": "standard", "stock": 100, "price": price}]);
    goods(fields)
}

fn pay(reservation: &mut Reservation) {
    let payment = Payment {
        automatic: true,
        ..payment(&reservation.id.to_string(), reservation.amount())
    };
    reservation.accept(&payment, NOW, &mut rng());
}

fn paid(sale: &Sale, body: Value) -> Reservation {
    let mut reservation = hold(sale, body);
    pay(&mut reservation);
    reservation
}

fn draft(old: &Reservation, sale: &Sale, mut body: Value, now: Timestamp) -> Result<Draft, Refusal> {
    body["replaces"] = json!(old.id);
    let request: SellRequest = serde_json::from_value(body).unwrap();
    let basket = Basket::new(&request, &[sale], |_, request, sale| request.resolve(sale, &secret()))?;
    let id = ReservationId::keyed(&old.buyer, sale.id(), &old.id.to_string());
    Draft::new(
        id,
        old.buyer.clone(),
        &basket.replacing(old.clone(), &request, now)?,
        now,
        &mut rng(),
    )
}

/// Exchanges, and pays what there is to pay.
fn exchange(old: &mut Reservation, sale: &Sale) -> Result<Reservation, Refusal> {
    let Draft {
        mut reservation,
        replaced,
    } = draft(old, sale, json!({}), NOW)?;
    match replaced {
        Some(replaced) => *old = replaced,
        None => {
            assert!(reservation.can_replace(old, NOW));
            reservation.take_over(old, NOW);
            pay(&mut reservation);
        }
    }
    Ok(reservation)
}

fn refunds(reservation: &Reservation) -> Vec<u64> {
    reservation.refunds.iter().map(|refund| refund.amount).collect()
}

fn request(body: Value) -> RefundRequest {
    serde_json::from_value(body).unwrap()
}

fn dashboard(id: &str, amount: u64) -> Payback {
    Payback {
        id: id.to_owned(),
        kind: PaybackKind::Refund,
        amount,
        reversed: false,
    }
}

#[test]
fn a_dearer_ticket_costs_the_difference_and_the_fee_and_is_refunded_over_both_payments() {
    let mut old = paid(&priced(5000, json!({"exchange_fee": 1000})), json!({}));
    let mut new = exchange(&mut old, &priced(10_000, json!({}))).unwrap();
    assert_eq!(
        (new.amount(), old.state, old.kept(), new.kept()),
        (6000, State::Exchanged, 0, 11_000)
    );

    new.refund(&RefundRequest::default(), Requester::Buyer, NOW).unwrap();
    assert_eq!((refunds(&new), new.kept()), (vec![6000, 4000], 1000));
    assert!(old.refund(&RefundRequest::default(), Requester::Operator, NOW).is_err());
}

#[test]
fn a_surplus_goes_back_as_a_refund_would_and_the_stricter_terms_stay() {
    for (terms, surplus, later) in [
        (json!({"refund_fee_percent": 10}), vec![1800], Some(2700)),
        (json!({"refundable": false, "exchangeable": true}), vec![], None),
    ] {
        let mut old = paid(&priced(5000, terms), json!({}));
        let mut middle = exchange(&mut old, &priced(3000, json!({}))).unwrap();
        assert_eq!((middle.amount(), refunds(&old)), (0, surplus));

        let mut last = exchange(&mut middle, &priced(3000, json!({}))).unwrap();
        let refunded = last.refund(&RefundRequest::default(), Requester::Buyer, NOW);
        assert_eq!(refunded.ok().map(|()| last.refunds[0].amount), later);
    }
}

#[test]
fn credit_is_no_more_than_is_still_kept_and_a_later_change_of_that_voids_the_bargain() {
    let mut old = paid(&priced(5000, json!({})), json!({}));
    let goodwill = |old: &mut Reservation, key| {
        let mark = RequestMark::new(&old.buyer, key, &());
        old.refund_amount(&request(json!({"amount": 500})), &mark, NOW).unwrap();
    };
    goodwill(&mut old, "first");
    let new = draft(&old, &priced(5000, json!({})), json!({}), NOW)
        .unwrap()
        .reservation;
    assert_eq!((new.amount(), new.can_replace(&old, NOW)), (500, true));
    goodwill(&mut old, "second");
    assert!(!new.can_replace(&old, NOW));
}

#[test]
fn what_cannot_be_exchanged_says_why() {
    let sale = train(json!({}));
    let old = paid(&sale, json!({"quantity": 2}));
    let mut used = old.clone();
    used.segments.head.items[1].used_at = Some(NOW);
    let fixed = paid(&train(json!({"refundable": false})), json!({}));
    for (old, sale, body, now, why) in [
        (&hold(&sale, json!({})), &sale, json!({}), NOW, "only a confirmed"),
        (&used, &sale, json!({}), NOW, "has been used"),
        (&fixed, &sale, json!({}), NOW, "its terms"),
        (&old, &sale, json!({"from": 1}), DEPARTURE, "has left"),
        (&old, &sale, json!({"quantity": 1}), NOW, "quantity: must be 2"),
        (
            &old,
            &train(json!({"currency": "CHF"})),
            json!({}),
            NOW,
            "replaces: was paid in EUR",
        ),
        (
            &old,
            &train(json!({"real_name": true})),
            json!({}),
            NOW,
            "passengers: is required",
        ),
    ] {
        let refusal = draft(old, sale, body, now).unwrap_err().to_string();
        assert!(refusal.contains(why), "{refusal}");
    }
}

#[test]
fn a_chain_ends_after_thirty() {
    let sale = priced(100, json!({"exchange_fee": 1}));
    let mut last = paid(&sale, json!({}));
    for _ in 0..MAX_EXCHANGES {
        last = exchange(&mut last, &sale).unwrap();
    }
    assert_eq!(exchange(&mut last, &sale).unwrap_err().code(), "not_exchangeable");
    assert!(last.payments.len() == 31 && last.writes_to_end() <= 100);
}

#[test]
fn a_hold_owns_only_the_legs_that_the_old_one_does_not() {
    let sale = train(json!({}));
    let mut old = paid(&sale, json!({"from": 1, "to": 2}));
    let mut new = draft(&old, &sale, json!({}), NOW).unwrap().reservation;
    new.borrow_from(&old);
    let legs = |reservation: &Reservation| -> Vec<(u8, u8)> {
        reservation.holdings().iter().map(|held| held.span.into()).collect()
    };
    assert_eq!(legs(&new), [(0, 1), (2, 3)]);

    let mut moved = old.clone();
    moved.segments.head.seat(sale.stock(None).unwrap().plan, &[5]);
    assert!(!new.can_replace(&moved, NOW));
    new.take_over(&mut old, NOW);
    pay(&mut new);
    assert_eq!((legs(&old), legs(&new)), (vec![], vec![(0, 3)]));
}

#[test]
fn a_payback_is_entered_once_by_whoever_owed_it_or_has_the_money() {
    let mut old = paid(&priced(5000, json!({})), json!({}));
    let payment_id = old.id.to_string();
    let new = exchange(&mut old, &priced(3000, json!({}))).unwrap();
    old.refund_failed(0, "declined", NOW);

    let mut holders = [new, old];
    for _ in 0..2 {
        take_in_together(
            &mut holders,
            &payment_id,
            &[dashboard("debt", 2000), dashboard("gift", 300)],
            &[],
            NOW,
        );
    }
    let books = holders
        .map(|holder| holder.money()["EUR"])
        .map(|money| (money.kept, money.refunded, money.due));
    assert_eq!(books, [(2700, 300, 0), (0, 2000, 0)]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn money_adds_up_over_any_chain(
        is_refundable: bool,
        steps in vec((0..7_u8, 0..3_usize, 0..8_u64), 0..16),
    ) {
        let terms = json!({"refundable": is_refundable, "exchangeable": true, "limit_per_buyer": 3});
        // Newest first.
        let mut chain = vec![paid(&priced(1000, terms), json!({"quantity": 3}))];
        for (turn, (kind, index, size)) in steps.into_iter().enumerate() {
            let other = index % chain.len();
            let mark = RequestMark::new(&chain[0].buyer, &turn.to_string(), &());
            // Some are refused, which must change nothing that is checked below.
            match kind {
                0 | 1 => {
                    let terms = json!({"exchange_fee": 70 * index, "refund_fee_percent": 10 * index, "limit_per_buyer": 3});
                    if let Ok(new) = exchange(&mut chain[0], &priced(size * 300, terms)) {
                        chain.insert(0, new);
                    }
                }
                2 => {
                    let refunded = chain[0].refund(&request(json!({"items": [index]})), Requester::Buyer, NOW);
                    prop_assert!(is_refundable || refunded.is_err());
                }
                3 => drop(chain[other].refund_amount(&request(json!({"amount": size * 100})), &mark, NOW)),
                4 => chain[other].refund_failed(size as usize % 2, "declined", NOW),
                _ => {
                    let payment_id = chain[other].id.to_string();
                    let payback = Payback { reversed: kind == 6, ..dashboard(&index.to_string(), 500 * (index as u64 + 1)) };
                    let unsent = [RefundId { reservation: chain[other].id, number: 0 }];
                    let (mut holders, rest): (Vec<_>, Vec<_>) = chain.into_iter().partition(|one| one.receipt(&payment_id).is_some());
                    take_in_together(&mut holders, &payment_id, &[payback], &unsent, NOW);
                    chain = [holders, rest].concat();
                    chain.sort_by_key(|one| std::cmp::Reverse(one.exchange.as_ref().map(|exchange| exchange.number)));
                }
            }

            let mut all = Totals::default();
            for money in chain.iter().flat_map(|one| one.money().into_values()) {
                prop_assert!(money.balances(), "{money:?}");
                all.add(money);
            }
            prop_assert_eq!(all.taken, chain.iter().map(Reservation::amount).sum::<u64>());
        }
    }
}
