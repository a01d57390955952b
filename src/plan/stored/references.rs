//! Puts in place of each reference the state's value, or what the plan makes of it.
//!
//! A value that is computed from attributes, as by `jsonencode`, is taken from a second evaluation, in which every
//! reference has the state's value. It is the right one as long as the plan keeps those attributes.

use rustc_hash::FxHashMap;

use super::secrets::is_secret_attribute;
use crate::model::{Address, Kind, Program, Resource, Source, Symbol, Value};
use crate::path::{PropertyPath, Step};
use crate::plan::pairing::Pairing;
use crate::plan::progress::Progress;
use crate::plan::substitute::Substitution;
use crate::plan::{Before, Earlier, Through};
use crate::source::Span;

/// The state's instances, by the addresses that the program gives them.
pub struct StoredValues<'a>(FxHashMap<&'a Address, &'a Earlier<'a>>);

impl<'a> StoredValues<'a> {
    pub fn new(before: &'a Before<'a>, program: &'a Program) -> Self {
        let pairing = Pairing::new(&before.resources, program);
        let mut instances = FxHashMap::default();
        for (index, resource) in program.resources.iter().enumerate() {
            if let Some(earlier) = pairing.old_of(index) {
                instances.insert(&resource.address, &before.resources[earlier]);
            }
        }
        Self(instances)
    }

    /// Only a scalar: a stored collection does not say whether it is a set.
    pub fn get(&self, address: &Address, attribute: &str, span: &Span) -> Option<Value> {
        let value = self.0.get(address)?.attribute(attribute, span)?;
        matches!(value.kind, Kind::Scalar(_)).then_some(value)
    }
}

/// A resource's inputs, and the places in them that change, or may, by something else than an edit of their own.
pub struct Written {
    pub inputs: Value,
    pub reached: Vec<(PropertyPath, Through)>,
}

impl Progress<'_, '_> {
    pub(in crate::plan) fn written(&self, resource: &Resource) -> Written {
        let (mut inputs, mut reached) = (resource.inputs.clone(), Vec::new());
        let settled = self.before.settled.get(&resource.address).copied();
        self.fill(
            &mut inputs,
            settled,
            &PropertyPath(Vec::new()),
            &mut reached,
        );
        Written { inputs, reached }
    }

    /// `settled` is the same part of the second evaluation.
    fn fill(
        &self,
        value: &mut Value,
        settled: Option<&Value>,
        path: &PropertyPath,
        reached: &mut Vec<(PropertyPath, Through)>,
    ) {
        match &mut value.kind {
            Kind::Object(object) if object.rest.is_none() => {
                for (key, field) in &mut object.fields {
                    let settled = settled.map(|settled| settled.field_or_absent(key));
                    let path = path.child(Step::key(key));
                    self.fill(&mut field.value, settled.as_ref(), &path, reached);
                }
                object
                    .fields
                    .retain(|_, field| !matches!(field.value.kind, Kind::Absent));
            }
            Kind::List(list) if list.known_length().is_some() => {
                let length = list.known_length();
                for (index, item) in list.items.iter_mut().enumerate() {
                    let settled = settled.and_then(|settled| match &settled.kind {
                        Kind::List(other) if other.known_length() == length => {
                            Some(&other.items.get(index)?.value)
                        }
                        _ => None,
                    });
                    let path = path.child(Step::Index(index as i64));
                    self.fill(&mut item.value, settled, &path, reached);
                }
            }
            _ => {
                if let Some(known) = settled.and_then(|settled| self.if_kept(value, settled)) {
                    *value = known;
                    return self.fill(value, None, path, reached);
                }
                let mut substitution = Substitution::new(self);
                substitution.in_new(value);
                reached.extend(substitution.through.map(|through| (path.clone(), through)));
            }
        }
    }

    fn if_kept(&self, value: &Value, settled: &Value) -> Option<Value> {
        let symbol = value.fingerprint();
        let is_computed = symbol.has_sources() && !matches!(value.kind, Kind::Reference(_));
        if !is_computed || Substitution::new(self).derived(symbol, false) != symbol {
            return None;
        }
        if !symbol
            .sources()
            .iter()
            .any(|source| self.may_be_secret(source))
        {
            return Some(settled.clone());
        }
        let kind = match &settled.kind {
            Kind::Scalar(scalar) => Kind::Secret(Symbol::of_known(&scalar.to_string())),
            Kind::Secret(symbol) => Kind::Secret(*symbol),
            _ => return None,
        };
        let span = value.span.clone();
        Some(Value { kind, span })
    }

    fn may_be_secret(&self, source: &Source) -> bool {
        let Source::Output(target, attribute) = source else {
            return true;
        };
        self.new_with(*target).iter().any(|&index| {
            let resource = &self.program.resources[index];
            self.earlier(index)
                .is_some_and(|old| is_secret_attribute(old, resource, attribute))
        })
    }
}
