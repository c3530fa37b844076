//! Seats and units that the operator keeps off sale.

use axum::http::StatusCode;
use berth_domain::wish::BlockRequest;
use berth_engine::{block, catalog};
use berth_web::{
    Answer, Json, List, OPERATOR,
    extract::{Body, Caller, IdempotencyKey, InBlock, InSale, Page},
    views::BlockView,
};

use crate::Shared;

/// Take 1 to 20 seats or units off sale, all or none
#[utoipa::path(
    post, path = "/v1/admin/sales/{sale}/blocks", tag = OPERATOR,
    params(InSale, IdempotencyKey),
    request_body = Option<BlockRequest>,
    responses((status = 201, body = BlockView)),
)]
pub(crate) async fn create_block(
    function: Shared,
    Caller(by): Caller,
    InSale(id): InSale,
    key: IdempotencyKey,
    body: Body,
) -> Answer<(StatusCode, Json<BlockView>)> {
    let block = block::block(&function.engine, &id, &by, key.checked()?, &body.json()?).await?;
    tracing::info!(sale = %id, block = %block.id, %by, "blocked");
    let sale = catalog::sale(&function.engine, &id).await?;
    Ok((StatusCode::CREATED, Json(BlockView::new(&block, &sale))))
}

/// List the blocks in force
#[utoipa::path(
    get, path = "/v1/admin/sales/{sale}/blocks", tag = OPERATOR,
    params(InSale, Page),
    responses((status = 200, body = [BlockView])),
)]
pub(crate) async fn list_blocks(function: Shared, InSale(id): InSale, page: Page) -> Answer<Json<List<BlockView>>> {
    let sale = catalog::sale(&function.engine, &id).await?;
    let blocks = block::in_force(&function.engine, &sale, &page.paging()?).await?;
    Ok(Json(List::of(&blocks, |block| BlockView::new(block, &sale))))
}

/// Put a block's seats back on sale
#[utoipa::path(
    delete, path = "/v1/admin/sales/{sale}/blocks/{id}", tag = OPERATOR,
    params(InSale, InBlock),
    responses((status = 200, body = BlockView)),
)]
pub(crate) async fn lift_block(
    function: Shared,
    Caller(by): Caller,
    InSale(sale): InSale,
    InBlock(id): InBlock,
) -> Answer<Json<BlockView>> {
    let sale = catalog::sale(&function.engine, &sale).await?;
    let lifted = block::lift(&function.engine.acting_as(&by), &sale, id).await?;
    tracing::info!(sale = %sale.id(), block = %id, %by, "lifted");
    Ok(Json(BlockView::new(&lifted, &sale)))
}
