//! What an operator may do to a sale, and when: change it, cancel it, delete it.

use super::{Cancellation, Definition, Edition, Phase, Protect, Sale, SalePatch, Settings, Stop, quota, validate};
use crate::{Invalid, Refusal, Timestamp, text};

/// From this long before its first opening a sale is live, since an instance whose clock is ahead, or that has yet to
/// hear of a postponement, could be selling.
const LIVE_BEFORE_SECONDS: i32 = 60;

/// A sale after a change, and what has to follow.
#[derive(Debug)]
pub struct Amendment {
    pub sale: Sale,
    /// Whether it has a new edition, and not just new settings.
    pub new_edition: bool,
    /// Whether lists and search have to follow.
    pub relist: bool,
    /// Whether its reservations have to.
    pub reaches_reservations: bool,
}

impl Sale {
    fn first_opens_at(&self) -> Timestamp {
        let earliest_known = self
            .settings
            .opens_at
            .instant()
            .min(self.definition().opens_at.instant());
        self.settings.first_opens_at.unwrap_or(earliest_known)
    }

    /// Whether it has opened, or is about to.
    pub fn is_live(&self, now: Timestamp) -> bool {
        self.first_opens_at().plus_seconds(-LIVE_BEFORE_SECONDS) <= now
    }

    /// `None` if the patch changes nothing. `untouched` says that no seat is blocked and none was ever sold, which
    /// with an opening still to come lets everything change.
    pub fn amended(&self, patch: &SalePatch, untouched: bool, now: Timestamp) -> Result<Option<Amendment>, Refusal> {
        let current = self.current_definition();
        let next = patch.applied_to(current.clone())?;
        let paused = patch.paused.unwrap_or(self.settings.paused);
        if next == current && paused == self.settings.paused {
            return Ok(None);
        }
        patch.check_revision(&self.settings)?;

        let mut settings = Settings {
            paused,
            ..self.settings.next().with_door_of(&next)
        };
        settings.check()?;
        let reaches_reservations = next.stops != current.stops
            || (next.waitlist && !current.waitlist)
            || (current.limit().is_none() && next.limit().is_some());
        let relist =
            next.stops != current.stops || next.name != current.name || next.continues_as != current.continues_as;
        let new_edition = next != settings.put_into(current);

        let mut sale = self.clone();
        if new_edition {
            let anew = untouched && !self.is_live(now);
            sale = Self::with_edition(self.id().clone(), self.next_edition(next, anew, now)?)?;
            settings.edition = sale.edition().number;
            settings.had_blocks &= !anew;
            settings.emptying &= !sale.withdraws_more_than(self);
        }
        sale.settings = settings;
        sale.note_for_the_list(self, now);
        sale.remember_first_opening(self.is_live(now).then(|| self.first_opens_at()));
        Ok(Some(Amendment {
            sale,
            new_edition,
            relist,
            reaches_reservations,
        }))
    }

    fn next_edition(&self, definition: Definition, anew: bool, now: Timestamp) -> Result<Edition, Invalid> {
        let current = self.edition();
        // The rules for a live sale come first: they name the cause, where validation would name a consequence.
        let numbering = if anew {
            Vec::new()
        } else {
            current.grown_into(&definition)?
        };
        validate::definition(&definition)?;
        let past_quotas = if anew {
            Vec::new()
        } else {
            quota::past_before(&definition, &current.definition, &current.past_quotas)?
        };
        Ok(Edition {
            number: current.number + 1,
            made_at: Some(now),
            definition,
            numbering,
            past_quotas,
            generation: current.generation + u32::from(anew && self.settings.had_blocks),
        })
    }

    fn withdraws_more_than(&self, earlier: &Self) -> bool {
        let before = earlier.withdrawn_carriages();
        self.withdrawn_carriages()
            .iter()
            .any(|carriage| !before.contains(carriage))
    }

    /// Each by its class's id and its name.
    fn withdrawn_carriages(&self) -> Vec<(&str, &str)> {
        let mut withdrawn = Vec::new();
        for class in &self.definition().classes {
            let carriages = class.carriages.iter().filter(|carriage| carriage.withdrawn);
            withdrawn.extend(carriages.map(|carriage| (class.id.as_str(), carriage.name.as_str())));
        }
        withdrawn
    }

    /// A sale that has been live stays so, however far its opening is put off.
    fn remember_first_opening(&mut self, live_since: Option<Timestamp>) {
        let opens_at = self.settings.opens_at.instant();
        let first = live_since.map_or(opens_at, |since| since.min(opens_at));
        self.settings.first_opens_at = None;
        if self.first_opens_at() != first {
            self.settings.first_opens_at = Some(first);
        }
    }

    /// The settings that cancel it for good.
    pub fn cancelled(&self, reason: Option<&str>, now: Timestamp) -> Result<Settings, Invalid> {
        if let Some(reason) = reason {
            text::check("reason", reason, 500)?;
        }
        let cancellation = Cancellation {
            at: now,
            reason: reason.map(str::to_owned),
        };
        Ok(Settings {
            cancellation: Some(cancellation),
            ..self.settings.next()
        })
    }

    /// Its tombstone, if nobody can still need it. Its reservations have their own say.
    pub fn deleted(&self, now: Timestamp) -> Result<Settings, Refusal> {
        let arrived = self
            .stops()
            .iter()
            .rev()
            .find_map(Stop::reached)
            .is_none_or(|at| at.instant() <= now);
        match self.phase(now) {
            _ if now < self.first_opens_at() => {}
            Phase::Cancelled => {}
            Phase::Closed if arrived => {}
            Phase::Closed => return Err(Refusal::InUse("this train has not arrived yet".to_owned())),
            _ => {
                return Err(Refusal::InUse(
                    "this sale has opened and not closed; cancel it first".to_owned(),
                ));
            }
        }
        Ok(Settings {
            deleted: true,
            cancellation: None,
            ..self.settings.next()
        })
    }

    /// What is allowed, but probably a mistake.
    pub fn warnings(&self) -> Vec<String> {
        let opens_at = self.settings.opens_at.instant();
        let never_sells = self.last_boarding().is_some_and(|stop| self.has_left(stop, opens_at));
        let warning = "opens_at: the train has left its last boarding stop by then, so nothing will be sold";
        let mut warnings: Vec<String> = never_sells.then(|| warning.to_owned()).into_iter().collect();

        let carriages = self.definition().classes.iter().flat_map(|class| &class.carriages);
        let fits_nothing = |protect: Protect| protect.min_legs as usize >= self.stops().len();
        for carriage in carriages
            .filter(|carriage| carriage.protect.is_some_and(fits_nothing))
            .take(10)
        {
            let why = "min_legs is more than the train has, so nothing in it is sold until that ends";
            warnings.push(format!("protect of carriage {}: {why}", carriage.name));
        }
        warnings
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::fixtures::{DEPARTURE, NOW, amend, goods, train, train_json, try_amend};

    fn stock(units: u32) -> Value {
        json!({"classes": [{"id": "standard", "stock": units, "price": 1000}]})
    }

    fn carriages(list: Value) -> Value {
        let mut classes = train_json()["classes"].take();
        classes[0]["carriages"] = list;
        json!({"classes": classes})
    }

    fn carriage(name: &str, seats: u32) -> Value {
        json!({"name": name, "seats": seats, "layout": "ABC_DF"})
    }

    #[test]
    fn more_stock_starts_a_new_block_and_moves_no_unit() {
        let sale = amend(&amend(&goods(json!({})), stock(101)), stock(200));
        let plan = sale.stock(None).unwrap().plan;
        let blocks: Vec<_> = (0..plan.blocks()).map(|block| plan.seats_of(block)).collect();
        assert_eq!(blocks, [0..64, 64..100, 100..101, 101..165, 165..200]);
    }

    #[test]
    fn a_new_carriage_gets_the_last_numbers_wherever_it_is_listed() {
        let listed = json!([carriage("0", 5), carriage("2", 20), carriage("1", 20)]);
        let sale = amend(&amend(&train(json!({})), carriages(listed)), json!({"name": "Renamed"}));
        let plan = sale.stock(None).unwrap().plan;
        assert_eq!(
            ["1", "2", "0"].map(|name| plan.find(name, "1A")),
            [Some(0), Some(20), Some(40)]
        );
        assert_eq!((plan.seats_of(0), plan.seats_of(1)), (0..40, 40..45));
    }

    #[test]
    fn what_a_live_sale_refuses_names_the_field_and_the_way() {
        for (sale, patch, field, way) in [
            (goods(json!({})), stock(50), "classes[0].stock", "block"),
            (
                goods(json!({})),
                json!({"classes": [{"id": "b", "stock": 1, "price": 1}]}),
                "classes",
                "withdrawn",
            ),
            (goods(json!({})), json!({"currency": "CHF"}), "currency", "another sale"),
            (goods(json!({})), json!({"kind": "train"}), "kind", "another sale"),
            (
                train(json!({})),
                json!({"real_name": true}),
                "real_name",
                "another sale",
            ),
            (
                train(json!({})),
                json!({"stops": [{"name": "A"}, {"name": "B"}]}),
                "stops",
                "`board`",
            ),
            (
                train(json!({})),
                carriages(json!([carriage("1", 20)])),
                "classes[0].carriages",
                "withdrawn",
            ),
            (
                train(json!({})),
                carriages(json!([carriage("1", 20), carriage("2", u32::MAX)])),
                "classes[0].carriages[1].seats",
                "reseat",
            ),
        ] {
            let Err(Refusal::Invalid(invalid)) = try_amend(&sale, patch, NOW) else {
                panic!("{field} was allowed")
            };
            assert!(invalid.field == field && invalid.detail.contains(way), "{invalid}");
        }
    }

    #[test]
    fn a_postponed_sale_is_live_only_if_it_had_been() {
        let tomorrow = json!({"opens_at": NOW.plus_seconds(86_400)});
        for (opened_in, may_shrink) in [(-60, false), (60, false), (61, true)] {
            let postponed = amend(
                &goods(json!({"opens_at": NOW.plus_seconds(opened_in)})),
                tomorrow.clone(),
            );
            assert_eq!(
                try_amend(&postponed, stock(5), NOW.plus_seconds(3600)).is_ok(),
                may_shrink,
                "{opened_in}"
            );
        }
    }

    #[test]
    fn an_old_revision_may_only_change_nothing() {
        let sale = amend(&goods(json!({})), json!({"name": "First", "revision": 0}));
        assert!(
            try_amend(&sale, json!({"name": "First", "revision": 0}), NOW)
                .unwrap()
                .is_none()
        );
        assert_eq!(
            try_amend(&sale, json!({"name": "Second", "revision": 0}), NOW).unwrap_err(),
            Refusal::Changed(1)
        );
    }

    #[test]
    fn a_train_is_deleted_before_it_opens_or_after_it_arrives() {
        let sale = train(json!({}));
        let may = |now| sale.deleted(now).is_ok();
        assert!(may(NOW.plus_seconds(-61)) && !may(NOW));
        assert!(!may(DEPARTURE.plus_seconds(3 * 3600 - 1)) && may(DEPARTURE.plus_seconds(3 * 3600)));
    }

    #[test]
    fn a_train_that_opens_after_it_has_run_gets_a_warning() {
        assert_eq!(train(json!({"opens_at": DEPARTURE})).warnings(), [""; 0]);
        assert_eq!(
            train(json!({"opens_at": DEPARTURE.plus_seconds(7200)}))
                .warnings()
                .len(),
            1
        );
    }
}
