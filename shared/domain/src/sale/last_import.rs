//! What an importer keeps with a sale, to tell later what a new edition of its timetable changes.

use serde::Serialize;
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::{Definition, validate::json_bytes};
use crate::{Invalid, SaleId};

/// It is an item of its own, and shares a request's body with a definition of up to 380 KB.
const MAX_BYTES: usize = 256 << 10;

/// Any JSON object. Only the importer that wrote it knows what it means.
pub type LastImport = Map<String, Value>;

/// What an importer needs to know of a sale.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Import {
    pub sale: SaleId,
    pub revision: u64,
    pub cancelled: bool,
    /// As the importer last sent it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    pub last_import: Option<LastImport>,
    /// The definition that the sale was created with. A list has it only where there is no `last_import`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first: Option<Definition>,
}

impl Import {
    pub fn json_bytes(&self) -> usize {
        json_bytes(self)
    }
}

pub(super) fn check(record: Option<&LastImport>) -> Result<(), Invalid> {
    let bytes = json_bytes(&record);
    let detail = format_args!("takes {bytes} bytes as compact JSON, and at most {MAX_BYTES} fit");
    Invalid::unless(bytes <= MAX_BYTES, "last_import", detail)
}
