//! Who is on a train, by its order book, and whom a change to it touches.

use berth_domain::{Definition, SaleId};
use serde_json::Value;

use crate::api::Api;
use crate::sale::{admin_path, entries, text};

/// One passenger's seat, held or paid for.
pub(super) struct Booking {
    class: String,
    carriage: String,
    from: usize,
    to: usize,
}

pub(super) async fn bookings(api: &Api, id: &SaleId) -> anyhow::Result<Vec<Booking>> {
    let path = format!("{}/orders", admin_path(id));
    let mut pages = api.pages(&path);
    let mut bookings = Vec::new();
    while let Some(orders) = pages.next::<Value>().await? {
        let is_live = |order: &&Value| matches!(order["state"].as_str(), Some("held" | "confirmed" | "exchanged"));
        for order in orders.iter().filter(is_live) {
            let items = entries(&order["items"])
                .iter()
                .filter(|item| item["refunded"] != true && item["exchanged"] != true);
            bookings.extend(items.filter_map(|item| booking(id, order, item)));
        }
    }
    Ok(bookings)
}

/// `None` for an item on another train of the same reservation.
fn booking(id: &SaleId, order: &Value, item: &Value) -> Option<Booking> {
    let segment = item["segment"]
        .as_u64()
        .and_then(|index| order["segments"].get(index as usize));
    if segment.is_some_and(|segment| segment["sale"] != id.as_str()) {
        return None;
    }
    let journey = segment.unwrap_or(order);
    Some(Booking {
        class: text(&journey["class"]),
        carriage: text(&item["carriage"]),
        from: journey["from"]["index"].as_u64()? as usize,
        to: journey["to"]["index"].as_u64()? as usize,
    })
}

pub(super) fn touched(bookings: &[Booking], before: &Definition, after: &Definition) -> usize {
    let is_touched = |booking: &&Booking| booking.as_told(before) != booking.as_told(after);
    bookings.iter().filter(is_touched).count()
}

impl Booking {
    /// All that this definition tells the passenger.
    fn as_told<'a>(&self, sale: &'a Definition) -> impl PartialEq + use<'a> {
        let boarding = sale.stops.get(self.from);
        let alighting = sale.stops.get(self.to);
        let class = sale.classes.iter().find(|class| class.id == self.class);
        let mut carriages = class.into_iter().flat_map(|class| &class.carriages);
        let carriage = carriages.find(|carriage| carriage.name == self.carriage);
        (
            boarding.map(|stop| (&stop.name, stop.departs_at, stop.board)),
            alighting.map(|stop| (&stop.name, stop.arrives_at, stop.alight)),
            class.map(|class| class.withdrawn),
            carriage.map(|carriage| carriage.withdrawn),
        )
    }
}
