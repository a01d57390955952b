//! Turns the plans for one attribute into an answer.

use crate::terraform::Effect;

/// Each answer says whether the plan replaced the resource, and is `None` if the plan told nothing.
#[derive(Default)]
pub struct Trials {
    /// An edit from one value to another, and the edit back.
    pub round_trips: Vec<[Option<bool>; 2]>,
    pub added: Option<bool>,
    pub removed: Option<bool>,
    /// SDKv2 reports an attribute's fixed flag on creation too, which rules that compare values mostly do not.
    pub lacks_fixed_flag: bool,
}

impl Trials {
    pub fn of_attribute(&self) -> Option<Effect> {
        let has = |answer| {
            self.round_trips
                .iter()
                .flatten()
                .any(|one| *one == Some(answer))
        };
        let has_both_directions = self
            .round_trips
            .iter()
            .any(|trip| trip.iter().all(Option::is_some));
        if !has(true) {
            return has_both_directions.then_some(Effect::InPlace);
        }
        let is_always = has_both_directions
            && !has(false)
            && !self.lacks_fixed_flag
            && self.added != Some(false);
        Some(if is_always {
            Effect::Always
        } else {
            Effect::Sometimes
        })
    }

    /// One entry says too little of others for the answer to be "always".
    pub fn of_block(&self) -> Option<Effect> {
        Some(if self.added? || self.removed == Some(true) {
            Effect::Sometimes
        } else {
            Effect::InPlace
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const YES: Option<bool> = Some(true);
    const NO: Option<bool> = Some(false);

    #[test]
    fn always_and_in_place_need_both_directions_and_no_exception() {
        for (round_trips, added, lacks_fixed_flag, expected) in [
            (vec![[YES, YES]], YES, false, Some(Effect::Always)),
            (
                vec![[YES, YES], [None, None]],
                None,
                false,
                Some(Effect::Always),
            ),
            (vec![[YES, NO]], None, false, Some(Effect::Sometimes)),
            (
                vec![[YES, YES], [NO, NO]],
                None,
                false,
                Some(Effect::Sometimes),
            ),
            (vec![[YES, None]], None, false, Some(Effect::Sometimes)),
            (vec![[YES, YES]], NO, false, Some(Effect::Sometimes)),
            (vec![[YES, YES]], None, true, Some(Effect::Sometimes)),
            (vec![[NO, NO]], YES, true, Some(Effect::InPlace)),
            (vec![[NO, None]], NO, true, None),
            (vec![], None, false, None),
        ] {
            let trials = Trials {
                round_trips,
                added,
                removed: None,
                lacks_fixed_flag,
            };
            assert_eq!(
                trials.of_attribute(),
                expected,
                "{:?}, added {added:?}",
                trials.round_trips
            );
        }
    }
}
