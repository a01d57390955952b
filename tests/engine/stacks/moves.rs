//! The edits that change a URN, with an alias that is right, wrong or missing.

use super::catalog::{COMPONENTS, is_managed};
use super::generate::Generator;
use super::options::Choice;
use super::program::{Alias, Expression, Group, Id, Local, PROJECT, Program, STACK, literal};

/// The URN of a declaration, with the stack as it is given.
fn urn(program: &Program, id: Id, stack: Expression) -> Vec<Expression> {
    let declared = program.find(id).unwrap();
    let mut types = vec![declared.token];
    let mut ancestor = program.parent_of(id);
    while let Some(parent) = ancestor {
        types.insert(0, program.find(parent).unwrap().token);
        ancestor = program.parent_of(parent);
    }
    let mut parts = vec![
        literal("urn:pulumi:"),
        stack,
        literal(format!("::{PROJECT}::{}::", types.join("$"))),
    ];
    parts.extend(declared.name.clone());
    parts
}

impl Generator {
    /// `in_parts` is the alias that names only what this edit changed.
    fn add_alias(&mut self, before: &Program, id: Id, in_parts: Alias) {
        if before.find(id).is_none() {
            return;
        }
        let whole = |stack| Alias {
            urn: urn(before, id, stack),
            ..Alias::default()
        };
        let alias = match self.dice.below(20) {
            0..5 => return,
            5..7 => whole(literal(STACK)),
            7..9 => whole(Expression::Local(Local::Stack)),
            9 => whole(literal("dev")),
            10 => Alias {
                stack: Some(self.dice.one_of(&[STACK, "dev"])),
                ..in_parts
            },
            11 => Alias {
                name: self.fresh_name(self.program.place_of(id)),
                ..in_parts
            },
            _ => in_parts,
        };
        self.program.get_mut(id).options.aliases.push(alias);
    }

    pub fn rename(&mut self, before: &Program, id: Id) {
        let place = self.program.place_of(id);
        let (old, new) = (
            self.program.get_mut(id).name.clone(),
            self.fresh_name(place),
        );
        // A component's resources may be named after it.
        for declared in self.program.groups[place].declarations_mut() {
            if let Some(rest) = declared.name.strip_prefix(&old[..]) {
                declared.name = [&new[..], rest].concat();
            }
        }
        self.add_alias(
            before,
            id,
            Alias {
                name: old,
                ..Alias::default()
            },
        );
    }

    pub fn reparent(&mut self, before: &Program, id: Id) {
        let old = self.program.parent_of(id);
        let is_set = self.dice.percent(70);
        self.set_option(id, Choice::Parent, is_set);
        if self.program.parent_of(id) != old {
            self.add_alias(
                before,
                id,
                Alias {
                    parent: old,
                    no_parent: old.is_none(),
                    ..Alias::default()
                },
            );
        }
    }

    pub fn wrap_or_unwrap(&mut self, before: &Program, id: Id) {
        let place = self.program.place_of(id);
        let members = self.program.groups[place].resources.clone();
        if !self.has_code() || !is_managed(members[0].token) {
            return;
        }
        if self.program.groups[place].component.take().is_some() {
            for member in members {
                if before.find(member.id).is_some() && self.dice.percent(70) {
                    let urn = urn(before, member.id, Expression::Local(Local::Stack));
                    let aliases = &mut self.program.get_mut(member.id).options.aliases;
                    aliases.push(Alias {
                        urn,
                        ..Alias::default()
                    });
                }
            }
            return;
        }
        let component = self.add_component(place);
        self.fill_options(component);
        for member in members {
            let mut alias = Alias {
                no_parent: true,
                ..Alias::default()
            };
            if self.dice.percent(40) {
                let mut name = self.program.get_mut(component).name.clone();
                name.push(literal(format!("-{}", self.fresh_word())));
                self.program.get_mut(member.id).name = name;
                // Two aliases never combine, so the second way of writing it fails.
                if self.dice.percent(75) {
                    alias.name = member.name;
                } else {
                    self.add_alias(
                        before,
                        member.id,
                        Alias {
                            name: member.name,
                            ..Alias::default()
                        },
                    );
                }
            }
            self.add_alias(before, member.id, alias);
        }
    }

    pub fn retype_component(&mut self, before: &Program, id: Id) {
        let Some(component) = self.program.group_of(id).component.clone() else {
            return;
        };
        let token = self.dice.one_of(&COMPONENTS);
        if token != component.token {
            self.program.get_mut(component.id).token = token;
            self.add_alias(
                before,
                component.id,
                Alias {
                    token: Some(component.token),
                    ..Alias::default()
                },
            );
        }
    }

    /// Copies a resource, and gives the copy an alias to the URN that the first one had.
    pub fn claim(&mut self, before: &Program, id: Id) {
        let original = self.program.get_mut(id).clone();
        let is_once = self.program.group_of(id).repeat.is_none();
        if before.find(id).is_none() || !is_once || !is_managed(original.token) {
            return;
        }
        let place = self.program.place_of(id) + self.dice.below(2);
        self.program.groups.insert(place, Group::default());
        let copy = self.add_resource(place);
        let declared = self.program.get_mut(copy);
        declared.token = original.token;
        declared.inputs = original.inputs;
        declared.options = Default::default();
        declared.options.aliases.push(Alias {
            urn: urn(before, id, literal(STACK)),
            ..Alias::default()
        });
        if self.dice.percent(50) {
            self.rename(before, id);
        }
    }
}
