//! Makes a program of several resources that depend on each other.

use serde_json::{Value, json};

use super::catalog::{self, COMPONENTS, Input, PROVIDER, REGIONS, TYPES, Values, type_of};
use super::dice::Dice;
use super::program::{
    Declaration, Expression, Function, Group, Id, Local, Program, Repeat, Style, literal,
};
use super::write::Language;

pub const KEYS: [&str; 5] = ["red", "green", "blue", "amber", "teal"];
pub const TEXTS: [&str; 4] = ["alpha", "beta", "gamma", "delta"];
const NOUNS: [&str; 8] = [
    "orders", "jobs", "audit", "main", "assets", "billing", "search", "events",
];

pub struct Generator {
    pub dice: Dice,
    pub language: Language,
    pub program: Program,
    /// The values that each setting may have.
    pub domains: Vec<(String, Vec<Value>)>,
    counter: usize,
}

pub fn choices(list: &str) -> Vec<Value> {
    serde_json::from_str(list).unwrap()
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let mut dice = Dice(seed);
        let language = match dice.below(10) {
            0..6 => Language::TypeScript,
            6..9 => Language::Python,
            _ => Language::Yaml,
        };
        let mut new = Self {
            dice,
            language,
            program: Program::default(),
            domains: Vec::new(),
            counter: 0,
        };
        new.declare_setting("aws:region".into(), choices(REGIONS), None);
        if new.dice.percent(25) {
            new.add_provider();
        }
        for _ in 0..2 + new.dice.below(4) {
            new.add_group();
        }
        if new.has_code() && new.dice.percent(10) {
            let transform = new.transform(None);
            new.program.transforms.extend(transform);
        }
        new
    }

    /// YAML has no loops, conditions, classes or functions.
    pub fn has_code(&self) -> bool {
        self.language != Language::Yaml
    }

    fn next(&mut self) -> usize {
        self.counter += 1;
        self.counter
    }

    /// No other name in the case is like it.
    pub fn fresh_word(&mut self) -> String {
        format!("{}{}", self.dice.one_of(&NOUNS), self.next())
    }

    /// `value` is the one that takes effect. A weaker place may hold another.
    pub fn declare_setting(
        &mut self,
        name: String,
        domain: Vec<Value>,
        value: Option<Value>,
    ) -> Expression {
        let value = value.unwrap_or_else(|| self.dice.one_of(&domain));
        let Program {
            stack,
            environment,
            project,
            ..
        } = &mut self.program;
        let strongest = self.dice.one_of(&[0, 0, 0, 1, 2, 2]);
        for (strength, place) in [stack, environment, project].into_iter().enumerate() {
            if strength == strongest {
                place.insert(name.clone(), value.clone());
            } else if strength > strongest && self.dice.percent(20) {
                place.insert(name.clone(), self.dice.one_of(&domain));
            }
        }
        self.domains.push((name.clone(), domain));
        Expression::Setting(name)
    }

    /// One of the values, as a literal or through a new setting.
    pub fn chosen(&mut self, domain: Vec<Value>, chance_of_setting: usize) -> Expression {
        if self.dice.percent(chance_of_setting) {
            let name = self.fresh_word();
            return self.declare_setting(name, domain, None);
        }
        literal(self.dice.one_of(&domain))
    }

    pub fn add_provider(&mut self) -> Id {
        let id = self.next();
        let name = vec![literal(self.fresh_word())];
        let resources = vec![Declaration {
            id,
            token: PROVIDER,
            name,
            ..Declaration::default()
        }];
        self.program.groups.insert(
            0,
            Group {
                resources,
                ..Group::default()
            },
        );
        self.fill_inputs(id);
        id
    }

    pub fn add_group(&mut self) -> Id {
        let mut group = Group::default();
        if self.has_code() && self.dice.percent(25) {
            group.repeat = Some(self.repeat());
        }
        let mut size = if group.repeat.is_some() {
            1 + self.dice.below(2)
        } else {
            1
        };
        let place = self.program.groups.len();
        self.program.groups.push(group);
        if self.has_code() && self.dice.percent(20) {
            let id = self.add_component(place);
            self.fill_options(id);
            size = 1 + self.dice.below(3);
        }
        let members: Vec<Id> = (0..size).map(|_| self.add_resource(place)).collect();
        members[0]
    }

    pub fn repeat(&mut self) -> Repeat {
        match self.dice.below(4) {
            0 => Repeat::Count(self.chosen(choices("[0, 1, 2, 2, 3, 3]"), 40)),
            1 => {
                let lists = (0..4).map(|_| json!(self.some_keys())).collect();
                Repeat::Keys(self.chosen(lists, 30))
            }
            2 => {
                let mut entries = std::collections::BTreeMap::new();
                for key in self.some_keys() {
                    entries.insert(key.to_owned(), self.dice.one_of(&TEXTS).to_owned());
                }
                Repeat::Entries(entries)
            }
            _ => Repeat::If(self.chosen(choices("[true, true, true, false]"), 70)),
        }
    }

    pub fn some_keys(&mut self) -> Vec<&'static str> {
        let mut keys = KEYS.to_vec();
        for _ in 0..2 + self.dice.below(3) {
            keys.remove(self.dice.below(keys.len()));
        }
        keys
    }

    /// A logical name that is unique in the group's every round.
    pub fn fresh_name(&mut self, place: usize) -> Vec<Expression> {
        let word = self.fresh_word();
        if self.program.groups[place].has_key() {
            return vec![literal(word + "-"), Expression::Local(Local::Key)];
        }
        vec![literal(word)]
    }

    pub fn add_component(&mut self, place: usize) -> Id {
        let (id, token, name) = (
            self.next(),
            self.dice.one_of(&COMPONENTS),
            self.fresh_name(place),
        );
        self.program.groups[place].component = Some(Declaration {
            id,
            token,
            name,
            ..Declaration::default()
        });
        id
    }

    pub fn add_resource(&mut self, place: usize) -> Id {
        let id = self.next();
        let mut name = self.fresh_name(place);
        if let Some(component) = self.program.groups[place].component.clone()
            && self.dice.percent(70)
        {
            name = component.name;
            name.push(literal(format!("-{}", self.fresh_word())));
        }
        self.program.groups[place].resources.push(Declaration {
            id,
            name,
            ..Declaration::default()
        });
        self.program.get_mut(id).token = self.token_for(id);
        self.fill_inputs(id);
        self.fill_options(id);
        id
    }

    /// A type that can link to a resource in scope is the likelier.
    pub fn token_for(&mut self, id: Id) -> &'static str {
        let in_scope = self.program.in_scope(id);
        let mut tokens = Vec::new();
        for each in TYPES {
            let mut weight = 2;
            for input in each.inputs {
                if let Values::Link(target, _) = input.values {
                    let is_there = in_scope.iter().any(|other| other.token == target);
                    weight = if is_there { 12 } else { weight.max(2) - 1 };
                }
            }
            tokens.extend(std::iter::repeat_n(each.token, weight));
        }
        self.dice.one_of(&tokens)
    }

    pub fn fill_inputs(&mut self, id: Id) {
        for input in type_of(self.program.get_mut(id).token).inputs {
            if input.is_required || self.dice.percent(40) {
                let value = self.value(id, input);
                self.program.get_mut(id).inputs.insert(input.name, value);
            }
        }
    }

    pub fn value(&mut self, id: Id, input: &Input) -> Expression {
        match input.values {
            Values::OneOf(list) => self.chosen(choices(list), 20),
            Values::Link(token, name) => match self.other(id, |other| other == token) {
                Some(of) => Expression::Output { of, name },
                None => literal(format!("existing-{}", self.dice.one_of(&TEXTS))),
            },
            Values::AnyText => self.any_text(id),
            Values::MapOfTexts => {
                let keys = &["team", "source"][..1 + self.dice.below(2)];
                Expression::Map(keys.iter().map(|key| (*key, self.any_text(id))).collect())
            }
            Values::Name => self.fixed_name(id),
        }
    }

    /// A declaration in scope whose token is wanted.
    pub fn other(&mut self, id: Id, is_wanted: impl Fn(&str) -> bool) -> Option<Id> {
        let mut in_scope = self.program.in_scope(id);
        in_scope.retain(|other| is_wanted(other.token));
        self.dice.pick(&in_scope).map(|other| other.id)
    }

    fn output(&mut self, id: Id, is_wanted: impl Fn(&str) -> bool) -> Option<Expression> {
        let of = self.other(id, is_wanted)?;
        let name = self
            .dice
            .one_of(type_of(self.program.get_mut(of).token).outputs);
        Some(Expression::Output { of, name })
    }

    pub fn text(&mut self, parts: Vec<Expression>) -> Expression {
        let style = self.dice.one_of(&[
            Style::Interpolate,
            Style::Interpolate,
            Style::Concat,
            Style::All,
        ]);
        Expression::Text { parts, style }
    }

    fn any_text(&mut self, id: Id) -> Expression {
        if self.dice.percent(65)
            && let Some(output) = self.output(id, catalog::is_managed)
        {
            return match self.dice.below(10) {
                0..5 => output,
                8.. if self.has_code() => {
                    let function = self.dice.one_of(&[
                        Function::Json,
                        Function::Json,
                        Function::Upper,
                        Function::FirstWord,
                    ]);
                    Expression::Applied {
                        to: Box::new(output),
                        function,
                    }
                }
                _ => {
                    let mut parts = vec![literal(format!("{}:", self.dice.one_of(&TEXTS))), output];
                    if self.dice.percent(30) {
                        parts.push(literal("/"));
                        parts.extend(self.output(id, catalog::is_managed));
                    }
                    self.text(parts)
                }
            };
        }
        if matches!(self.program.group_of(id).repeat, Some(Repeat::Entries(_))) {
            return Expression::Local(Local::Value);
        }
        self.chosen(TEXTS.map(Value::from).to_vec(), 20)
    }

    fn fixed_name(&mut self, id: Id) -> Expression {
        let mut parts = vec![literal(format!("acme-{}", self.fresh_word()))];
        if self.program.group_of(id).has_key() {
            parts.extend([literal("-"), Expression::Local(Local::Key)]);
        }
        let suffix = match self.dice.below(10) {
            0..4 => self.output(id, |token| token.starts_with("random:")),
            4 => Some(Expression::Local(Local::Stack)),
            5 => Some(self.chosen(TEXTS.map(Value::from).to_vec(), 100)),
            _ => None,
        };
        if let Some(suffix) = suffix {
            parts.extend([literal("-"), suffix]);
        }
        self.text(parts)
    }
}
