//! The door. It hands a buyer the sell URL only while the sale is open and their turn has come, and
//! it writes nothing.

mod challenge;

use std::sync::Arc;

use axum::extract::State;
use berth_domain::{
    Sale, Secret, Timestamp,
    door::{self, Admission, PASS_SECONDS},
    sale::Challenge,
};
use berth_engine::{Engine, catalog};
use berth_runtime::{Function, UrlKeys};
use berth_web::{
    Answer, BUYER, Json, Routes,
    extract::{Body, Caller, InSale},
    views::{ChallengeView, Exposed, Exposure, ExposureRequest, Withheld},
};
use utoipa_axum::routes;

/// Nobody knows when a pause will end, so clients are asked back this soon.
const PAUSED_RETRY_SECONDS: u32 = 5;

pub struct ExposeUrl {
    pub engine: Engine,
    pub url_keys: UrlKeys,
    /// Draws the lottery and signs challenges.
    pub hash_key: Secret,
}

pub fn routes() -> Routes<Arc<ExposeUrl>> {
    Routes::of(Function::ExposeUrl)
        .with(routes!(expose_url))
        .with(routes!(get_challenge))
}

/// Get the sell URL, or when to return
#[utoipa::path(
    post, path = "/v1/sales/{sale}/expose-url", tag = BUYER,
    params(InSale),
    request_body = Option<ExposureRequest>,
    responses((status = 200, body = Exposure)),
)]
async fn expose_url(
    State(function): State<Arc<ExposeUrl>>,
    Caller(buyer): Caller,
    InSale(id): InSale,
    body: Body,
) -> Answer<Json<Exposure>> {
    let ExposeUrl {
        engine,
        url_keys,
        hash_key,
    } = &*function;
    let sale = catalog::sale(engine, &id).await?;
    let request: ExposureRequest = body.json()?;
    let now = engine.now();

    Ok(Json(match door::admit(&sale, &buyer, hash_key, now) {
        Admission::NotOpen(turn) => withheld(&sale, "not_open", Some(turn), now),
        Admission::Waiting(turn) => withheld(&sale, "waiting", Some(turn), now),
        Admission::Paused => withheld(&sale, "paused", Some(now.plus_seconds(PAUSED_RETRY_SECONDS)), now),
        Admission::Closed => withheld(&sale, "closed", None, now),
        Admission::Enter => {
            if sale.settings.challenge == Challenge::Altcha {
                challenge::verify(hash_key, &buyer, &sale, request.challenge.as_deref(), now)?;
            }
            let expires_at = now.plus_seconds(PASS_SECONDS);
            let pass = door::sign_pass(url_keys.get().await.signing(now), &buyer, &id, expires_at);
            Exposure::Exposed(Exposed {
                exposed: true,
                url: format!("/v1/sales/{id}/sell/{pass}"),
                expires_at,
                now,
            })
        }
    }))
}

fn withheld(sale: &Sale, reason: &'static str, retry_at: Option<Timestamp>, now: Timestamp) -> Exposure {
    let settings = &sale.settings;
    Exposure::Withheld(Withheld {
        exposed: false,
        reason,
        now,
        opens_at: settings.opens_at,
        closes_at: settings.closes_at,
        retry_at,
    })
}

/// Get a challenge for this buyer and sale
#[utoipa::path(
    get, path = "/v1/sales/{sale}/challenge", tag = BUYER,
    params(InSale),
    responses((status = 200, body = ChallengeView)),
)]
async fn get_challenge(
    State(function): State<Arc<ExposeUrl>>,
    Caller(buyer): Caller,
    InSale(id): InSale,
) -> Answer<Json<ChallengeView>> {
    let sale = catalog::sale(&function.engine, &id).await?;
    challenge::create(&function.hash_key, &buyer, &sale, function.engine.now()).map(Json)
}
