//! Binary operators, equality and the joining of text.

use std::rc::Rc;

use super::Arithmetic;
use super::Machine;
use super::branches::{Truth, leaf_count};
use super::metering::over_budget;
use super::state::{MAX_ALTERNATIVES, MAX_STRING_BYTES};
use super::val::{V, Val};
use crate::ir::{Expr, Operator};
use crate::model::exact_number;
use crate::model::{Scalar, Symbol, TextPart};
use crate::source::Span;

impl Machine<'_> {
    pub(super) fn operate(
        &mut self,
        left: &Val,
        operator: Operator,
        right: &Expr,
        span: &Span,
    ) -> Val {
        let needs_right = match operator {
            Operator::And => self.truth(left),
            Operator::Or => self.truth(left).not(),
            Operator::Coalesce => self.is_nullish(left),
            Operator::Then => Truth::Known(true),
            _ => {
                let right = self.eval(right);
                return self.combine(left, operator, &right, span);
            }
        };
        let left_alone = |this: &mut Self| match (operator, this.settle(left)) {
            // What stops `&&` is falsy, so spreading it adds nothing.
            (Operator::And, val) if val.is_opaque() => {
                let is_false = Truth::Depends((this.symbol(&val), true));
                this.either(
                    is_false,
                    |_| Val::bool(false, span),
                    |_| Val::undefined(span),
                )
            }
            (_, val) => val,
        };
        self.either(needs_right, |this| this.eval(right), left_alone)
    }

    pub fn combine(&mut self, left: &Val, operator: Operator, right: &Val, span: &Span) -> Val {
        let truth = match operator {
            Operator::Equal | Operator::NotEqual => self.compare(left, Operator::Equal, right),
            Operator::LooseEqual | Operator::LooseNotEqual => {
                self.compare(left, Operator::LooseEqual, right)
            }
            Operator::HasKey => self.has_key(right, left),
            Operator::InstanceOf => self.is_instance(left, right),
            _ => {
                return self.each_pair(left, right, operator, span, &|this, left, right| {
                    this.calculate(left, operator, right, span)
                });
            }
        };
        if matches!(operator, Operator::NotEqual | Operator::LooseNotEqual) {
            truth.not()
        } else {
            truth
        }
        .to_val(span)
    }

    fn each_pair(
        &mut self,
        left: &Val,
        right: &Val,
        operator: Operator,
        span: &Span,
        apply: &dyn Fn(&mut Self, &Val, &Val) -> Val,
    ) -> Val {
        if leaf_count(left) * leaf_count(right) > MAX_ALTERNATIVES / 2 {
            return self.derive(operator, [left, right], span);
        }
        self.each(left, &mut |this, left| {
            this.each(right, &mut |this, right| apply(this, left, right))
        })
    }

    fn calculate(&mut self, left: &Val, operator: Operator, right: &Val, span: &Span) -> Val {
        if let Some(result) = self.runtime().operate(self, [left, right], operator, span) {
            return result;
        }
        let rules = self.semantics().arithmetic;
        let is_text = |val: &Val| matches!(val.kind, V::Text(_) | V::Scalar(Scalar::String(_)));
        if operator == Operator::Add
            && rules != Arithmetic::Exact
            && (is_text(left) || is_text(right))
        {
            return self.concat(left, right, span);
        }
        if rules == Arithmetic::JoinsCollections
            && let Some(joined) = self.join_collections(left, operator, right, span)
        {
            return joined;
        }
        if rules != Arithmetic::Exact
            && let (Some(a), Some(b)) = (left.as_str(), right.as_str())
            && a.is_ascii()
            && b.is_ascii()
            && let Some(order @ Scalar::Bool(_)) =
                arithmetic(f64::from(a.cmp(b) as i8), operator, 0.0)
        {
            return Val::new(V::Scalar(order), span);
        }
        let result = if rules == Arithmetic::Exact {
            exact_arithmetic(left, operator, right)
        } else {
            left.as_number()
                .zip(right.as_number())
                .and_then(|(a, b)| arithmetic(a, operator, b))
        };
        match result {
            Some(result) => Val::new(V::Scalar(result), span),
            None if matches!(operator, Operator::Add | Operator::Subtract)
                && left.is_opaque() != right.is_opaque() =>
            {
                self.derive_strict(operator, [left, right], span)
            }
            None => self.derive(operator, [left, right], span),
        }
    }

    fn join_collections(
        &mut self,
        left: &Val,
        operator: Operator,
        right: &Val,
        span: &Span,
    ) -> Option<Val> {
        if operator == Operator::Merge && (self.is_dictionary(left) || self.is_dictionary(right)) {
            let id = self.new_object_id();
            self.spread(id, left);
            self.spread(id, right);
            return Some(Val::new(V::Object(id), span));
        }
        if !matches!(left.kind, V::List(_)) && !matches!(right.kind, V::List(_)) {
            return None;
        }
        if matches!(operator, Operator::Add | Operator::Merge) {
            let entries = [self.entries(left), self.entries(right)].concat();
            return Some(self.new_list(entries, true, span));
        }
        self.note_escape(left);
        self.note_escape(right);
        None
    }

    /// By one of the two operators of equality.
    fn compare(&mut self, left: &Val, operator: Operator, right: &Val) -> Truth {
        let is_loose =
            operator == Operator::LooseEqual || self.semantics().equality == Operator::LooseEqual;
        if is_loose && right.is_nullish() {
            self.is_nullish(left)
        } else {
            self.equals_by(left, operator, right)
        }
    }

    /// As the language itself compares, in a search or a `switch`.
    pub(super) fn equals(&mut self, left: &Val, right: &Val) -> Truth {
        self.equals_by(left, self.semantics().equality, right)
    }

    fn equals_by(&mut self, left: &Val, operator: Operator, right: &Val) -> Truth {
        if matches!(right.kind, V::Undefined) {
            return self.is_undefined(left);
        }
        let answers = self.each_pair(
            left,
            right,
            Operator::Equal,
            &left.span,
            &|this, left, right| {
                let known = this
                    .transforms
                    .compare_with_probe(left, right)
                    .or_else(|| known_equality(left, right));

                let is_collection = |val: &Val| matches!(val.kind, V::List(_) | V::Object(_));
                let by_content = this.semantics().compares_by_content
                    && is_collection(left)
                    && is_collection(right);
                let known = match known {
                    Some(false) if by_content => this.have_same_content(left, right),
                    known => known,
                };
                let mut sides = [this.symbol(left), this.symbol(right)];
                sides.sort();
                known
                    .map_or_else(
                        || this.decide((Symbol::of((operator, sides)), true)),
                        Truth::Known,
                    )
                    .to_val(&left.span)
            },
        );
        self.truth(&answers)
    }

    /// `None` unless both are lists of known scalars, or one of two dictionaries is empty.
    fn have_same_content(&mut self, left: &Val, right: &Val) -> Option<bool> {
        if self.is_dictionary(left) && self.is_dictionary(right) {
            return match (self.truth(left), self.truth(right)) {
                (Truth::Known(a), Truth::Known(b)) if !(a && b) => Some(a == b),
                _ => None,
            };
        }
        let is_plain = |val: &Val| matches!(val.kind, V::List(id) if self.heap[id].mark.is_none());
        if !is_plain(left) || !is_plain(right) || !self.wants_all_resources() {
            return None;
        }
        let (left, right) = (self.known_items(left)?, self.known_items(right)?);
        let mut is_same = left.len() == right.len();
        for (left, right) in left.iter().zip(&right) {
            left.as_key().and(right.as_key())?;
            is_same &= known_equality(left, right)?;
        }
        Some(is_same)
    }

    pub fn has_key(&mut self, object: &Val, key: &Val) -> Truth {
        let answers = self.each(object, &mut |this, object| {
            let Some(val) = this.stored_under(object, key) else {
                return this.derive("has", [object, key], &key.span);
            };
            let is_there = this.test(&val, "is there", &mut |_, leaf| match leaf.kind {
                V::Unknown(_) => None,
                V::Missing => Some(false),
                _ => Some(true),
            });
            is_there.to_val(&key.span)
        });
        self.truth(&answers)
    }

    /// `None` if the object may have the key in some other way than as a field.
    fn stored_under(&self, object: &Val, key: &Val) -> Option<Val> {
        let V::Object(id) = object.kind else {
            return None;
        };
        let cell = &self.heap[id];
        if let Some(field) = cell.fields.get(&key.as_key()?) {
            return Some(field.val.clone());
        }
        let is_closed = cell.rest.is_none() && cell.class.is_none() && cell.resource.is_none();
        is_closed.then(|| Val::new(V::Missing, &key.span))
    }

    pub fn concat_all<'v>(
        &mut self,
        start: Val,
        parts: impl IntoIterator<Item = &'v Val>,
        span: &Span,
    ) -> Val {
        parts
            .into_iter()
            .fold(start, |text, part| self.concat(&text, part, span))
    }

    pub fn concat(&mut self, left: &Val, right: &Val, span: &Span) -> Val {
        self.each_pair(left, right, Operator::Add, span, &|this, left, right| {
            if matches!(left.kind, V::Secret(_)) || matches!(right.kind, V::Secret(_)) {
                return this.derive_strict("concat", [left, right], span);
            }
            let mut parts = this.text_parts(left);
            for part in this.text_parts(right) {
                match (parts.last_mut(), part) {
                    (Some(TextPart::Literal(last)), TextPart::Literal(next)) => {
                        *last = format!("{last}{next}").into()
                    }
                    (_, part) => parts.push(part),
                }
            }
            let size: usize = parts
                .iter()
                .map(|part| {
                    if let TextPart::Literal(text) = part {
                        text.len()
                    } else {
                        256
                    }
                })
                .sum();
            if !this.spend(if size > MAX_STRING_BYTES {
                usize::MAX
            } else {
                size / 1024
            }) {
                return over_budget(span);
            }
            match &parts[..] {
                [] => Val::string("", span),
                [TextPart::Literal(text)] => Val::string(text.clone(), span),
                _ => Val::new(V::Text(parts.into()), span),
            }
        })
    }

    fn text_parts(&mut self, val: &Val) -> Vec<TextPart> {
        match (&val.kind, val.as_key()) {
            (_, Some(text)) if text.is_empty() => Vec::new(),
            (_, Some(text)) => vec![TextPart::Literal(text)],
            (V::Text(parts), _) => parts.to_vec(),
            _ => vec![TextPart::Hole(self.symbol(val))],
        }
    }
}

/// `None` where a float may have lost the last digits of the result.
fn exact_arithmetic(left: &Val, operator: Operator, right: &Val) -> Option<Scalar> {
    const LEAST_ROUNDED: f64 = 1e15;
    let result = arithmetic(left.to_exact_number()?, operator, right.to_exact_number()?)?;
    let is_exact = match result {
        Scalar::Number(number) => {
            number.abs() < LEAST_ROUNDED && exact_number(&number.to_string()).is_some()
        }
        _ => true,
    };
    is_exact.then_some(result)
}

fn arithmetic(a: f64, operator: Operator, b: f64) -> Option<Scalar> {
    Some(match operator {
        Operator::Add => Scalar::Number(a + b),
        Operator::Subtract => Scalar::Number(a - b),
        Operator::Multiply => Scalar::Number(a * b),
        Operator::Divide => Scalar::Number(a / b),
        Operator::Remainder => Scalar::Number(a % b),
        Operator::Less => Scalar::Bool(a < b),
        Operator::LessOrEqual => Scalar::Bool(a <= b),
        Operator::Greater => Scalar::Bool(a > b),
        Operator::GreaterOrEqual => Scalar::Bool(a >= b),
        _ => return None,
    })
}

fn known_equality(left: &Val, right: &Val) -> Option<bool> {
    match (&left.kind, &right.kind) {
        // Such as `5` and `"5"`, which some operators convert.
        (V::Scalar(a), V::Scalar(b)) if a != b && a.to_string() == b.to_string() => None,
        (V::Scalar(a), V::Scalar(b)) => Some(a == b),
        (V::Missing | V::Undefined, V::Missing | V::Undefined) | (V::Null, V::Null) => Some(true),
        (V::List(a), V::List(b)) => Some(a == b),
        (V::Object(a), V::Object(b)) => Some(a == b),
        (V::Class(a), V::Class(b)) => Some(Rc::ptr_eq(a, b)),
        (V::External(a), V::External(b)) if a == b => Some(true),
        (V::Text(parts), V::Scalar(known)) | (V::Scalar(known), V::Text(parts))
            if !may_spell(parts, &known.to_string()) =>
        {
            Some(false)
        }
        (V::Text(_), V::Text(_) | V::Scalar(_))
        | (V::Scalar(_), V::Text(_))
        | (V::Function(_), V::Function(_)) => None,
        _ if left.is_opaque() || right.is_opaque() => None,
        _ => Some(false),
    }
}

/// Whether the start and the end of a text that is partly known fit this one.
fn may_spell(parts: &[TextPart], text: &str) -> bool {
    let starts =
        !matches!(parts.first(), Some(TextPart::Literal(start)) if !text.starts_with(&**start));
    let ends = !matches!(parts.last(), Some(TextPart::Literal(end)) if !text.ends_with(&**end));
    starts && ends
}
