//! Searching over all trains.

use axum::{extract::State, response::Response};
use berth_domain::{Invalid, Timestamp};
use berth_engine::{
    Engine,
    browse::{self, Journey},
    connections, stations,
};
use berth_web::{
    Answer, Cache, List, PUBLIC,
    extract::{Page, Query, date},
    views::{ConnectionView, JourneyView, StationView},
};
use serde::Deserialize;
use utoipa::IntoParams;

const DEFAULT_CHANGE_MINUTES: u32 = 10;

/// When the oldest read behind these journeys began.
fn as_of<'a>(journeys: impl IntoIterator<Item = &'a Journey>, started: Timestamp) -> Timestamp {
    let counts = journeys.into_iter().flat_map(|journey| &journey.counts);
    counts.map(|count| count.as_of()).fold(started, Timestamp::min)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct JourneySearch {
    /// A station's id, or its name, alias or code in any case, with or without accents and punctuation.
    from: String,
    /// A station's id, or its name, alias or code in any case, with or without accents and punctuation.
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
    cache.answer(
        &List::of(&journeys, |journey| JourneyView::new(journey, started)),
        engine.now().millis_since(as_of(&journeys.items, started)),
    )
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct Change {
    /// The least time between two trains, unless one runs on as the other. Default 10.
    #[param(value_type = Option<u32>, minimum = 0, maximum = 720)]
    min_change_minutes: Option<String>,
}

/// Search journeys with one change of train, in order of departure
///
/// One is left out if another, or a direct train of that date, has seats, leaves no earlier and arrives no later. The
/// longest wait is 12 hours.
#[utoipa::path(
    get, path = "/v1/connections", tag = PUBLIC,
    params(JourneySearch, Change, Page),
    responses((status = 200, body = [ConnectionView]), (status = 304)),
)]
pub(crate) async fn list_connections(
    State(engine): State<Engine>,
    Query(search): Query<JourneySearch>,
    Query(change): Query<Change>,
    page: Page,
    cache: Cache,
) -> Answer<Response> {
    let started = engine.now();
    let minutes = change
        .min_change_minutes
        .map_or(Ok(DEFAULT_CHANGE_MINUTES), |text| text.parse());
    let search = connections::Search {
        from: &search.from,
        to: &search.to,
        date: date(&search.date)?,
        min_change_minutes: minutes
            .map_err(|_| Invalid::new("min_change_minutes", "must be a whole number of minutes"))?,
    };
    let found = connections::find(&engine, &search, &page.paging()?).await?;
    let journeys = found.items.iter().flat_map(|connection| &connection.segments);
    cache.answer(
        &List::of(&found, |connection| ConnectionView::new(connection, started)),
        engine.now().millis_since(as_of(journeys, started)),
    )
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct StationSearch {
    /// The start of any words of a name or alias, or a code or station id.
    #[param(max_length = 200)]
    q: Option<String>,
}

/// Suggest stations, the likeliest first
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
    let stations = stations::suggest(&engine, search.q.as_deref().unwrap_or_default(), &page.paging()?).await?;
    cache.answer(
        &List::of(&stations, |station| StationView::from(station)),
        engine.now().millis_since(started),
    )
}
