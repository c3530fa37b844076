//! The server's checks speak of a sale. Whoever wrote a template needs to hear of the template.

use berth_domain::Invalid;

/// What a sale or its class has, and a template cannot.
const NOT_IN_A_TEMPLATE: [&str; 7] = [
    "stops",
    "continues_as",
    "last_import",
    "leg_fares",
    "fares",
    "stock",
    "price",
];
const ONLY_AT_THE_TOP: &str = "id_prefix, opens_seconds_before_departure, shape_dist_unit, route_types, routes";
const ONLY_IN_A_CLASS: &str = "fare_per_km, min_fare, fare_step";

pub(super) fn on_the_template(Invalid { field, detail }: Invalid) -> Invalid {
    let worked_out = field.split_once(".leg_fares").or(field.split_once(".fares["));
    if let Some((class, _)) = worked_out {
        return Invalid::new(
            format_args!("{class}.fare_per_km"),
            format_args!("gives a fare that {detail}"),
        );
    }

    let own = match field.split('.').collect::<Vec<_>>()[..] {
        [_] => ONLY_AT_THE_TOP,
        [class, _] if class.starts_with("classes[") => ONLY_IN_A_CLASS,
        _ => return Invalid { field, detail },
    };
    let choices = detail.strip_prefix("unknown field");
    let Some((_, choices)) = choices.and_then(|rest| rest.split_once("expected one of ")) else {
        return Invalid { field, detail };
    };
    // A long list is cut short, which leaves its last name without a closing mark.
    let names = choices
        .split(", ")
        .filter_map(|name| name.strip_prefix('`')?.strip_suffix('`'));
    let shared: Vec<&str> = names.filter(|name| !NOT_IN_A_TEMPLATE.contains(name)).collect();
    let detail = format_args!(
        "is no field of a template; here it can have {own}, {}",
        shared.join(", ")
    );
    Invalid::new(field, detail)
}
