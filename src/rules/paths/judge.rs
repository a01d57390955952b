//! Gives one string, with all its uses, to the rules in turn.

use super::{Input, Typed, Use, Verdict};
use crate::model::finding::Finding;
use crate::model::{Answer, OptionName, PathDoubt, Release, Role};
use crate::path::{PropertyPath, Step};
use crate::plan;
use crate::rules::{
    computed_ignore, conflicting_options, list_resized, malformed_path, option_on_component,
    set_element_path, shape_mismatch, unknown_property, unset_ignore, wildcard_on_list,
};
use crate::schema::{Fit, Major, Miss, MissKind};

/// A use that names nothing in its resource's schema.
struct Misfit<'a> {
    typed: Typed<'a>,
    miss: Miss,
}

/// The uses of a string, by how it fits each resource.
#[derive(Default)]
struct Fits<'a> {
    inputs: Vec<Input<'a>>,
    outputs: Vec<Typed<'a>>,
    misfits: Vec<Misfit<'a>>,
    /// Why it may fit a resource whose schema is not known.
    unseen: Option<PathDoubt>,
    /// Why a component of the program's own may hand it to a child that is not seen.
    kept: Option<PathDoubt>,
}

pub(super) fn judge(uses: &[Use<'_>]) -> Verdict {
    let Some(first) = uses.first() else {
        return Verdict::Fine;
    };
    let path = match &first.entry.path {
        Ok(path) if !path.0.is_empty() || first.entry.option == OptionName::ReplaceOnChanges => {
            path
        }
        _ => return malformed_path::check(first).into(),
    };
    if uses.iter().all(|on| on.resource.is_component()) {
        return option_on_component::check(uses);
    }
    if let Some(finding) = uses.iter().find_map(conflicting_options::check) {
        return finding.into();
    }
    if path.0 != [Step::Wildcard]
        && let Some(doubt) = uses.iter().find_map(of_other_major)
    {
        return Verdict::Unchecked(doubt);
    }
    if let Some(finding) = set_element_path::check_refused(first) {
        return finding.into();
    }
    let fits = Fits::of(uses, path);
    let doubt = fits.doubt();
    let may_reach_more = uses
        .iter()
        .any(|on| on.context.program.is_truncated && !on.is_inline());
    if !fits.inputs.is_empty() {
        return judge_inputs(&fits.inputs, doubt.is_some() || may_reach_more);
    }
    if let Some(doubt) = doubt {
        // A lone `*` is every input of any type.
        if path.0 == [Step::Wildcard] {
            return Verdict::Fine;
        }
        return Verdict::Unchecked(doubt.clone());
    }
    if may_reach_more {
        return Verdict::Unchecked(PathDoubt::BudgetHidesResources);
    }
    if !fits.outputs.is_empty() {
        return computed_ignore::check(&fits.outputs);
    }
    for Misfit { typed, .. } in &fits.misfits {
        if let Some(other) = typed.found.other_release_with(typed.path) {
            return Verdict::Unchecked(PathDoubt::FitsOtherVersion {
                checked: typed.release(),
                other: other.to_string(),
            });
        }
    }
    judge_misfits(&fits.misfits)
}

/// Between majors, attributes come and go and change their shape.
fn of_other_major(on: &Use<'_>) -> Option<PathDoubt> {
    let found = on.resource.found()?;
    if found.major() == Major::Same {
        return None;
    }
    Some(PathDoubt::OtherMajor {
        table: Release {
            provider: found.provider.clone(),
            version: found.version.clone(),
        },
        used: found.project_version.clone()?,
    })
}

impl<'a> Fits<'a> {
    fn of(uses: &[Use<'a>], path: &'a PropertyPath) -> Self {
        let mut fits = Self::default();
        for on in uses {
            // An SDK may translate the string for each type anew.
            fits.add(on, on.entry.path.as_ref().unwrap_or(path));
        }
        fits
    }

    fn add(&mut self, on: &Use<'a>, path: &'a PropertyPath) {
        if on.resource.is_component() {
            let doubt = match on.resource.role {
                Role::LocalComponent { .. } => &mut self.kept,
                _ => &mut self.unseen,
            };
            if doubt.is_none() {
                *doubt = option_on_component::doubt(on);
            }
            return;
        }
        let found = match &on.resource.type_info.schema {
            Ok(found) => found,
            Err(why) => {
                self.unseen
                    .get_or_insert_with(|| PathDoubt::NoSchema(why.clone()));
                return;
            }
        };
        let typed = Typed {
            on: *on,
            found,
            path,
        };
        match found.schema.fit(path) {
            Fit::Input(trail) => self.inputs.push(Input { typed, trail }),
            Fit::OutputOnly => self.outputs.push(typed),
            Fit::Miss(miss) => self.misfits.push(Misfit { typed, miss }),
        }
    }

    fn doubt(&self) -> Option<&PathDoubt> {
        if self.unseen.is_some() {
            return self.unseen.as_ref();
        }
        let kept = self.kept.as_ref()?;
        // A component that keeps its options may have other children, but a near miss on one that is seen is a typo.
        let is_typo = self.inputs.is_empty()
            && self.outputs.is_empty()
            && self
                .misfits
                .iter()
                .any(|misfit| is_near_miss(&misfit.typed))
            && matches!(judge_misfits(&self.misfits), Verdict::Wrong(_));
        if is_typo { None } else { Some(kept) }
    }
}

/// Which verdict speaks for a string that fits none of its resources. The highest does.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Wrong { is_near_miss: bool, depth: usize },
    Doubtful,
}

fn is_near_miss(typed: &Typed<'_>) -> bool {
    let schema = &typed.found.schema;
    let correction = super::correction::correct(schema, &typed.on.resource.inputs, typed.path);
    correction.is_some_and(|correction| correction.is_near)
}

fn judge_misfits(misfits: &[Misfit<'_>]) -> Verdict {
    let mut best: Option<(Rank, Verdict)> = None;
    for Misfit { typed, miss } in misfits {
        let (depth, verdict) = match miss.kind {
            MissKind::UnknownName => (miss.at, unknown_property::check(typed, miss)),
            _ => (miss.at + 1, shape_mismatch::check(typed, miss)),
        };
        let rank = match &verdict {
            Verdict::Wrong(_) => Rank::Wrong {
                is_near_miss: is_near_miss(typed),
                depth,
            },
            _ => Rank::Doubtful,
        };
        if best.as_ref().is_none_or(|(highest, _)| rank > *highest) {
            best = Some((rank, verdict));
        }
    }
    best.map_or(Verdict::Fine, |(_, verdict)| verdict)
}

fn judge_inputs(inputs: &[Input<'_>], may_reach_more: bool) -> Verdict {
    let Some(first) = inputs.first().map(|input| input.typed.on) else {
        return Verdict::Fine;
    };
    if let Some(finding) = inputs
        .iter()
        .find_map(|input| shape_mismatch::check_slip(&input.typed))
    {
        return finding.into();
    }
    if !may_reach_more && let Some(finding) = shape_mismatch::check_values(inputs) {
        return finding.into();
    }
    if first.entry.option != OptionName::IgnoreChanges {
        return Verdict::Fine;
    }
    if inputs
        .iter()
        .any(|input| input.typed.on.resource.is_incomplete)
    {
        return Verdict::Unchecked(PathDoubt::BudgetHidesValue);
    }
    if let Some(finding) = inputs.iter().find_map(fails_unedited) {
        return finding.into();
    }
    if let Some(finding) = inputs.iter().find_map(set_element_path::check) {
        return finding.into();
    }
    let verdict = wildcard_on_list::check(inputs);
    if !matches!(verdict, Verdict::Fine)
        || may_reach_more
        || first.resource.role == Role::TransformTarget
    {
        return verdict;
    }
    unset_ignore::check(inputs).map_or(Verdict::Fine, Verdict::from)
}

fn fails_unedited(input: &Input<'_>) -> Option<Finding> {
    let Typed { on, path, .. } = input.typed;
    if !on.entry.is_certain
        || plan::fails_unedited(on.resource, path, on.context.cli) != Answer::Yes
    {
        return None;
    }
    Some(list_resized::check_inapplicable(
        on.resource,
        on.entry,
        on.context.cli,
    ))
}
