//! One drop that is open and is sent by post, and one that opens soon behind a lottery.

use std::net::SocketAddr;

use berth_domain::Timestamp;
use jiff::civil::Date;
use serde_json::json;

use super::Demo;

const RUNNERS_PICTURE: &str = "/dev/pictures/runners.svg";
const CAMERA_PICTURE: &str = "/dev/pictures/camera.svg";
/// The largest size is sold out for this long, and then goes to whoever has joined its waiting list.
const SOLD_OUT_SECONDS: i64 = 300;

/// The SVG image at this path.
pub(crate) fn picture(path: &str) -> Option<&'static str> {
    match path {
        RUNNERS_PICTURE => Some(include_str!("runners.svg")),
        CAMERA_PICTURE => Some(include_str!("camera.svg")),
        _ => None,
    }
}

pub(super) fn on(today: Date, now: Timestamp, address: SocketAddr) -> [Demo; 2] {
    let sizes = [("40", 20), ("42", 20), ("44", 2)]
        .map(|(size, stock)| json!({"id": size, "name": format!("EU {size}"), "stock": stock, "price": 12_900}));
    let runners = Demo {
        id: format!("runners-{today}"),
        definition: json!({
            "kind": "goods", "name": "Trail runners, first batch", "currency": "EUR", "opens_at": now.plus_seconds(-60),
            "description": "A light shoe with a deep tread. If the size is wrong, change it for another.",
            "image_url": format!("http://{address}{RUNNERS_PICTURE}"),
            "limit_per_buyer": 2, "refundable": true, "collect": ["email", "address"], "waitlist": true,
            "classes": sizes,
        }),
        blocks: vec![json!({"class": "44", "quantity": 2, "until": now.plus_seconds(SOLD_OUT_SECONDS)})],
    };
    let camera = Demo {
        id: format!("camera-{today}"),
        definition: json!({
            "kind": "goods", "name": "Field camera, numbered edition", "currency": "EUR",
            "description": "Fifty were made, each with its number on the base plate.",
            "image_url": format!("http://{address}{CAMERA_PICTURE}"),
            "opens_at": now.plus_seconds(120), "spread_seconds": 10, "challenge": "altcha",
            "classes": [{"id": "silver", "name": "Silver", "stock": 50, "price": 89_900}],
        }),
        blocks: Vec::new(),
    };
    [runners, camera]
}
