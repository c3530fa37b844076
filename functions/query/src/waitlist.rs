//! A buyer's own entries in waiting lists.

use axum::extract::State;
use berth_engine::{Engine, waitlist};
use berth_web::{
    Answer, BUYER, Json, List,
    extract::{Caller, InWaitlist, Page},
    views::WaiterView,
};

/// List your entries in waiting lists
#[utoipa::path(
    get, path = "/v1/waitlist", tag = BUYER,
    params(Page),
    responses((status = 200, body = [WaiterView])),
)]
pub(crate) async fn list_waitlist_entries(
    State(engine): State<Engine>,
    Caller(buyer): Caller,
    page: Page,
) -> Answer<Json<List<WaiterView>>> {
    let entries = waitlist::own_entries(&engine, &buyer, &page.paging()?).await?;
    Ok(Json(List::of(&entries, |standing| standing.into())))
}

/// Get one of your entries, with its position
#[utoipa::path(
    get, path = "/v1/waitlist/{id}", tag = BUYER,
    params(InWaitlist),
    responses((status = 200, body = WaiterView)),
)]
pub(crate) async fn get_waitlist_entry(
    State(engine): State<Engine>,
    Caller(buyer): Caller,
    InWaitlist(id): InWaitlist,
) -> Answer<Json<WaiterView>> {
    Ok(Json((&waitlist::own_entry(&engine, &buyer, id).await?).into()))
}
