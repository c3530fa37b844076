//! The receivers that events are posted to.

use axum::http::StatusCode;
use berth_domain::webhook::WebhookRequest;
use berth_engine::{Paged, webhooks};
use berth_web::{
    Answer, Json, List, OPERATOR,
    extract::{Body, Caller, InWebhook, Page},
    views::{DeletedWebhookView, NewWebhookView, ReplayRequest, TestView, WebhookView},
};

use crate::Shared;

/// Set up a webhook or change it; its secret stays the same
#[utoipa::path(
    put, path = "/v1/admin/webhooks/{id}", tag = OPERATOR,
    params(InWebhook),
    request_body = WebhookRequest,
    responses((status = 200, body = NewWebhookView), (status = 201, body = NewWebhookView)),
)]
pub(crate) async fn put_webhook(
    function: Shared,
    Caller(by): Caller,
    InWebhook(id): InWebhook,
    body: Body,
) -> Answer<(StatusCode, Json<NewWebhookView>)> {
    let (webhook, created) = webhooks::put(&function.engine, &function.outlets, &id, &body.json()?).await?;
    tracing::info!(webhook = id, %by, created, "set up");
    let status = if created { StatusCode::CREATED } else { StatusCode::OK };
    Ok((status, Json(NewWebhookView::new(&webhook, &function.outlets.key))))
}

/// List the webhooks, each with its last success and failure
#[utoipa::path(
    get, path = "/v1/admin/webhooks", tag = OPERATOR,
    params(Page),
    responses((status = 200, body = [WebhookView])),
)]
pub(crate) async fn list_webhooks(function: Shared, page: Page) -> Answer<Json<List<WebhookView>>> {
    let all = Paged::within(webhooks::list(&function.engine).await?, &page.paging()?);
    Ok(Json(List::of(&all, WebhookView::new)))
}

/// Remove a webhook, with whatever it has not been sent yet
#[utoipa::path(
    delete, path = "/v1/admin/webhooks/{id}", tag = OPERATOR,
    params(InWebhook),
    responses((status = 200, body = DeletedWebhookView)),
)]
pub(crate) async fn delete_webhook(
    function: Shared,
    Caller(by): Caller,
    InWebhook(id): InWebhook,
) -> Answer<Json<DeletedWebhookView>> {
    let existed = webhooks::remove(&function.engine, &id).await?;
    if existed {
        tracing::info!(webhook = id, %by, "removed");
    }
    Ok(Json(DeletedWebhookView { id, existed }))
}

/// Post a `webhook.test` event to it now, once
#[utoipa::path(
    post, path = "/v1/admin/webhooks/{id}/test", tag = OPERATOR,
    params(InWebhook),
    responses((status = 200, body = TestView)),
)]
pub(crate) async fn test_webhook(function: Shared, InWebhook(id): InWebhook, body: Body) -> Answer<Json<TestView>> {
    body.no_fields()?;
    Ok(Json(
        webhooks::test(&function.engine, &function.outlets, &id).await?.into(),
    ))
}

/// Send it the feed's events again, from a cursor on
#[utoipa::path(
    post, path = "/v1/admin/webhooks/{id}/replay", tag = OPERATOR,
    params(InWebhook),
    request_body = Option<ReplayRequest>,
    responses((status = 200, body = WebhookView)),
)]
pub(crate) async fn replay_webhook(
    function: Shared,
    InWebhook(id): InWebhook,
    body: Body,
) -> Answer<Json<WebhookView>> {
    let request: ReplayRequest = body.json()?;
    let cursor = request.cursor.as_deref().map(str::parse).transpose()?;
    Ok(Json(WebhookView::new(
        &webhooks::replay(&function.engine, &id, cursor).await?,
    )))
}
