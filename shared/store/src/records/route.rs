//! A route as bytes. It is stored once for each of its stops, so it is kept short: 17 bytes a stop as a rule.
//!
//! It starts with its earliest time, in seconds, and the count and tags of its continuations. Each call is then a byte
//! that says which of its four optional fields it has, the tag of its name, and those fields.

use berth_domain::{
    MAX_LEGS, Timestamp,
    search::{Call, Identity, Route},
};

type Field = [u8; 4];

pub(crate) fn encode(route: &Route) -> Vec<u8> {
    let times = route.calls.iter().flat_map(|call| [call.boards_at, call.alights_at]);
    let earliest = times.flatten().min().map_or(0, Timestamp::seconds);
    let later_by = |time: Timestamp| {
        u32::try_from(time.seconds() - earliest)
            .unwrap_or(u32::MAX)
            .to_be_bytes()
    };

    let mut bytes = earliest.to_be_bytes().to_vec();
    bytes.push(route.continues_as.len() as u8);
    bytes.extend(route.continues_as.concat());
    for call in &route.calls {
        let Identity { name, code, id } = call.station;
        let fields = [code, id, call.boards_at.map(later_by), call.alights_at.map(later_by)];
        bytes.push(
            (0..fields.len())
                .filter(|place| fields[*place].is_some())
                .map(|place| 1 << place)
                .sum(),
        );
        bytes.extend(name);
        bytes.extend(fields.into_iter().flatten().flatten());
    }
    bytes
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (first, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*first)
}

pub(crate) fn decode(mut bytes: &[u8]) -> Option<Route> {
    let earliest = Timestamp::from_millis(0).plus_seconds(i64::from_be_bytes(take(&mut bytes)?));
    let time = |later_by: Field| earliest.plus_seconds(u32::from_be_bytes(later_by));
    let [count] = take(&mut bytes)?;
    let continues_as = (0..count).map(|_| take(&mut bytes)).collect::<Option<_>>()?;

    let mut calls = Vec::new();
    while let Some([present]) = take(&mut bytes) {
        let name = take(&mut bytes)?;
        let mut fields: [Option<Field>; 4] = [None; 4];
        for (place, field) in fields.iter_mut().enumerate() {
            if present & (1 << place) != 0 {
                *field = Some(take(&mut bytes)?);
            }
        }
        let [code, id, boards_at, alights_at] = fields;
        calls.push(Call {
            station: Identity { name, code, id },
            boards_at: boards_at.map(time),
            alights_at: alights_at.map(time),
        });
    }
    (calls.len() <= usize::from(MAX_LEGS) + 1).then_some(Route { calls, continues_as })
}
