//! A few dozen seeds of the simulation, and proof that its checker can fail.

use berth_sim::{
    Bug,
    cloud::{UNITS_AGREE, UNITS_DIFFER},
    run_seed, run_seeds,
};

#[test]
fn the_promises_hold_in_a_storm() {
    let mut broken = Vec::new();
    run_seeds(0..24, None, |seed, outcome| {
        broken.extend(outcome.broken.iter().map(|promise| format!("seed {seed}: {promise}")));
        if outcome.tally.contains_key(UNITS_DIFFER) || !outcome.tally.contains_key(UNITS_AGREE) {
            broken.push(format!("seed {seed}: the model and the store count different units"));
        }
        true
    });
    assert_eq!(broken, [""; 0]);
}

#[test]
fn a_seed_replays_exactly() {
    let [first, again, other] = [3, 3, 4].map(|seed| run_seed(seed, None).digest);
    assert_eq!(first, again);
    assert_ne!(first, other);
}

fn assert_caught(bug: Bug, promise: &str) {
    assert_caught_from(0, bug, promise);
}

/// The search ends at the first seed that shows the bug. For a rare one, starting at the seed that last did saves time.
fn assert_caught_from(first_seed: u64, bug: Bug, promise: &str) {
    let caught = |seed| {
        run_seed(seed, Some(bug))
            .broken
            .iter()
            .any(|broken| broken.starts_with(promise))
    };
    let seed = (first_seed..first_seed + 200).find(|seed| caught(*seed));
    println!("{bug:?} was caught at seed {seed:?}");
    assert!(seed.is_some(), "{bug:?} did not break {promise}");
}

#[test]
fn a_dropped_seat_condition_is_caught() {
    assert_caught_from(2, Bug::SeatConditionDropped, "promise 1");
}

#[test]
fn a_resend_that_is_turned_off_is_caught() {
    assert_caught(Bug::NoResend, "promise 2");
}

#[test]
fn a_refusal_without_the_repeat_lookup_is_caught() {
    assert_caught(Bug::NoRepeatLookup, "promise 3");
}

#[test]
fn sold_out_remembered_for_ever_is_caught() {
    assert_caught_from(7, Bug::SoldOutForEver, "promise 4");
}

#[test]
fn a_refund_sent_twice_is_caught() {
    assert_caught_from(2, Bug::RefundSentTwice, "promise 5");
}

#[test]
fn a_release_that_clears_the_whole_mask_is_caught() {
    assert_caught_from(2, Bug::ReleaseClearsWholeMask, "promise 6");
}

#[test]
fn an_order_writer_that_misses_a_cancellation_is_caught() {
    assert_caught_from(32, Bug::OrderWriterIgnoresCancellation, "promise 7");
}

#[test]
fn a_page_of_the_feed_written_over_another_is_caught() {
    assert_caught_from(1, Bug::FeedConditionDropped, "promise 8");
}

#[test]
fn an_event_of_a_win_that_did_not_commit_is_caught() {
    assert_caught(Bug::HoldToldBeforeCommit, "promise 8: no step matches");
}

#[test]
fn a_webhook_that_is_not_sent_again_is_caught() {
    assert_caught_from(1, Bug::WebhookRetriesForgotten, "webhook");
}

#[test]
fn a_ledger_without_refunds_is_caught() {
    assert_caught_from(1, Bug::LedgerMissesRefunds, "ledger");
}

#[test]
fn two_gates_that_both_admit_are_caught() {
    assert_caught_from(3, Bug::CheckInConditionDropped, "promise 9: item");
}

#[test]
fn a_newcomer_who_gets_ahead_of_a_waiter_is_caught() {
    assert_caught_from(2, Bug::SellIgnoresPool, "promise 10: a newcomer got ahead");
}

#[test]
fn stock_that_stays_pooled_is_caught() {
    assert_caught(Bug::PoolNeverCleared, "promise 10: stock stays pooled");
}

#[test]
fn an_exchange_that_overwrites_a_scan_is_caught() {
    assert_caught_from(
        15,
        Bug::ExchangeIgnoresOldRevision,
        "promise 11: a scan, a refund or an exchange",
    );
}

#[test]
fn a_connection_that_takes_one_trains_seats_is_caught() {
    assert_caught_from(27, Bug::ConnectionTakesOneTrain, "promise 11");
}

#[test]
fn an_erasure_that_leaves_the_order_is_caught() {
    assert_caught_from(1, Bug::ErasureMissesOrder, "erasure");
}

#[test]
fn a_quota_that_is_exceeded_is_caught() {
    assert_caught_from(11, Bug::QuotaConditionDropped, "quota");
}

#[test]
fn a_short_journey_in_a_protected_carriage_is_caught() {
    assert_caught_from(2, Bug::SellIgnoresProtection, "not on sale");
}

#[test]
fn a_retiming_that_reaches_no_reservation_is_caught() {
    assert_caught_from(2, Bug::JobsMissOrders, "retiming");
}

#[test]
fn an_order_written_over_itself_is_caught() {
    assert_caught_from(1, Bug::OrderConditionDropped, "promise 2: an order is written 2 times");
}

#[test]
fn an_order_copied_to_another_shard_is_caught() {
    assert_caught(Bug::OrderInTwoShards, "promise 2: an order is stored 2 times");
}

#[test]
fn an_order_with_the_wrong_amount_is_caught() {
    assert_caught(Bug::OrderWithoutAmount, "promise 2: an order's amount is 0");
}

#[test]
fn two_classes_that_share_their_seats_are_caught() {
    assert_caught_from(9, Bug::ClassesShareSeats, "promise 6");
}

#[test]
fn a_win_in_a_paused_sale_is_caught() {
    assert_caught_from(1, Bug::SellIgnoresPause, "pause");
}

#[test]
fn a_late_payment_that_takes_from_a_paused_sale_is_caught() {
    assert_caught_from(4, Bug::LatePaymentIgnoresPause, "pause");
}

#[test]
fn a_token_that_two_transactions_share_is_caught() {
    let outcome = run_seed(0, Some(Bug::TokenIsReservationId));
    let is_mismatch =
        |broken: &String| broken.starts_with("answered 500") && broken.contains("IdempotentParameterMismatch");
    assert!(outcome.broken.iter().any(is_mismatch), "{:?}", outcome.broken);
}

#[test]
fn books_that_miss_a_dashboard_refund_or_a_dispute_are_caught() {
    assert_caught_from(14, Bug::PaybacksIgnored, "promise 5");
}
