//! What a plan against a Terraform state may do that no step shows.

use crate::model::{Gap, Reason, Unchecked};
use crate::plan::progress::{Progress, Provision};

pub fn gaps(progress: &Progress<'_, '_>) -> Vec<Unchecked> {
    let Some(state) = progress.before.state.filter(|state| state.is_of_root()) else {
        return Vec::new();
    };
    let mut gaps = Vec::new();
    for address in state.deposed() {
        gaps.push((state.span.clone(), Gap::Deposed(address.clone())));
    }
    let mut with_leftovers = Vec::new();
    for (resource, decided) in progress.program.resources.iter().zip(&progress.decided) {
        if let Some(path) = &decided.leftover
            && decided.provision != Provision::Replaced
        {
            with_leftovers.push((resource, path));
        }
    }
    // Nearly every cloud resource has some, so one entry speaks for all.
    if let Some(&(first, path)) = with_leftovers.first() {
        let gap = Gap::OnlyInState {
            address: first.address.clone(),
            path: path.prefix(1).to_string(),
            others: with_leftovers.len() - 1,
        };
        gaps.push((first.span.clone(), gap));
    }
    for provider in &progress.program.providers {
        let settings = provider.settings.as_object();
        if settings.is_none_or(|settings| !settings.fields.is_empty())
            && !progress.before.resources.is_empty()
        {
            gaps.push((provider.span.clone(), Gap::UnrecordedSettings));
        }
    }
    let entry = |(span, gap)| Unchecked::new(span, Reason::Gap(gap));
    gaps.into_iter().map(entry).collect()
}
