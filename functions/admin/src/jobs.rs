//! The routes that start a job, and the one that reads it.

use axum::http::StatusCode;
use berth_domain::job::Job;
use berth_engine::{jobs, reseat::empty_carriages};
use berth_web::{
    Answer, Json, OPERATOR,
    extract::{Body, Caller, IdempotencyKey, InJob, InSale},
    views::{CancelSaleRequest, ErasureRequest, JobView},
};

use crate::Shared;

type Started = Answer<(StatusCode, Json<JobView>)>;

fn started(job: Job, Caller(by): &Caller) -> Started {
    tracing::info!(job = %job.id, kind = ?job.kind, sale = job.sale.as_ref().map(|sale| sale.as_str()), %by, "asked for");
    Ok((StatusCode::ACCEPTED, Json(job.into())))
}

/// Cancel a sale for good: its holds end, and its tickets are refunded with no fee
#[utoipa::path(
    post, path = "/v1/admin/sales/{sale}/cancel", tag = OPERATOR,
    params(InSale),
    request_body = Option<CancelSaleRequest>,
    responses((status = 202, body = JobView)),
)]
pub(crate) async fn cancel_sale(function: Shared, caller: Caller, InSale(id): InSale, body: Body) -> Started {
    let request: CancelSaleRequest = body.json()?;
    let job =
        berth_engine::cancel_sale::cancel_sale(&function.engine.acting_as(&caller.0), &id, request.reason.as_deref())
            .await?;
    started(job, &caller)
}

/// Delete a sale that is over and owes nothing, with its seats, orders and reservations
#[utoipa::path(
    delete, path = "/v1/admin/sales/{sale}", tag = OPERATOR,
    params(InSale),
    responses((status = 202, body = JobView)),
)]
pub(crate) async fn delete_sale(function: Shared, caller: Caller, InSale(id): InSale, body: Body) -> Started {
    body.no_fields()?;
    started(
        berth_engine::delete_sale::delete_sale(&function.engine, &id).await?,
        &caller,
    )
}

/// Move everyone out of withdrawn carriages
#[utoipa::path(
    post, path = "/v1/admin/sales/{sale}/reseat", tag = OPERATOR,
    params(InSale, IdempotencyKey),
    responses((status = 202, body = JobView)),
)]
pub(crate) async fn reseat_sale(
    function: Shared,
    caller: Caller,
    InSale(id): InSale,
    key: IdempotencyKey,
    body: Body,
) -> Started {
    body.no_fields()?;
    started(
        empty_carriages(&function.engine.acting_as(&caller.0), &id, &caller.0, key.checked()?).await?,
        &caller,
    )
}

/// Erase a buyer from every copy, keeping seats and amounts
#[utoipa::path(
    post, path = "/v1/admin/erasures", tag = OPERATOR,
    params(IdempotencyKey),
    request_body = ErasureRequest,
    responses((status = 202, body = JobView)),
)]
pub(crate) async fn erase_buyer(function: Shared, caller: Caller, key: IdempotencyKey, body: Body) -> Started {
    let buyer = body.json::<ErasureRequest>()?.buyer()?;
    started(
        jobs::erase::erase(&function.engine, &buyer, &caller.0, key.checked()?).await?,
        &caller,
    )
}

/// Enter what earlier releases stored in the ledger and the look-ups, as an upgrade does by itself
#[utoipa::path(
    post, path = "/v1/admin/catch-up", tag = OPERATOR,
    params(IdempotencyKey),
    responses((status = 202, body = JobView)),
)]
pub(crate) async fn catch_up(function: Shared, caller: Caller, key: IdempotencyKey, body: Body) -> Started {
    body.no_fields()?;
    started(
        jobs::catch_up::on_request(&function.engine, &caller.0, key.checked()?).await?,
        &caller,
    )
}

/// Get a job's progress
#[utoipa::path(
    get, path = "/v1/admin/jobs/{id}", tag = OPERATOR,
    params(InJob),
    responses((status = 200, body = JobView)),
)]
pub(crate) async fn get_job(function: Shared, InJob(id): InJob) -> Answer<Json<JobView>> {
    Ok(Json(jobs::find(&function.engine, &id).await?.into()))
}
