//! What an importer reads back before it applies a timetable.

use berth_domain::sale::Import;
use berth_engine::imports;
use berth_web::{
    Answer, Json, List, OPERATOR,
    extract::{InSale, Page, Query},
};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::Shared;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct ImportSearch {
    /// Only sales whose id starts so.
    #[param(pattern = "^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$")]
    prefix: Option<String>,
}

/// List sales with their last import, in order of id
#[utoipa::path(
    get, path = "/v1/admin/imports", tag = OPERATOR,
    params(ImportSearch, Page),
    responses((status = 200, body = [Import])),
)]
pub(crate) async fn list_imports(
    function: Shared,
    Query(search): Query<ImportSearch>,
    page: Page,
) -> Answer<Json<List<Import>>> {
    let prefix = search.prefix.unwrap_or_default();
    let imports = imports::list(&function.engine, &prefix, &page.paging()?).await?;
    Ok(Json(List::of(&imports, Import::clone)))
}

/// Read a sale's last import and its first definition
#[utoipa::path(
    get, path = "/v1/admin/sales/{sale}/import", tag = OPERATOR,
    params(InSale),
    responses((status = 200, body = Import)),
)]
pub(crate) async fn get_import(function: Shared, InSale(id): InSale) -> Answer<Json<Import>> {
    Ok(Json(imports::one(&function.engine, &id).await?))
}
