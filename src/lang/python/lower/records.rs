//! What a class says of its fields: their types, and the methods that validate them.

use super::statements::dotted_name;
use super::{Lowering, children};
use crate::ir::{FieldForm, FieldType, Stage, Validator};
use crate::source::Range;
use crate::syntax::{Fields, Node};

pub(super) const VALIDATORS: [&str; 4] = [
    "field_validator",
    "validator",
    "model_validator",
    "root_validator",
];

/// `X`, of `Optional[X]`, `X | None` and `Annotated[X, …]`.
fn unwrapped(mut written: &str) -> &str {
    const MAX_WRAPPERS: usize = 4;
    for _ in 0..MAX_WRAPPERS {
        written = written.trim().trim_matches(['"', '\'']);
        written = written
            .strip_suffix("None")
            .and_then(|rest| rest.trim_end().strip_suffix('|'))
            .unwrap_or(written);
        written = match generic(written) {
            Some(("Optional", inner)) => inner,
            Some(("Annotated", inner)) => first_argument(inner),
            _ => written,
        };
    }
    written.trim()
}

fn first_argument(arguments: &str) -> &str {
    let mut depth = 0;
    let ends = |character| {
        depth += i32::from(character == '[') - i32::from(character == ']');
        character == ',' && depth == 0
    };
    arguments.split(ends).next().unwrap_or_default()
}

/// `List` and `X`, of `typing.List[X]`.
fn generic(written: &str) -> Option<(&str, &str)> {
    let (name, inner) = written.trim().strip_suffix(']')?.split_once('[')?;
    Some((name.rsplit('.').next()?, inner))
}

pub(super) fn field_type(name: &str, annotation: &str, at: Range) -> FieldType {
    let written = unwrapped(annotation);
    let (form, inner) = match generic(written) {
        Some(("list" | "List" | "Sequence" | "tuple" | "Tuple", inner)) => {
            (FieldForm::List, first_argument(inner))
        }
        Some(("dict" | "Dict" | "Mapping", inner)) => (
            FieldForm::Dictionary,
            inner.split_once(',').unwrap_or_default().1,
        ),
        None if written == "bool" => (FieldForm::Boolean, written),
        None if matches!(written, "int" | "PositiveInt" | "NonNegativeInt") => {
            (FieldForm::Integer, "")
        }
        _ => (FieldForm::One, written),
    };
    let inner = unwrapped(inner);
    let is_class = inner
        .chars()
        .all(|c| c.is_alphanumeric() || matches!(c, '_' | '.'))
        && inner
            .rsplit('.')
            .next()
            .is_some_and(|last| last.trim_start_matches('_').starts_with(char::is_uppercase));
    FieldType {
        name: name.into(),
        class: is_class.then(|| dotted_name(inner, at)),
        form,
    }
}

impl Lowering<'_> {
    /// `word` is the decorator's own name.
    pub(super) fn validator(&self, decorator: Node<'_>, word: &str) -> Validator {
        let list = decorator
            .named_child(0)
            .and_then(|call| call.field("arguments"));
        let mut validator = Validator {
            fields: Vec::new(),
            stage: Stage::After,
        };
        for argument in list.map(children).unwrap_or_default() {
            let written: String = self
                .text(argument)
                .chars()
                .filter(|c| !matches!(c, '"' | '\'' | ' '))
                .collect();
            if matches!(written.as_str(), "mode=before" | "pre=True") {
                validator.stage = Stage::Before;
            } else if argument.kind() == "string" && matches!(word, "field_validator" | "validator")
            {
                validator.fields.push(written.into());
            }
        }
        validator
    }

    /// Whether a validator's decorator says nothing but what [`Self::validator`] reads.
    pub(super) fn is_plain_validator(&self, decorator: Node<'_>) -> bool {
        let list = decorator
            .named_child(0)
            .and_then(|call| call.field("arguments"));
        list.map(children)
            .unwrap_or_default()
            .into_iter()
            .all(|argument| {
                let value = self.field_text(argument, "value").trim_matches(['"', '\'']);
                argument.kind() == "string"
                    || matches!(
                        (self.field_text(argument, "name"), value),
                        ("mode", "before" | "after")
                            | (
                                "pre" | "allow_reuse" | "skip_on_failure" | "check_fields",
                                _
                            )
                    )
            })
    }
}
