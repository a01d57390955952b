//! Rewrites the outputs in one value. An output that is kept becomes the same in both versions, and one that changes
//! becomes its new value, or one that equals no other.

use std::sync::Arc;

use super::Through;
use super::names::fixed_name;
use super::outputs::{Output, is_named, is_whole_output, repeated_input};
use super::progress::{Progress, Provision};
use crate::model::{
    Bond, Comparison, Kind, Origin, Reference, Resource, Source, Symbol, Target, TextPart, Unknown,
    Value,
};
use crate::schema::facts;
use crate::source::Span;

/// Outputs that repeat inputs can be chained to any depth and breadth.
const MAX_OUTPUTS_FOLLOWED: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Old,
    New,
}

pub(super) struct Substitution<'s, 'a> {
    progress: &'s Progress<'a, 's>,
    outputs_left: usize,
    /// The first thing that was found to change the new value.
    pub through: Option<Through>,
}

fn fresh() -> Symbol {
    Symbol::of_source(Source::Fresh, Symbol::unique())
}

impl Progress<'_, '_> {
    /// Whether the source is sure to give what it gave before.
    pub(super) fn is_quiet(&self, source: &Source) -> bool {
        match source {
            Source::Output(target, _) | Source::Resource(target) | Source::Awaited(target) => self
                .new_with(*target)
                .iter()
                .all(|index| self.provision(*index) == Provision::Kept),
            Source::Many => self.first_changed().is_none(),
            Source::Clock | Source::Random | Source::Fresh => false,
        }
    }
}

impl<'s, 'a> Substitution<'s, 'a> {
    pub fn new(progress: &'s Progress<'a, 's>) -> Self {
        Self {
            progress,
            outputs_left: MAX_OUTPUTS_FOLLOWED,
            through: None,
        }
    }

    pub fn in_old(&mut self, value: &mut Value) {
        self.rewrite(value, Side::Old);
    }

    pub fn in_new(&mut self, value: &mut Value) {
        self.rewrite(value, Side::New);
    }

    fn rewrite(&mut self, value: &mut Value, side: Side) {
        let is_new = side == Side::New;
        match &mut value.kind {
            Kind::Reference(reference) => {
                let (index, attribute) = (reference.resource, Arc::clone(&reference.attribute));
                *value = self.output(index, &attribute, side, &value.span);
            }
            Kind::Text(parts) => value.kind = self.text(&Arc::clone(parts), side, &value.span),
            Kind::List(list) => {
                for item in &mut list.items {
                    self.rewrite(&mut item.value, side);
                    if is_new && let Some(condition) = &mut item.condition {
                        *condition = self.derived(*condition, false);
                    }
                }
            }
            Kind::Object(object) => {
                for field in object.fields.values_mut() {
                    self.rewrite(&mut field.value, side);
                }
                if is_new && let Some(rest) = &mut object.rest {
                    rest.symbol = self.derived(rest.symbol, false);
                }
            }
            Kind::OneOf(options, chooser) => {
                for option in options {
                    self.rewrite(option, side);
                }
                if is_new {
                    *chooser = self.derived(*chooser, false);
                }
            }
            Kind::Secret(symbol) | Kind::Unknown(Unknown { symbol, .. }) if is_new => {
                *symbol = self.derived(*symbol, true);
            }
            Kind::Secret(_) | Kind::Unknown(_) | Kind::Absent | Kind::Scalar(_) => {}
        }
    }

    fn text(&mut self, parts: &[TextPart], side: Side, span: &Span) -> Kind {
        let mut joined = Vec::new();
        for part in parts {
            let TextPart::Hole(hole) = part else {
                push_part(&mut joined, part.clone());
                continue;
            };
            match self.output_in(*hole, side) {
                Some((index, attribute)) => {
                    push_value(&mut joined, &self.output(index, &attribute, side, span))
                }
                None if side == Side::New => joined.push(TextPart::Hole(self.derived(*hole, true))),
                None => joined.push(part.clone()),
            }
        }
        match &joined[..] {
            [TextPart::Literal(text)] => Value::from_json(&(&**text).into(), span).kind,
            _ => Kind::Text(joined.into()),
        }
    }

    /// The output that a hole is, if only one resource can be meant.
    fn output_in(&self, hole: Symbol, side: Side) -> Option<(usize, Arc<str>)> {
        let sources = hole.sources();
        let ([Source::Output(target, attribute)], Bond::Itself) = (&*sources, hole.bond()) else {
            return None;
        };
        let indexes = match side {
            Side::Old => self.progress.old_with(*target),
            Side::New => self.progress.new_with(*target),
        };
        match indexes {
            [only] => Some((*only, Arc::clone(attribute))),
            _ => None,
        }
    }

    fn output(&mut self, index: usize, attribute: &Arc<str>, side: Side, span: &Span) -> Value {
        let Some(left) = self.outputs_left.checked_sub(1) else {
            return Value::unknown(Origin::OverBudget, span.clone());
        };
        self.outputs_left = left;
        let value = match side {
            Side::Old => self.old_output(index, attribute, span),
            Side::New => self.new_output(index, attribute, span),
        };
        value.unwrap_or_else(|| Value::unknown(Origin::Resource, span.clone()))
    }

    fn old_output(&mut self, index: usize, attribute: &Arc<str>, span: &Span) -> Option<Value> {
        let earlier = self.progress.before.resources.get(index)?;
        let Some(resource) = earlier.resource else {
            return earlier.attribute(attribute, span);
        };
        if let Some((path, input)) = repeated_input(resource, attribute)
            && is_whole_output(resource, &path, input)
        {
            return Some(self.rewritten(input, Side::Old));
        }
        if is_named(resource, attribute) {
            return self.named(resource, attribute, Side::Old);
        }
        Some(reference(index, resource.symbol(), attribute, span))
    }

    fn new_output(&mut self, index: usize, attribute: &Arc<str>, span: &Span) -> Option<Value> {
        let output = self.progress.output(index, attribute);
        if !matches!(output, Output::Kept) && self.through.is_none() {
            self.through = self.progress.upstream(index).map(Through::Resource);
        }
        let resource = self.progress.program.resources.get(index)?;
        match output {
            Output::Kept => self.kept(index, attribute, span),
            Output::Repeats(input) => Some(self.rewritten(input, Side::New)),
            Output::Named => self.named(resource, attribute, Side::New),
            Output::Fresh => Some(reference(index, fresh(), attribute, span)),
            Output::Unknown => None,
        }
    }

    fn kept(&mut self, index: usize, attribute: &Arc<str>, span: &Span) -> Option<Value> {
        let earlier = self.progress.earlier(index)?;
        if earlier.marks().is_some() {
            return earlier.attribute(attribute, span);
        }
        if earlier.deployed.is_some() {
            // A state's outputs may hold secrets, so only an identifier is put in. The rest is compared where it lies.
            let resource = self.progress.program.resources.get(index)?;
            return match earlier.output(attribute) {
                Some(stored) if facts::is_identifier(attribute) => Some(Value {
                    span: span.clone(),
                    ..stored
                }),
                _ => Some(reference(index, resource.symbol(), attribute, span)),
            };
        }
        let mut value = self.old_output(self.progress.pairing.old_of(index)?, attribute, span)?;
        value.span = span.clone();
        if let Kind::Reference(reference) = &mut value.kind {
            reference.resource = index;
        }
        Some(value)
    }

    fn rewritten(&mut self, value: &Value, side: Side) -> Value {
        let mut value = value.clone();
        self.rewrite(&mut value, side);
        value
    }

    /// Text that is the same exactly when the name and its scope are.
    fn named(&mut self, resource: &Resource, attribute: &str, side: Side) -> Option<Value> {
        let naming = facts::naming(resource.token())?;
        let name = self.rewritten(fixed_name(resource)?, side);
        if attribute == "id" && facts::id_is_name(resource.token()) {
            return Some(name);
        }
        let mut around = Symbol::of((naming.kind, attribute));
        for input in &naming.scope {
            let scope = self.rewritten(&resource.inputs.field_or_absent(input), side);
            around = Symbol::of((around, scope.fingerprint()));
        }
        let mut parts = vec![TextPart::Hole(around)];
        if let Some(input) = facts::input_in_output(resource.token(), attribute) {
            let mut written = self.rewritten(&resource.inputs.field_or_absent(input), side);
            if let (Kind::Absent, Some(default)) =
                (&written.kind, facts::input_default(resource.token(), input))
            {
                written = Value::from_json(&default.value, &written.span);
            }
            push_value(&mut parts, &written);
        }
        push_value(&mut parts, &name);
        Some(Value {
            kind: Kind::Text(parts.into()),
            span: name.span,
        })
    }

    /// For a new value that is computed from its sources in a way that is not followed.
    pub fn derived(&mut self, symbol: Symbol, may_be_fresh: bool) -> Symbol {
        if !symbol.has_sources() {
            return symbol;
        }
        let mut change = Comparison::Same;
        for source in symbol.sources().iter() {
            change = change.max(self.change_of(source));
        }
        match change {
            Comparison::Same => symbol,
            Comparison::Changed if may_be_fresh && symbol.bond() != Bond::Loose => fresh(),
            Comparison::Changed | Comparison::Maybe => Symbol::unique(),
        }
    }

    fn change_of(&mut self, source: &Source) -> Comparison {
        if self.progress.is_quiet(source) {
            return Comparison::Same;
        }
        match source {
            Source::Output(target, attribute) => self.agreed(*target, |this, index| {
                this.change_of_output(index, attribute)
            }),
            Source::Resource(target) => self.agreed(*target, |_, _| Comparison::Maybe),
            Source::Awaited(target) => self.agreed(*target, |this, index| {
                let is_pending = matches!(
                    this.progress.provision(index),
                    Provision::Updated | Provision::Replaced | Provision::Created
                );
                Comparison::changed_if(is_pending)
            }),
            Source::Many => {
                let first = self
                    .progress
                    .first_changed()
                    .and_then(|index| self.progress.upstream(index));
                self.through = self.through.take().or(first.map(Through::Resource));
                Comparison::Maybe
            }
            Source::Clock | Source::Random => {
                self.through.get_or_insert(Through::Chance);
                Comparison::Changed
            }
            Source::Fresh => Comparison::Changed,
        }
    }

    /// What holds whichever of the resources with one type and name is meant.
    fn agreed(
        &mut self,
        target: Target,
        change: impl Fn(&mut Self, usize) -> Comparison,
    ) -> Comparison {
        let mut agreed = None;
        for &index in self.progress.new_with(target) {
            let own = match self.progress.provision(index) {
                Provision::Kept => Comparison::Same,
                _ => change(self, index),
            };
            if own != Comparison::Same && self.through.is_none() {
                self.through = self.progress.upstream(index).map(Through::Resource);
            }
            agreed = Some(if agreed.is_none_or(|agreed| agreed == own) {
                own
            } else {
                Comparison::Maybe
            });
        }
        agreed.unwrap_or(Comparison::Same)
    }

    pub fn change_of_output(&mut self, index: usize, attribute: &Arc<str>) -> Comparison {
        if matches!(self.progress.output(index, attribute), Output::Kept) {
            return Comparison::Same;
        }
        let span = &self.progress.program.resources[index].span;
        let new = self.output(index, attribute, Side::New, span);
        match self.progress.pairing.old_of(index) {
            Some(earlier) => {
                let old = self.output(earlier, attribute, Side::Old, span);
                old.compare(&new)
                    .max(self.progress.changed_if_apart(&old, &new))
            }
            None => Comparison::changed_if(new.is_fresh()),
        }
    }
}

pub(super) fn reference(
    resource: usize,
    target: Symbol,
    attribute: &Arc<str>,
    span: &Span,
) -> Value {
    let reference = Reference {
        resource,
        target,
        attribute: Arc::clone(attribute),
        input: None,
    };
    Value {
        kind: Kind::Reference(reference),
        span: span.clone(),
    }
}

fn push_value(parts: &mut Vec<TextPart>, value: &Value) {
    match &value.kind {
        Kind::Scalar(scalar) => push_part(parts, TextPart::Literal(scalar.to_string().into())),
        Kind::Text(own) => {
            for part in own.iter() {
                push_part(parts, part.clone());
            }
        }
        _ if value.is_fresh() => parts.push(TextPart::Hole(fresh())),
        _ => parts.push(TextPart::Hole(value.fingerprint())),
    }
}

fn push_part(parts: &mut Vec<TextPart>, part: TextPart) {
    /// Past this, a repeated input is no longer spelt out.
    const MAX_BYTES: usize = 1 << 16;
    match (parts.last_mut(), part) {
        (Some(TextPart::Literal(last)), TextPart::Literal(next)) if last.len() < MAX_BYTES => {
            *last = format!("{last}{next}").into();
        }
        (_, part) => parts.push(part),
    }
}
