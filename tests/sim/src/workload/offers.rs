//! Two sales for each seed, small enough to sell out and large enough to span blocks and directory pages.

use anyhow::ensure;
use serde_json::{Value, json};

use crate::{
    OPERATOR, Weather, World,
    edition::{Edition, Offer},
    sales,
};

pub(super) async fn define(world: &World) -> anyhow::Result<Vec<Edition>> {
    let weather = &world.weather;
    let sales = [large(weather), small(weather)].map(|offer| perhaps_with_first_class(weather, offer));
    for sale in &sales {
        let id = sale.terms().sale;
        let line = format!("PUT /v1/admin/sales/{id}");
        let answer = world.insist(OPERATOR, &line, &definition(weather, sale)).await;
        ensure!(answer.outcome() == "ok", "{id} was not defined: {}", answer.body);
    }
    Ok(sales.into())
}

fn offer(sale: &'static str, seats: usize, carriages: usize, legs: usize) -> Offer {
    Offer {
        sale,
        class: "second",
        seats,
        carriages,
        legs,
        price: 999,
        fee_percent: 10,
        ..Offer::default()
    }
}

fn large(weather: &Weather) -> Offer {
    match weather.between(0..=9) {
        0 => offer("long", 7 * 33, 7, 128),
        1..=4 => offer("express", 2 * 36, 2, 3),
        _ => offer("many", weather.between(60..=140), 0, 1),
    }
}

fn small(weather: &Weather) -> Offer {
    match weather.between(0..=2) {
        0 => Offer {
            limit: 3,
            ..offer("few", weather.between(3..=8), 0, 1)
        },
        kind => Offer {
            limit: 4,
            real_name: kind == 1,
            ..offer("railcar", 4, 1, 4)
        },
    }
}

fn perhaps_with_first_class(weather: &Weather, second: Offer) -> Edition {
    if weather.chance(0.5) {
        return Edition::first(vec![second]);
    }
    let first = Offer {
        class: "first",
        seats: 4,
        carriages: second.carriages.min(1),
        price: 1500,
        ..second.clone()
    };
    Edition::first(vec![second, first])
}

fn definition(weather: &Weather, sale: &Edition) -> Value {
    let terms = sale.terms();
    let fields = json!({
        "limit_per_buyer": terms.limit,
        "hold_seconds": weather.between(2..=8),
        "rate_limit": weather.chance(0.2).then(|| json!({"requests": 3, "seconds": 2})),
        "refundable": true,
        "refund_fee_percent": terms.fee_percent,
        "real_name": terms.real_name,
    });
    let fields = sales::with(fields, &patch(sale));
    if terms.is_train() {
        sales::train(0, 0, terms.legs, &fields)
    } else {
        sales::goods(0, &fields)
    }
}

/// The fields that differ from one edition to the next.
pub(super) fn patch(sale: &Edition) -> Value {
    let mut fields = json!({"classes": sale.offers.iter().map(class).collect::<Vec<_>>()});
    if sale.terms().is_train() {
        let stop = |stop| json!({"name": sale.stop_name(stop), "departs_at": sale.stop_time(stop)});
        fields["stops"] = (0..=sale.terms().legs).map(stop).collect();
    }
    fields
}

fn class(offer: &Offer) -> Value {
    if !offer.is_train() {
        return json!({"id": offer.class, "stock": offer.seats, "price": offer.price, "withdrawn": offer.withdrawn});
    }
    let carriage = |number| {
        json!({
            "name": offer.carriage_name(number),
            "seats": offer.carriage_seats(),
            "layout": "AB_CD",
            "withdrawn": offer.withdrawn_carriages.contains(&number),
        })
    };
    // The newest carriage is listed first, which must renumber nothing.
    let original = offer.carriages - offer.added_carriages;
    let numbers = (original + 1..=offer.carriages).rev().chain(1..=original);
    json!({
        "id": offer.class,
        "carriages": numbers.map(carriage).collect::<Vec<_>>(),
        "leg_fares": vec![offer.price; offer.legs],
        "withdrawn": offer.withdrawn,
    })
}
