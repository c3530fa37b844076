//! Searching over all trains.

use axum::{extract::State, response::Response};
use berth_domain::Timestamp;
use berth_engine::{Engine, browse};
use berth_web::{
    Answer, Cache, List, PUBLIC,
    extract::{Page, Query, date},
    views::{JourneyView, StationView},
};
use serde::Deserialize;
use utoipa::IntoParams;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct JourneySearch {
    /// A station's name or code, in any case, with or without accents.
    from: String,
    /// A station's name or code, in any case, with or without accents.
    to: String,
    /// The local date of boarding.
    #[param(format = Date)]
    date: String,
}

/// Search journeys, in order of departure
#[utoipa::path(
    get, path = "/v1/journeys", tag = PUBLIC,
    params(JourneySearch, Page),
    responses((status = 200, body = [JourneyView]), (status = 304)),
)]
pub(crate) async fn list_journeys(
    State(engine): State<Engine>,
    Query(search): Query<JourneySearch>,
    page: Page,
    cache: Cache,
) -> Answer<Response> {
    let started = engine.now();
    let journeys = browse::journeys(&engine, &search.from, &search.to, date(&search.date)?, &page.paging()?).await?;
    let counts = journeys.items.iter().flat_map(|journey| &journey.counts);
    let as_of = counts.map(|count| count.as_of()).fold(started, Timestamp::min);
    cache.answer(
        &List::of(&journeys, |journey| JourneyView::new(journey, started)),
        engine.now().millis_since(as_of),
    )
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct StationSearch {
    /// A code, or the start of a name.
    q: Option<String>,
}

/// List stations by code or the start of their name
#[utoipa::path(
    get, path = "/v1/stations", tag = PUBLIC,
    params(StationSearch, Page),
    responses((status = 200, body = [StationView]), (status = 304)),
)]
pub(crate) async fn list_stations(
    State(engine): State<Engine>,
    Query(search): Query<StationSearch>,
    page: Page,
    cache: Cache,
) -> Answer<Response> {
    let started = engine.now();
    let stations = engine
        .store
        .stations(search.q.as_deref().unwrap_or_default(), &page.paging()?)
        .await?;
    cache.answer(
        &List::of(&stations, |station| StationView::from(station)),
        engine.now().millis_since(started),
    )
}
