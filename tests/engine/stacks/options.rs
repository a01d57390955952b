//! Chooses a declaration's options, and makes transforms.

use serde_json::json;

use super::catalog::{PROVIDER, Values, is_component, is_managed, name_input, type_of};
use super::generate::{Generator, TEXTS, choices};
use super::program::{Effect, Expression, Id, Transform, literal};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    Parent,
    Provider,
    DeletedWith,
    ReplaceWith,
    DependsOn,
    Protect,
    Retain,
    DeleteFirst,
    Ignore,
    ReplaceOnChanges,
    Trigger,
    Import,
    Transform,
}

/// How many declarations in 100 start with each.
pub const CHANCES: [(Choice, usize); 13] = [
    (Choice::Parent, 10),
    (Choice::Provider, 50),
    (Choice::DeletedWith, 5),
    (Choice::ReplaceWith, 8),
    (Choice::DependsOn, 8),
    (Choice::Protect, 10),
    (Choice::Retain, 9),
    (Choice::DeleteFirst, 18),
    (Choice::Ignore, 10),
    (Choice::ReplaceOnChanges, 10),
    (Choice::Trigger, 7),
    (Choice::Import, 6),
    (Choice::Transform, 4),
];

impl Generator {
    pub fn fill_options(&mut self, id: Id) {
        for (choice, chance) in CHANCES {
            if self.dice.percent(chance) {
                self.set_option(id, choice, true);
            }
        }
    }

    /// Gives the option a value or takes it away, if the declaration can have it.
    pub fn set_option(&mut self, id: Id, choice: Choice, is_set: bool) {
        let declared = self.program.get_mut(id).clone();
        let (token, mut options) = (declared.token, declared.options);
        let flag = is_set.then(|| self.dice.percent(75));
        let managed = self.other(id, is_managed).filter(|_| is_set);
        let input = self
            .dice
            .pick(type_of(token).inputs)
            .map(|input| input.name)
            .filter(|_| is_set);
        match choice {
            _ if token == PROVIDER => {}
            Choice::Parent => {
                options.parent = self.other(id, |other| other != PROVIDER).filter(|_| is_set)
            }
            Choice::Provider if !token.starts_with("random:") => {
                options.provider = self.other(id, |other| other == PROVIDER).filter(|_| is_set);
            }
            Choice::DeletedWith => options.deleted_with = managed,
            Choice::DependsOn => options.depends_on = managed,
            Choice::Protect => options.protect = flag,
            Choice::Retain => options.retain_on_delete = flag,
            Choice::Transform if self.has_code() => {
                let own = (!is_component(token)).then_some(token);
                options.transforms = self.transform(own).filter(|_| is_set).into_iter().collect();
            }
            _ if is_component(token) => {}
            Choice::ReplaceWith => options.replace_with = managed,
            Choice::DeleteFirst => options.delete_before_replace = flag,
            Choice::Ignore => options.ignore_changes = input.into_iter().collect(),
            Choice::ReplaceOnChanges => {
                let path = if self.dice.percent(25) {
                    input.and(Some("*"))
                } else {
                    input
                };
                options.replace_on_changes = path.into_iter().collect();
            }
            Choice::Trigger => {
                options.replacement_trigger =
                    is_set.then(|| self.chosen(choices(r#"["v1", "v2", "v3"]"#), 30));
            }
            Choice::Import => options.import = self.import_id(id).filter(|_| is_set),
            Choice::Provider | Choice::Transform => {}
        }
        self.program.get_mut(id).options = options;
    }

    /// The fixed name of a type whose ID is its name, or the ID of a network.
    pub fn import_id(&mut self, id: Id) -> Option<Expression> {
        let declared = self.program.find(id)?;
        match super::catalog::short(declared.token) {
            "Vpc" if !self.program.group_of(id).has_key() => {
                Some(literal(format!("vpc-{}", self.fresh_word())))
            }
            "BucketV2" | "Role" | "Table" | "LogGroup" | "Parameter" => {
                let name = declared.inputs.get(name_input(declared.token)?)?;
                (!name.has_output()).then(|| name.clone())
            }
            _ => None,
        }
    }

    /// One for the given type, or else for a type that the program has.
    pub fn transform(&mut self, token: Option<&'static str>) -> Option<Transform> {
        let mut tokens: Vec<_> = self.program.declarations().map(|each| each.token).collect();
        tokens.retain(|token| is_managed(token));
        // A component's own resources come last, if it has any yet.
        let recent = &tokens[tokens.len().saturating_sub(3)..];
        let only = token.or(self.dice.pick(recent).copied())?;
        let input = self.dice.pick(type_of(only).inputs)?;
        let name = input.name;
        let effect = match (self.dice.below(10), &input.values) {
            (0..5, Values::OneOf(list)) => Effect::Input {
                name,
                value: self.dice.one_of(&choices(list)),
            },
            (0..5, Values::AnyText) => Effect::Input {
                name,
                value: json!(self.dice.one_of(&TEXTS)),
            },
            (0..5, Values::MapOfTexts) => Effect::Input {
                name,
                value: json!({"owner": self.dice.one_of(&TEXTS)}),
            },
            (0..7, _) => Effect::Ignore(name),
            _ => Effect::Flag {
                name: self
                    .dice
                    .one_of(&["protect", "retainOnDelete", "deleteBeforeReplace"]),
                value: self.dice.percent(80),
            },
        };
        Some(Transform {
            is_legacy: self.dice.percent(50),
            only,
            effect,
        })
    }
}
