//! The action that pulint plans for each case, held against what the engine did. No case is exempt.

use pulint::PlannedStep;
use pulint::plan::{Action, Failure, Order};

use crate::table::{Case, Outcome};

/// How many cases the engine gave each action, and how many of those pulint planned and left unknown.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub same: Tally,
    pub update: Tally,
    pub replace: Tally,
    /// A create and a delete, under two addresses.
    pub rename: Tally,
    pub fail: Tally,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub agreed: usize,
    pub unknown: usize,
}

impl Score {
    /// Counts the case, or says how the plan contradicts the engine.
    pub fn add(
        &mut self,
        case: &Case,
        outcome: &Outcome,
        steps: &[&PlannedStep],
    ) -> Result<(), String> {
        let own: Vec<&&PlannedStep> = steps
            .iter()
            .filter(|step| step.address.token().split(':').next() == case.token.split(':').next())
            .collect();
        let actions: Vec<&Action> = own.iter().map(|step| &step.action).collect();
        let expected = expected(case, outcome);
        if actions.len() != expected.len() {
            return Err(format!("{actions:?} are not {} steps", expected.len()));
        }
        let mut is_unknown = false;
        for (step, expected) in own.iter().zip(&expected) {
            let action = &step.action;
            let is_mild = matches!(expected, Expected::Same | Expected::Move | Expected::Update);
            if matches!(action, Action::Unknown(_)) || (step.may_be_same && is_mild) {
                is_unknown = true;
            } else if !expected.admits(action) {
                return Err(format!("{action:?} is planned in place of {expected:?}"));
            }
        }
        let tally = match expected[..] {
            [.., Expected::Fail(_)] => &mut self.fail,
            [Expected::Same | Expected::Move] => &mut self.same,
            [Expected::Update] => &mut self.update,
            [Expected::Replace(_)] => &mut self.replace,
            _ => &mut self.rename,
        };
        if is_unknown {
            tally.unknown += 1;
        } else {
            tally.agreed += 1;
        }
        Ok(())
    }

    /// As the cells of a row in docs/engine.md.
    pub fn cells(&self) -> Vec<String> {
        let tallies = [self.same, self.update, self.replace, self.rename, self.fail];
        let mut cells = Vec::new();
        for Tally { agreed, unknown } in tallies {
            cells.push(format!("{agreed} of {}", agreed + unknown));
        }
        let unknown: usize = tallies.iter().map(|tally| tally.unknown).sum();
        cells.push(unknown.to_string());
        cells
    }
}

#[derive(Clone, Copy, Debug)]
enum Expected {
    Same,
    Move,
    Create,
    Update,
    Replace(Order),
    Delete,
    Fail(Failure),
}

impl Expected {
    fn admits(self, action: &Action) -> bool {
        match (self, action) {
            (Self::Same, Action::Same)
            | (Self::Move, Action::Move { .. })
            | (Self::Create, Action::Create)
            | (Self::Update, Action::Update)
            | (Self::Delete, Action::Delete) => true,
            // The test provider asks for no order, except where it stands in for one that is known to.
            (Self::Replace(Order::CreateFirst), Action::Replace(Order::ByProvider)) => true,
            (Self::Replace(order), Action::Replace(planned)) => order == *planned,
            (Self::Fail(failure), Action::Fail(planned)) => failure == *planned,
            _ => false,
        }
    }
}

/// The engine's steps for the case's resource: the new address first, if it has two that nothing connects.
fn expected(case: &Case, outcome: &Outcome) -> Vec<Expected> {
    let is_renamed = case.rename.as_deref() == Some("bare");
    let step = match outcome {
        Outcome::Failed(cause) => Expected::Fail(match cause.as_str() {
            "ignore" => Failure::InapplicablePath,
            "malformed" => Failure::InvalidPath,
            "protected" => Failure::Protected,
            "refused" => Failure::Refused,
            other => panic!("no failure is known as {other}"),
        }),
        Outcome::Deployed(calls, _) => match calls.as_str() {
            "create,delete" if is_renamed => Expected::Delete,
            "create,delete" => Expected::Replace(Order::CreateFirst),
            "delete,create" => Expected::Replace(Order::DeleteFirst),
            "update" => Expected::Update,
            "same" if case.rename.is_some() => Expected::Move,
            "same" => Expected::Same,
            other => panic!("no action is known for {other}"),
        },
    };
    if is_renamed {
        vec![Expected::Create, step]
    } else {
        vec![step]
    }
}
