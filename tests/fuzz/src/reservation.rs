//! Every rule and view, on any reservation that deserialises. An input is its stored JSON.

use berth_domain::{
    Refusal, Reservation,
    reservation::{Change, Payment, RefundReason, RefundRequest, Requester, Stamp, Verdict},
};
use berth_engine::Dice;
use berth_store::records::{Record, ReservationRecord};
use berth_web::views::{OperatorReservationView, OrderView, ReservationView};
use serde_json::json;

use crate::{NOW, dump};

type Step = fn(&mut Reservation) -> Result<(), Refusal>;

const STEPS: [(&str, Step); 10] = [
    ("cancel", |it| it.cancel(NOW)),
    ("refund as buyer", |it| {
        it.refund(&RefundRequest::default(), Requester::Buyer, NOW)
    }),
    ("refund as operator", |it| {
        it.refund(&RefundRequest::default(), Requester::Operator, NOW)
    }),
    ("settle", |it| it.settle(0, NOW)),
    ("pay", pay),
    ("expire", |it| always(it, |it| it.expire(NOW.plus_seconds(86_400)))),
    ("write order", |it| always(it, |it| it.order_written(NOW))),
    ("chase later", |it| always(it, |it| it.chase_later(NOW))),
    ("refund done", |it| always(it, |it| it.refund_done(0, NOW))),
    ("refund failed", |it| {
        always(it, |it| it.refund_failed(0, "declined", NOW))
    }),
];

fn always(reservation: &mut Reservation, step: fn(&mut Reservation)) -> Result<(), Refusal> {
    step(reservation);
    Ok(())
}

fn pay(reservation: &mut Reservation) -> Result<(), Refusal> {
    let amount = reservation.amount();
    let currency = reservation.currency.clone();
    let payment = Payment {
        id: "new".to_owned(),
        provider: "cash".to_owned(),
        amount,
        currency,
        automatic: false,
    };
    match reservation.judge(&payment, NOW)? {
        Verdict::Seen => {}
        Verdict::Confirm | Verdict::Late if reservation.exchange.is_none() => {
            Dice::seeded(0).roll(|rng| reservation.accept(&payment, NOW, rng))
        }
        // There is no old reservation here for it to replace.
        Verdict::Confirm | Verdict::Late | Verdict::Exchange => {
            reservation.call_off(NOW);
            reservation.reject(&payment, RefundReason::Cancelled, NOW);
        }
        Verdict::Refund(reason) => reservation.reject(&payment, reason, NOW),
    }
    Ok(())
}

pub(crate) fn seeds() -> Vec<String> {
    let docs = dump::items().filter_map(|item| item["doc"]["S"].as_str());
    docs.filter(|doc| doc.contains("fingerprint"))
        .map(String::from)
        .collect()
}

pub(crate) fn run(input: &[u8]) -> bool {
    read(input).inspect(check).is_some()
}

pub(crate) fn read(doc: &[u8]) -> Option<Reservation> {
    serde_json::from_slice(doc).ok().map(ReservationRecord::value)
}

pub(crate) fn check(before: &Reservation) {
    show_and_store(before);
    assert!(
        before.checkout_number(NOW).is_err() || before.due_at().is_some(),
        "a hold that can be paid also ends"
    );
    for (name, step) in STEPS {
        let mut after = before.clone();
        let outcome = step(&mut after);
        assert!(
            outcome.is_ok() || after == *before,
            "{name} was refused, and changed something"
        );
        if after == *before {
            continue;
        }
        let mut again = after.clone();
        assert_eq!(
            (step(&mut again), &again),
            (Ok(()), &after),
            "{name} is not safe to repeat"
        );
        show_and_store(&after);
        let change = Change::new(Some(before.clone()), after, &Stamp { at: NOW, by: None });
        assert!(name == "pay" || change.taken().is_empty(), "{name} takes a seat");
    }
}

fn show_and_store(reservation: &Reservation) {
    let stored = serde_json::to_vec(&ReservationRecord::of(reservation)).expect("it serialises");
    let again = read(&stored).expect("what is stored can be read again");
    assert_eq!(
        Reservation {
            revision: reservation.revision,
            ..again
        },
        *reservation
    );

    let for_buyer = json!(ReservationView::new(reservation, &Default::default()));
    for view in [
        json!(OrderView::new(reservation, &Default::default())),
        json!(OperatorReservationView::new(reservation, &Default::default())),
    ] {
        assert_eq!(
            [&view["items"], &view["amount"]],
            [&for_buyer["items"], &for_buyer["amount"]]
        );
    }
    let books = reservation.money();
    assert!(
        reservation
            .payments
            .iter()
            .all(|receipt| books[&receipt.payment.currency].taken >= receipt.payment.amount)
    );
}
