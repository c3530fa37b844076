//! Tickets name their stops by index. So before two definitions of a train are compared, one is laid on the other's
//! stops, which are its frame.

use berth_domain::Definition;
use berth_domain::sale::{Class, Fare, Stop};

use super::times;

/// For each stop of the frame, the index of the same stop among the others. The pairs keep their order, and are the
/// best that can.
pub(super) fn align(frame: &[Stop], others: &[Stop]) -> Vec<Option<usize>> {
    // `best[i][j]` is the highest score of pairing the frame from `i` on with the others from `j` on.
    let mut best = vec![vec![0; others.len() + 1]; frame.len() + 1];
    for (i, ours) in frame.iter().enumerate().rev() {
        for (j, theirs) in others.iter().enumerate().rev() {
            let paired = likeness(ours, theirs) + best[i + 1][j + 1];
            best[i][j] = paired.max(best[i + 1][j]).max(best[i][j + 1]);
        }
    }

    let mut places = vec![None; frame.len()];
    let mut i = 0;
    let mut j = 0;
    while i < frame.len() && j < others.len() {
        let score = likeness(&frame[i], &others[j]);
        if score > 0 && best[i][j] == score + best[i + 1][j + 1] {
            places[i] = Some(j);
            i += 1;
            j += 1;
        } else if best[i][j] == best[i + 1][j] {
            i += 1;
        } else {
            j += 1;
        }
    }
    places
}

/// 0 for different stations. The time tells two visits to one station apart.
fn likeness(a: &Stop, b: &Stop) -> u32 {
    let instant = |stop: &Stop| stop.departs_at.or(stop.arrives_at).map(|time| time.instant());
    let same_time = instant(a).is_some() && instant(a) == instant(b);
    let station = if a.station.is_some() && a.station == b.station {
        6
    } else if a.name == b.name {
        4
    } else if a.code.is_some() && a.code == b.code {
        2
    } else {
        return 0;
    };
    station + u32::from(same_time)
}

/// The train with the frame's stops. One that the train lacks is there but not served, and one that the frame lacks is
/// gone. Every journey that is left costs what it did.
pub(super) fn fit(train: &Definition, frame: &Definition, places: &[Option<usize>]) -> Definition {
    if places.iter().copied().eq((0..train.stops.len()).map(Some)) {
        return train.clone();
    }

    let stop = |(stop, place): (&Stop, &Option<usize>)| match place {
        Some(place) => train.stops[*place].clone(),
        None => Stop {
            board: false,
            alight: false,
            ..stop.clone()
        },
    };
    let mut stops: Vec<Stop> = frame.stops.iter().zip(places).map(stop).collect();
    if let [first, .., last] = &mut stops[..] {
        first.arrives_at = frame.stops[0].arrives_at.and(first.arrives_at);
        last.departs_at = frame.stops[places.len() - 1].departs_at.and(last.departs_at);
    }
    times::keep_unserved_in_order(&mut stops);

    let class = |class: &Class| {
        let namesake = frame.classes.iter().find(|other| other.id == class.id);
        let framed = namesake.or(frame.classes.first()).unwrap_or(class);
        Class {
            leg_fares: leg_fares(class, framed, places),
            fares: named_fares(class, namesake, places),
            ..class.clone()
        }
    };
    Definition {
        stops,
        classes: train.classes.iter().map(class).collect(),
        ..train.clone()
    }
}

/// The legs around a stop that is not served share their fare as they did, in case the operator serves it again.
fn leg_fares(class: &Class, framed: &Class, places: &[Option<usize>]) -> Vec<u64> {
    let mut legs = framed.leg_fares.clone();
    let paired = places
        .iter()
        .enumerate()
        .filter_map(|(index, place)| Some((index, (*place)?)));
    for ((from, its_from), (to, its_to)) in paired.clone().zip(paired.skip(1)) {
        let total = class.leg_fares.iter().take(its_to).skip(its_from).sum();
        share_out(total, legs.get_mut(from..to).unwrap_or_default());
    }
    legs
}

/// In proportion to what the shares are now. The last takes what rounding leaves.
fn share_out(total: u64, shares: &mut [u64]) {
    let before: u64 = shares.iter().sum();
    let Some((last, others)) = shares.split_last_mut() else {
        return;
    };
    *last = total;
    for share in others {
        *share = (u128::from(total) * u128::from(*share) / u128::from(before.max(1))) as u64;
        *last -= *share;
    }
}

fn named_fares(class: &Class, framed: Option<&Class>, places: &[Option<usize>]) -> Vec<Fare> {
    let in_frame = |index: usize| places.iter().position(|place| *place == Some(index));
    let moved = class.fares.iter().filter_map(|fare| {
        Some(Fare {
            from: in_frame(fare.from)?,
            to: in_frame(fare.to)?,
            amount: fare.amount,
        })
    });
    let is_unserved = |index: usize| places.get(index) == Some(&None);
    let kept = framed.into_iter().flat_map(|class| &class.fares);
    let kept = kept.filter(|fare| is_unserved(fare.from) || is_unserved(fare.to));

    let mut fares: Vec<Fare> = moved.chain(kept.cloned()).collect();
    fares.sort_by_key(|fare| (fare.from, fare.to));
    fares
}
