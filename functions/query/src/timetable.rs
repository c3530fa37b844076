//! Searching over all trains.

use axum::{extract::State, response::Response};
use berth_domain::{Invalid, Timestamp, search::MaxAge};
use berth_engine::{
    Engine,
    browse::{self, Journey, Search},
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

/// How old these journeys are, less what their searcher allows beyond the usual.
fn age_millis<'a>(
    journeys: impl IntoIterator<Item = &'a Journey>,
    max_age: MaxAge,
    started: Timestamp,
    now: Timestamp,
) -> i64 {
    let allowed = max_age.beyond_usual().as_millis() as i64;
    let counted = journeys
        .into_iter()
        .map(|journey| journey.as_of(started).plus_millis(allowed));
    now.millis_since(counted.fold(started, Timestamp::min))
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
    /// How many seconds old the counts of seats may be, which makes a search much cheaper. Default 2. Counts from 1 to
    /// 19, and the trains with their times and prices, are fresh all the same.
    #[param(value_type = Option<u32>, minimum = 2, maximum = 300)]
    max_age: Option<String>,
}

impl JourneySearch {
    fn checked(&self) -> Result<Search<'_>, Invalid> {
        Ok(Search {
            from: &self.from,
            to: &self.to,
            date: date(&self.date)?,
            max_age: MaxAge::parse(self.max_age.as_deref())?,
        })
    }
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
    let search = search.checked()?;
    let journeys = browse::journeys(&engine, &search, &page.paging()?).await?;
    cache.answer(
        &List::of(&journeys, |journey| JourneyView::new(journey, started)),
        age_millis(&journeys.items, search.max_age, started, engine.now()),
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
    let search = search.checked()?;
    let minutes = change
        .min_change_minutes
        .map_or(Ok(DEFAULT_CHANGE_MINUTES), |text| text.parse())
        .map_err(|_| Invalid::new("min_change_minutes", "must be a whole number of minutes"))?;
    let found = connections::find(&engine, &search, minutes, &page.paging()?).await?;
    let journeys = found.items.iter().flat_map(|connection| &connection.segments);
    cache.answer(
        &List::of(&found, |connection| ConnectionView::new(connection, started)),
        age_millis(journeys, search.max_age, started, engine.now()),
    )
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct StationSearch {
    /// The start of any words of a name or alias, or a code or station id.
    #[param(max_length = 200)]
    q: Option<String>,
    /// How many seconds old the list may be when it comes from a cache. Default 2.
    #[param(value_type = Option<u32>, minimum = 2, maximum = 300)]
    max_age: Option<String>,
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
    let max_age = MaxAge::parse(search.max_age.as_deref())?;
    let stations = stations::suggest(&engine, search.q.as_deref().unwrap_or_default(), &page.paging()?).await?;
    cache.kept(max_age.beyond_usual()).answer(
        &List::of(&stations, |station| StationView::from(station)),
        engine.now().millis_since(started),
    )
}
