//! Other ways to sell, behind the same token check and the same signed URL as Berth. Only the counters keep a
//! reservation, a buyer's limit and an idempotency key.

pub(crate) mod counter;
mod dynamo;
mod redis;

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use axum::{Router, extract::State, http::StatusCode};
use berth_domain::{Refusal, Span, door};
use berth_local::{Backend, Wiring};
use berth_runtime::Function;
use berth_web::{
    Answer, BUYER, Front, Json, Problem, Routes, Staff,
    extract::{Body, Caller, IdempotencyKey, InSale, Pass},
};
use counter::{Outcome, Purchase};
pub(crate) use dynamo::audit_seats;
pub(crate) use redis::Redis;
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa_axum::routes;

use crate::bare;

#[derive(Clone)]
pub(crate) enum Design {
    /// The floor for any route.
    Empty,
    /// The floor for a sale.
    BareCalls(Arc<AtomicUsize>),
    ReadAll {
        seats: usize,
    },
    Counter(Arc<counter::Seller>),
    RedisLua(Arc<Redis>),
}

struct Baseline {
    design: Design,
    wiring: Wiring,
}

#[derive(Deserialize)]
struct Journey {
    from: usize,
    to: usize,
}

pub(crate) fn backend(design: Design, wiring: Wiring) -> Backend {
    Backend::of([(Function::Sell, router(design, wiring))])
}

pub(crate) fn router(design: Design, wiring: Wiring) -> Router {
    let front = Front::new(Staff::default(), &wiring.engine());
    Routes::of(Function::Sell)
        .with(routes!(sell))
        .serve(&front, Arc::new(Baseline { design, wiring }))
}

#[utoipa::path(post, path = "/v1/sales/{sale}/sell/{pass}", tag = BUYER)]
async fn sell(
    State(baseline): State<Arc<Baseline>>,
    Caller(buyer): Caller,
    InSale(sale): InSale,
    Pass(pass): Pass,
    key: IdempotencyKey,
    body: Body,
) -> Answer<(StatusCode, Json<Value>)> {
    let wiring = &baseline.wiring;
    let Wiring {
        dynamodb,
        sqs,
        resources,
        keys,
        ..
    } = wiring;
    let won = match &baseline.design {
        Design::Empty => return Ok((StatusCode::OK, Json(json!({})))),
        _ if door::verify_pass([&keys.url], &pass, &buyer, &sale).is_err() => {
            return Err(Refusal::BadUrl("forged").into());
        }
        Design::BareCalls(sales) => {
            let names = (resources.table.as_str(), resources.orders_url.as_str());
            bare::sale(dynamodb, sqs, names, sales.fetch_add(1, Ordering::Relaxed))
                .await
                .map(|()| true)
        }
        Design::ReadAll { seats } => {
            let Journey { from, to } = body.json()?;
            dynamo::read_all(wiring, *seats, Span::new(from, to).ok_or(Refusal::SoldOut)?).await
        }
        Design::Counter(seller) => {
            let purchase = Purchase {
                buyer: buyer.to_string(),
                idempotency_key: key.checked()?.unwrap_or_default().to_owned(),
                at: wiring.clock.now(),
            };
            match seller.sell(&purchase).await {
                Ok(Outcome::LimitReached) => return Err(Refusal::LimitReached(1).into()),
                outcome => outcome.map(|outcome| outcome == Outcome::Won),
            }
        }
        Design::RedisLua(redis) => redis.take(sale.as_str()).await,
    };
    match won {
        Ok(true) => Ok((StatusCode::ACCEPTED, Json(json!({})))),
        Ok(false) => Err(Refusal::SoldOut.into()),
        Err(error) => Err(Problem::busy(error)),
    }
}
