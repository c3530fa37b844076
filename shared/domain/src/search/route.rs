//! A train's stops and times in short, as each of its entries in the stations' lists carries them.

use super::{Identity, Tag, identity::tag};
use crate::{LocalTime, Sale, Timestamp, sale::Stop};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Route {
    /// One for each stop.
    pub calls: Vec<Call>,
    /// Of the ids of the sales that it runs on as.
    pub continues_as: Vec<Tag>,
}

/// Times are whole seconds. Those of a stop that has none are its neighbours', so a change there is never too short.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Call {
    pub station: Identity<Tag>,
    /// When it leaves, if passengers may board.
    pub boards_at: Option<Timestamp>,
    /// When it arrives, if they may alight.
    pub alights_at: Option<Timestamp>,
}

impl Route {
    pub fn of(sale: &Sale) -> Self {
        let to_the_second = |time: LocalTime| Timestamp::from_millis(time.instant().seconds() * 1000);
        let call = |(index, stop): (usize, &Stop)| Call {
            station: Identity::of(stop).tagged(),
            boards_at: sale.departure(index).filter(|_| stop.board).map(to_the_second),
            alights_at: sale.arrival(index).filter(|_| stop.alight).map(to_the_second),
        };
        Self {
            calls: sale.stops().iter().enumerate().map(call).collect(),
            continues_as: sale
                .definition()
                .continues_as
                .iter()
                .map(|id| tag(id.as_str()))
                .collect(),
        }
    }
}
