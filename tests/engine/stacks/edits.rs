//! Edits a generated program in one to three ways.

use serde_json::{Value, json};

use super::catalog::{PROFILES, PROVIDER, RETRIES, is_component, is_managed, type_of};
use super::generate::{Generator, KEYS, TEXTS, choices};
use super::options::{CHANCES, Choice};
use super::program::{Expression, Id, Program, Repeat, literal};
use super::write::{Language, files};

pub struct Case {
    pub language: Language,
    pub before: Program,
    pub after: Program,
    pub edits: Vec<&'static str>,
}

/// It is given the first version, and the declaration to work on. It may find nothing to change.
type Edit = fn(&mut Generator, &Program, Id);

/// Each with its name and weight.
pub const EDITS: [(&str, usize, Edit); 17] = [
    ("input", 30, |it, _, id| it.edit_input(id)),
    ("removal", 7, |it, _, id| it.remove(id)),
    ("addition", 2, |it, _, _| _ = it.add_group()),
    ("type", 3, |it, _, id| it.swap_type(id)),
    ("loop or condition", 14, |it, _, _| it.edit_repeat()),
    ("setting", 10, |it, _, _| it.edit_setting()),
    ("literal to setting", 2, |it, _, id| {
        it.move_into_setting(id)
    }),
    ("option", 12, |it, _, id| it.edit_option(id)),
    ("trigger", 6, |it, _, _| it.edit_trigger()),
    ("provider", 6, |it, _, id| it.edit_provider(id)),
    ("transform", 4, |it, _, id| it.edit_transform(id)),
    ("import", 8, |it, _, id| it.import(id)),
    ("name", 10, Generator::rename),
    ("parent", 5, Generator::reparent),
    ("into or out of a component", 6, Generator::wrap_or_unwrap),
    ("component type", 8, Generator::retype_component),
    ("second claim", 2, Generator::claim),
];

pub fn case(seed: usize) -> Case {
    let mut it = Generator::new(seed as u64);
    let before = it.program.clone();
    let wanted = it.dice.one_of(&[1, 1, 1, 1, 2, 2, 2, 3]);
    let (mut edits, mut focus) = (Vec::new(), 0);
    let written = files(&before, it.language);
    while edits.len() < wanted || files(&it.program, it.language) == written {
        // Options matter most where the same resource is edited too.
        if it.program.find(focus).is_none() || it.dice.percent(25) {
            let ids: Vec<Id> = it.program.declarations().map(|each| each.id).collect();
            // Earlier declarations have more that depends on them.
            let place = it
                .dice
                .below(ids.len().max(1))
                .min(it.dice.below(2 * ids.len().max(1)));
            focus = ids.get(place).copied().unwrap_or_else(|| it.add_group());
        }
        let weighted: Vec<_> = EDITS
            .iter()
            .flat_map(|edit| std::iter::repeat_n(edit, edit.1))
            .collect();
        let (name, _, edit) = it.dice.one_of(&weighted);
        let earlier = it.program.clone();
        edit(&mut it, &before, focus);
        it.mend();
        if it.program != earlier {
            edits.push(*name);
        }
    }
    Case {
        language: it.language,
        before,
        after: it.program,
        edits,
    }
}

impl Generator {
    fn edit_input(&mut self, id: Id) {
        let Some(input) = self
            .dice
            .pick(type_of(self.program.get_mut(id).token).inputs)
        else {
            return;
        };
        if !input.is_required && self.dice.percent(25) {
            self.program.get_mut(id).inputs.remove(input.name);
            return;
        }
        let value = self.value(id, input);
        self.program.get_mut(id).inputs.insert(input.name, value);
    }

    fn remove(&mut self, id: Id) {
        let place = self.program.place_of(id);
        let is_whole = is_component(self.program.get_mut(id).token);
        let group = &mut self.program.groups[place];
        group.resources.retain(|each| each.id != id);
        if is_whole || group.resources.is_empty() {
            self.program.groups.remove(place);
        }
    }

    fn swap_type(&mut self, id: Id) {
        if !is_managed(self.program.get_mut(id).token) {
            return;
        }
        let token = self.token_for(id);
        let declared = self.program.get_mut(id);
        declared.token = token;
        declared.inputs.clear();
        declared.options = Default::default();
        self.fill_inputs(id);
    }

    fn edit_repeat(&mut self) {
        let place = self.dice.below(self.program.groups.len());
        let repeat = match self.program.groups[place].repeat.clone() {
            None if self.has_code() && self.dice.percent(15) => {
                Repeat::If(self.chosen(choices("[true, false]"), 70))
            }
            None => return,
            Some(
                Repeat::Count(Expression::Setting(name))
                | Repeat::Keys(Expression::Setting(name))
                | Repeat::If(Expression::Setting(name)),
            ) => {
                return self.change_setting(&name);
            }
            Some(Repeat::Count(_)) => Repeat::Count(literal(self.dice.below(4))),
            Some(Repeat::Keys(_)) => Repeat::Keys(literal(json!(self.some_keys()))),
            Some(Repeat::If(old)) => Repeat::If(literal(old != literal(true))),
            Some(Repeat::Entries(mut entries)) => {
                let key = self.dice.one_of(&KEYS).to_owned();
                if entries.remove(&key).is_none() || self.dice.percent(40) {
                    entries.insert(key, self.dice.one_of(&TEXTS).to_owned());
                }
                Repeat::Entries(entries)
            }
        };
        self.program.groups[place].repeat = Some(repeat);
    }

    fn edit_setting(&mut self) {
        let (name, _) = self.dice.one_of(&self.domains);
        self.change_setting(&name);
    }

    /// In any of the three places, so a stronger one may hide the edit.
    fn change_setting(&mut self, name: &str) {
        let domain = self.domains.iter().find(|each| each.0 == name).unwrap();
        let value = self.dice.one_of(&domain.1);
        let Program {
            stack,
            environment,
            project,
            ..
        } = &mut self.program;
        let mut places = [stack, environment, project];
        let held = places
            .iter()
            .filter(|place| place.contains_key(name))
            .count();
        let place = &mut places[self.dice.one_of(&[0, 0, 1, 2, 2])];
        if held > 1 && self.dice.percent(40) {
            place.remove(name);
        } else if place.contains_key(name) || self.dice.percent(30) {
            place.insert(name.to_owned(), value);
        }
    }

    fn move_into_setting(&mut self, id: Id) {
        let inputs = self.program.get_mut(id).inputs.clone();
        for (input, value) in inputs {
            if let Expression::Literal(value) = value {
                let name = self.fresh_word();
                let setting = self.declare_setting(name, vec![value], None);
                self.program.get_mut(id).inputs.insert(input, setting);
                return;
            }
        }
    }

    fn edit_option(&mut self, id: Id) {
        let (choice, _) = self.dice.one_of(&CHANCES);
        let is_set = self.dice.percent(40);
        if choice != Choice::Parent {
            self.set_option(id, choice, is_set);
        }
    }

    fn edit_trigger(&mut self) {
        let found = self
            .program
            .declarations()
            .find(|each| each.options.replacement_trigger.is_some());
        if let Some(id) = found.map(|each| each.id) {
            self.set_option(id, Choice::Trigger, true);
        }
    }

    fn edit_provider(&mut self, id: Id) {
        let explicit = self
            .program
            .declarations()
            .find(|each| each.token == PROVIDER)
            .map(|each| each.id);
        match (self.dice.below(6), explicit) {
            (0..3, Some(provider)) => self.edit_input(provider),
            (0, None) => self.change_setting("aws:region"),
            (1, None) => {
                let (name, list) = self
                    .dice
                    .one_of(&[("aws:profile", PROFILES), ("aws:maxRetries", RETRIES)]);
                let value: Value = self.dice.one_of(&choices(list));
                self.program.stack.insert(name.into(), value);
            }
            (3..5, Some(_)) => {
                let is_set = self.program.get_mut(id).options.provider.is_none();
                self.set_option(id, Choice::Provider, is_set);
            }
            _ => {
                self.add_provider();
                self.set_option(id, Choice::Provider, true);
            }
        }
    }

    fn edit_transform(&mut self, id: Id) {
        if !self.has_code() {
            return;
        }
        if self.dice.percent(40) {
            let is_set = self.program.get_mut(id).options.transforms.is_empty();
            self.set_option(id, Choice::Transform, is_set);
        } else if self.program.transforms.pop().is_none() || self.dice.percent(50) {
            let transform = self.transform(None);
            self.program.transforms.extend(transform);
        }
    }

    /// Adopts a new resource, or names an ID on one that is there, perhaps in place of an alias.
    fn import(&mut self, mut id: Id) {
        match self.dice.below(4) {
            0 => {}
            1 if self.import_id(id).is_some() => {
                let name = self.fresh_name(self.program.place_of(id));
                self.program.get_mut(id).name = name;
            }
            _ => {
                let unchanged = (self.program.clone(), self.domains.clone());
                id = self.add_group();
                if self.import_id(id).is_none() {
                    (self.program, self.domains) = unchanged;
                    return;
                }
            }
        }
        self.set_option(id, Choice::Import, true);
    }

    /// Takes out every reference to what is gone, out of scope or of another type now.
    fn mend(&mut self) {
        let ids: Vec<Id> = self.program.declarations().map(|each| each.id).collect();
        for id in ids {
            let in_scope: Vec<_> = self
                .program
                .in_scope(id)
                .iter()
                .map(|each| (each.id, each.token))
                .collect();
            let token_of = |id: Id| in_scope.iter().find(|each| each.0 == id).map(|each| each.1);
            let declared = self.program.get_mut(id);
            for value in declared.inputs.values_mut() {
                value.walk(&mut |part| {
                    let inner = if let Expression::Applied { to, .. } = &*part {
                        &**to
                    } else {
                        &*part
                    };
                    if let Expression::Output { of, name } = inner
                        && !token_of(*of).is_some_and(|token| type_of(token).outputs.contains(name))
                    {
                        *part = literal("existing");
                    }
                });
            }
            let options = &mut declared.options;
            let mut references = vec![
                &mut options.parent,
                &mut options.provider,
                &mut options.deleted_with,
                &mut options.replace_with,
                &mut options.depends_on,
            ];
            references.extend(options.aliases.iter_mut().map(|alias| &mut alias.parent));
            for reference in references {
                *reference = reference.filter(|id| token_of(*id).is_some());
            }
        }
    }
}
