//! Two sales for each seed, small enough to sell out and large enough to span blocks and directory pages.

use anyhow::ensure;
use serde_json::{Value, json};

use super::{theme::Theme, travellers::LEGS};
use crate::{
    OPERATOR, Weather, World,
    edition::{CHILD_PERCENT, Class, EARLY, Edition, FLEXIBLE, LONG_JOURNEY, Offer},
    sales,
};

pub(super) async fn define(world: &World, theme: Theme) -> anyhow::Result<Vec<Edition>> {
    let weather = &world.weather;
    let classes = if theme.has_travellers {
        connecting_trains(weather)
    } else {
        [large(weather), small(weather)]
    };
    let sales = classes
        // A matcher weighs every journey, and the longest train has too many for a quick run.
        .map(|class| Class {
            has_list: theme.has_lists && class.sale != "long",
            ..class
        })
        .map(|class| perhaps_with_first_class(weather, perhaps_with_fares(weather, class)));
    for sale in &sales {
        let id = sale.terms().sale;
        let line = format!("PUT /v1/admin/sales/{id}");
        let answer = world.insist(OPERATOR, &line, &definition(weather, theme, sale)).await;
        ensure!(answer.outcome() == "ok", "{id} was not defined: {}", answer.body);
    }
    Ok(sales.into())
}

fn class(sale: &'static str, seats: usize, carriages: usize, legs: usize) -> Class {
    Class {
        sale,
        id: "second",
        seats,
        carriages,
        legs,
        price: 999,
        fee_percent: 10,
        ..Class::default()
    }
}

fn large(weather: &Weather) -> Class {
    match weather.between(0..=9) {
        0 => class("long", 7 * 33, 7, 128),
        1..=4 => class("express", 2 * 36, 2, 3),
        _ => class("many", weather.between(60..=140), 0, 1),
    }
}

fn small(weather: &Weather) -> Class {
    match weather.between(0..=2) {
        0 => Class {
            limit: 3,
            ..class("few", weather.between(3..=8), 0, 1)
        },
        kind => Class {
            limit: 4,
            real_name: kind == 1,
            ..class("railcar", 4, 1, 4)
        },
    }
}

/// Small enough that travellers need their old seats, and sometimes two seats for one journey.
fn connecting_trains(weather: &Weather) -> [Class; 2] {
    let coast = Class {
        exchange_fee: 150,
        ..class("coast", 3 * 4, 3, LEGS)
    };
    let branch = Class {
        limit: 4,
        price: 750,
        fee_percent: 20,
        exchange_fee: 300,
        real_name: weather.chance(0.5),
        ..class("branch", 2 * 4, 2, LEGS)
    };
    [coast, branch]
}

fn perhaps_with_fares(weather: &Weather, class: Class) -> Class {
    // Protection ends during the storm, unless the train is delayed, or outlasts the run.
    let protected_until = [sales::DEPARTS_AFTER_SECONDS - weather.between(5..=25) as i32, 3600];
    Class {
        quota: weather
            .chance(0.6)
            .then(|| weather.between(2..=class.seats.min(100) * 3 / 4)),
        protected_until: (class.is_train() && weather.chance(0.4)).then(|| *weather.pick(&protected_until)),
        ..class
    }
}

fn perhaps_with_first_class(weather: &Weather, second: Class) -> Edition {
    if weather.chance(0.5) {
        return Edition::first(vec![second]);
    }
    let first = Class {
        id: "first",
        seats: 4,
        carriages: second.carriages.min(1),
        price: 1500,
        quota: second.quota.map(|_| 2),
        ..second.clone()
    };
    Edition::first(vec![second, first])
}

fn definition(weather: &Weather, theme: Theme, sale: &Edition) -> Value {
    let terms = sale.terms();
    let fields = json!({
        "limit_per_buyer": terms.limit,
        "hold_seconds": weather.between(2..=8),
        "rate_limit": weather.chance(0.2).then(|| json!({"requests": 3, "seconds": 2})),
        "refundable": true,
        "refund_fee_percent": terms.fee_percent,
        "exchange_fee": terms.exchange_fee,
        "real_name": terms.real_name,
        "high_volume": theme.is_high_volume,
        "waitlist": terms.has_list,
        "passenger_types": [{"id": "child", "percent": CHILD_PERCENT}],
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
    let mut fields = json!({"classes": sale.classes.iter().map(definition_of).collect::<Vec<_>>()});
    if sale.terms().is_train() {
        let stop = |stop| json!({"name": sale.stop_name(stop), "departs_at": sale.stop_time(stop)});
        fields["stops"] = (0..=sale.terms().legs).map(stop).collect();
    }
    fields
}

fn definition_of(class: &Class) -> Value {
    let offer = |offer: Offer, quota: Option<usize>| json!({"id": offer.id, "percent": offer.percent, "refund_fee_percent": offer.fee_percent, "quota": quota});
    let offers = class
        .quota
        .map(|quota| vec![offer(EARLY, Some(quota)), offer(FLEXIBLE, None)]);
    let common = json!({"id": class.id, "withdrawn": class.withdrawn, "offers": offers.unwrap_or_default()});
    if !class.is_train() {
        return sales::with(common, &json!({"stock": class.seats, "price": class.price}));
    }

    let protect = |seconds| json!({"min_legs": LONG_JOURNEY, "until_seconds_before_departure": seconds});
    let carriage = |number| {
        json!({
            "name": class.carriage_name(number),
            "seats": class.carriage_seats(),
            "layout": "AB_CD",
            "withdrawn": class.withdrawn_carriages.contains(&number),
            "protect": class.protected_until.filter(|_| number == 1).map(protect),
        })
    };
    // The newest carriage is listed first, which must renumber nothing.
    let original = class.carriages - class.added_carriages;
    let numbers = (original + 1..=class.carriages).rev().chain(1..=original);
    let carriages: Vec<Value> = numbers.map(carriage).collect();
    sales::with(
        common,
        &json!({"carriages": carriages, "leg_fares": vec![class.price; class.legs]}),
    )
}
