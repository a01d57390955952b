//! Transforms also reach the resources that a package declares out of sight, where they cannot be applied. What they
//! are is noted instead, so that an edit to one shows.

use rustc_hash::FxHashSet;

use super::{Transform, reaching};
use crate::eval::{Args, Machine, Val};
use crate::model::{NoSchema, Resource, Role, Symbol, UnreadKind};

pub(super) fn note(machine: &mut Machine<'_>) {
    let stack_wide = machine.transforms.stack_wide.clone();
    let of_stack = symbol_of(machine, &stack_wide);
    for index in 0..machine.transforms.by_resource.len() {
        if may_have_unseen_children(&machine.registry.resources()[index]) {
            let mut own = reaching(machine, index);
            own.retain(|transform| transform.owner.is_some());
            let symbols = [symbol_of(machine, &own), of_stack];
            let has_any = symbols.iter().any(Option::is_some);
            machine.registry.resources_mut()[index].options.transforms =
                has_any.then(|| Symbol::of(symbols));
        }
    }
    if let Some(transforms) = of_stack {
        for (unread, _) in &mut machine.passed.notes().unread {
            if matches!(unread.kind, UnreadKind::Call | UnreadKind::Repeat) {
                unread.symbol = Symbol::of((unread.symbol, transforms));
            }
        }
    }
}

/// Stands for what the resources among a call's arguments would give to those that it declares: as parents, their
/// options and transforms, and as providers, their settings.
pub fn inherited_through(machine: &mut Machine<'_>, args: &Args) -> Symbol {
    let mut inherited = Symbol::of("inherited");
    if !machine.has_counterpart() {
        return inherited;
    }
    let mut pending: Vec<Val> = args.vals().cloned().collect();
    let mut seen = FxHashSet::default();
    while let Some(val) = pending.pop() {
        for index in machine.resources_in(&val) {
            let Some(of_resource) = machine
                .transforms
                .by_resource
                .get(index)
                .filter(|_| seen.insert(index))
            else {
                continue;
            };
            let (own, options) = (of_resource.own.clone(), of_resource.options.clone());
            let resource = &machine.registry.resources()[index];
            let settings = resource
                .provided_package()
                .map(|_| resource.inputs.fingerprint());
            inherited = Symbol::of((
                inherited,
                settings,
                symbol_of(machine, &own),
                machine.symbol(&options),
            ));
            // Its own parent and providers are among its options.
            pending.push(options);
        }
    }
    inherited
}

/// A class that no schema describes may be a component.
fn may_have_unseen_children(resource: &Resource) -> bool {
    let is_undescribed = matches!(
        resource.type_info.schema,
        Err(NoSchema::Missing(_) | NoSchema::UnfollowedClass(_))
    );
    matches!(resource.role, Role::PackagedComponent { .. })
        || (is_undescribed && resource.provided_package().is_none())
}

fn symbol_of(machine: &mut Machine<'_>, transforms: &[Transform]) -> Option<Symbol> {
    let mut all = None;
    for transform in transforms {
        let function = machine.with_own_budget(&transform.function.span, |machine| {
            machine.on_behalf_of(&transform.module, |machine| {
                machine.symbol(&transform.function)
            })
        });
        all = Some(Symbol::of((
            all,
            function,
            transform.route,
            transform.condition,
            &transform.only_type,
        )));
    }
    all
}
