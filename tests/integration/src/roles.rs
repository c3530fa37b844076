//! Who may call what. A route that is not in the table fails the test.

use berth_local::api;

use crate::shop::*;

/// The routes that each caller may use, beyond those of the callers before them.
const RULES: [(&str, &str); 5] = [
    (
        "",
        "GetHealth GetOpenApi GetTicketKeys ListSales GetSale GetAvailability ListSeats ListJourneys ListStations \
         ListConnections Quote StripeWebhook",
    ),
    (
        "buyer",
        "ExposeUrl GetChallenge Sell ListReservations GetReservation SetContact Checkout Cancel Refund JoinWaitlist \
         ListWaitlistEntries GetWaitlistEntry LeaveWaitlist",
    ),
    ("inspector", "CheckIn ListTickets"),
    (
        "clerk",
        "ListAllSales ListOrders FindReservations InspectReservation ReseatReservation CancelAsOperator \
         RefundAsOperator EditReservation SellAtCounter QuoteAtCounter ReportPayment",
    ),
    (
        OPERATOR,
        "DefineSale ChangeSale CancelSale DeleteSale ReseatSale GetJob CreateBlock ListBlocks LiftBlock ListSeatOwners \
         ListEvidence AuditSale ListRefunds SettleRefund EraseBuyer ListEvents ListLedger CatchUp PutWebhook \
         ListWebhooks DeleteWebhook TestWebhook ReplayWebhook ListWaiters ListImports GetImport",
    ),
];

#[tokio::test(start_paused = true)]
async fn every_route_lets_in_exactly_the_roles_that_its_rule_names() {
    let shop = Shop::undelivered(goods(1, NONE)).await;
    for route in api::routes() {
        let rule = RULES
            .iter()
            .position(|(_, names)| names.split_whitespace().any(|name| name == route.name));
        let least = rule.unwrap_or_else(|| panic!("{} has no rule", route.name));
        assert_eq!(route.path.starts_with("/v1/admin/"), least >= 2, "{}", route.name);

        let line = route.key().replace(['{', '}'], "");
        for (rank, (who, _)) in RULES.iter().enumerate() {
            let answer = shop.ask(who, &line, NONE).await;
            let refusal = Some(answer.outcome()).filter(|code| ["unauthenticated", "forbidden"].contains(code));
            let expected = (rank < least).then_some(if rank == 0 { "unauthenticated" } else { "forbidden" });
            assert_eq!(refusal, expected, "{line} as {who:?}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn each_step_by_staff_names_who_took_it() {
    let shop = Shop::selling(train(1, 4, 1, NONE)).await;
    let won = ok(shop
        .ask("clerk 1", "POST /v1/admin/sales/s/sell", &json!({"quantity": 2}))
        .await);
    wait(1).await;
    let payment = json!({"payment_id": "p", "amount": won["amount"], "currency": "EUR"});
    ok(shop.act("clerk 2", &won, "payments", payment).await);
    ok(shop.act("clerk 3", &won, "reseat", json!({})).await);
    let edit = format!("PATCH /v1/admin/reservations/{}", text(&won["id"]));
    ok(shop.ask("clerk 4", &edit, &json!({"metadata": {"note": "x"}})).await);
    ok(shop.act("clerk 5", &won, "refund", json!({"items": [0]})).await);
    shop.run_job("POST /v1/admin/sales/s/cancel").await;

    let by = each(&shop.read(&won).await["history"], "by");
    assert_eq!(
        by,
        json!(["clerk 1", null, "clerk 2", "clerk 3", "clerk 4", "clerk 5", OPERATOR])
    );
}
