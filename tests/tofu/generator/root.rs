//! A root as data, and a random one.

use super::Dice;

pub const WORDS: [&str; 8] = [
    "alder", "aspen", "birch", "cedar", "elm", "fir", "larch", "oak",
];

/// Each takes text in place of `@`, and gives text.
pub const WRAPPERS: [&str; 18] = [
    "upper(@)",
    "md5(@)",
    "\"x-${@}\"",
    "format(\"%s-%02d\", @, 7)",
    "jsonencode({ name = @, size = 1 })",
    "replace(@, \"/[aeiou]/\", \"_\")",
    "substr(@, 0, 1)",
    "element(split(\"-\", \"${@}-tail\"), 0)",
    "base64encode(@)",
    "join(\"+\", compact(flatten([[@], [\"\"]])))",
    "coalesce(@, \"none\")",
    "trimprefix(@, \"a\")",
    "templatefile(\"${path.module}/greeting.tftpl\", { name = @ })",
    "lookup({ a = @ }, \"a\", \"none\")",
    "try(@, \"none\")",
    "tostring(length(@))",
    "element(concat([\"first\"], [@]), 1)",
    "merge({ a = \"first\" }, { b = @ }).a",
];

/// Text that the variables, the locals and the files give.
pub const SETTINGS: [&str; 9] = [
    "var.stage",
    "local.label",
    "local.names[0]",
    "join(\"-\", sort(local.names))",
    "local.settings.owner",
    "trimspace(file(\"${path.module}/note.txt\"))",
    "filesha256(\"note.txt\")",
    "(var.enabled ? \"on\" : \"off\")",
    "cidrsubnet(\"10.0.0.0/16\", 8, length(local.names))",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Pet,
    Id,
    Null,
    /// A `terraform_data` whose value is its `input`.
    Note,
    /// A `terraform_data` whose value is its `triggers_replace`.
    Switch,
    /// A data source.
    Lookup,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repetition {
    Single,
    Count(usize),
    CountOfNames,
    IfEnabled,
    EachName,
    EachZone,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attribute {
    Id,
    Computed,
    /// The one that holds the block's value.
    Given,
}

#[derive(Clone)]
pub enum Source {
    Word(&'static str),
    Setting(&'static str),
    /// What the instance's key selects.
    Key,
    Clock,
    Output {
        block: usize,
        attribute: Attribute,
        /// Of all instances, or of the first.
        is_of_all: bool,
        is_through_local: bool,
    },
}

#[derive(Clone)]
pub struct Block {
    /// Stays when the block is renamed.
    pub id: usize,
    pub kind: Kind,
    pub label: String,
    pub repetition: Repetition,
    /// `None` for a block with no arguments.
    pub source: Option<Source>,
    pub wrapper: Option<&'static str>,
    pub trigger: Option<(usize, Option<Attribute>)>,
    pub depends_on: Option<usize>,
    pub has_alias: bool,
    pub prevents_destroy: bool,
    pub creates_first: bool,
    pub ignores_value: bool,
}

#[derive(Clone)]
pub struct Root {
    pub(super) default_stage: &'static str,
    pub(super) given_stage: Option<&'static str>,
    pub(super) is_enabled: bool,
    pub(super) names: Vec<&'static str>,
    pub(super) zones: Vec<(&'static str, &'static str)>,
    pub(super) owner: &'static str,
    pub(super) note: &'static str,
    pub(super) greeting: &'static str,
    pub(super) has_aliased_provider: bool,
    pub(super) blocks: Vec<Block>,
    /// `moved`, `removed` and `import` blocks.
    pub(super) history: Vec<String>,
}

impl Root {
    pub(super) fn random(dice: &mut Dice) -> Self {
        let mut root = Self {
            default_stage: "dev",
            given_stage: dice.one_in(2).then_some("prod"),
            is_enabled: !dice.one_in(4),
            names: vec!["red", "green", "blue"],
            zones: vec![("east", "alder"), ("west", "birch")],
            owner: "cedar",
            note: "elm",
            greeting: "hello",
            has_aliased_provider: true,
            blocks: Vec::new(),
            history: Vec::new(),
        };
        for _ in 0..6 + dice.below(3) {
            let block = root.new_block(dice);
            root.blocks.push(block);
        }
        root
    }

    /// It may depend on any block that is there.
    pub(super) fn new_block(&self, dice: &mut Dice) -> Block {
        use Kind::{Id, Lookup, Note, Null, Pet, Switch};
        let id = self.blocks.last().map_or(0, |last| last.id + 1);
        let kind = dice.pick(&[Pet, Pet, Id, Null, Note, Note, Switch, Switch, Lookup]);
        let is_managed = kind != Lookup;
        let earlier = self.managed();
        let mut block = Block {
            id,
            kind,
            label: format!("{}{id}", dice.pick(&["a", "m", "z"])),
            repetition: Repetition::Single,
            source: Some(self.random_source(self.blocks.len(), dice)),
            wrapper: dice.one_in(2).then(|| dice.pick(&WRAPPERS)),
            trigger: None,
            depends_on: None,
            has_alias: self.has_aliased_provider && matches!(kind, Pet | Id) && dice.one_in(3),
            prevents_destroy: is_managed && dice.one_in(12),
            creates_first: is_managed && dice.one_in(8),
            ignores_value: is_managed && dice.one_in(10),
        };
        if is_managed && dice.one_in(2) {
            block.repetition = random_repetition(dice);
            if dice.one_in(2) {
                block.source = Some(Source::Key);
            }
        }
        if is_managed && !earlier.is_empty() && dice.one_in(5) {
            block.trigger = Some(self.random_trigger(dice.pick(&earlier), dice));
        }
        if !earlier.is_empty() && dice.one_in(if is_managed { 8 } else { 2 }) {
            block.depends_on = Some(self.blocks[dice.pick(&earlier)].id);
        }
        block
    }

    /// For the block at `position`.
    pub(super) fn random_source(&self, position: usize, dice: &mut Dice) -> Source {
        match dice.below(60) {
            0 => Source::Clock,
            1..=30 if position > 0 => {
                let lookup = self.blocks[..position]
                    .iter()
                    .find(|block| block.kind == Kind::Lookup);
                let any = &self.blocks[dice.below(position)];
                Source::Output {
                    block: lookup.filter(|_| dice.one_in(2)).unwrap_or(any).id,
                    attribute: random_attribute(dice),
                    is_of_all: dice.one_in(2),
                    is_through_local: dice.one_in(3),
                }
            }
            31..=45 => Source::Setting(dice.pick(&SETTINGS)),
            _ => Source::Word(dice.pick(&WORDS)),
        }
    }

    pub(super) fn random_trigger(&self, at: usize, dice: &mut Dice) -> (usize, Option<Attribute>) {
        let attribute = dice.one_in(2).then(|| random_attribute(dice));
        (self.blocks[at].id, attribute)
    }

    /// The positions of the blocks that are no data sources.
    pub(super) fn managed(&self) -> Vec<usize> {
        let positions = 0..self.blocks.len();
        positions
            .filter(|at| self.blocks[*at].kind != Kind::Lookup)
            .collect()
    }

    pub(super) fn block(&self, id: usize) -> Option<&Block> {
        self.blocks.iter().find(|block| block.id == id)
    }

    /// As they follow a block's address.
    pub(super) fn keys(&self, repetition: Repetition) -> Vec<String> {
        let indexes = |count: usize| (0..count).map(|index| format!("[{index}]")).collect();
        let quoted = |key: &str| format!("[\"{key}\"]");
        match repetition {
            Repetition::Single => vec![String::new()],
            Repetition::Count(count) => indexes(count),
            Repetition::CountOfNames => indexes(self.names.len()),
            Repetition::IfEnabled => indexes(self.is_enabled.into()),
            Repetition::EachName => self.names.iter().map(|name| quoted(name)).collect(),
            Repetition::EachZone => self.zones.iter().map(|zone| quoted(zone.0)).collect(),
        }
    }
}

pub fn random_repetition(dice: &mut Dice) -> Repetition {
    use Repetition::{Count, CountOfNames, EachName, EachZone, IfEnabled};
    dice.pick(&[
        Count(1),
        Count(2),
        CountOfNames,
        IfEnabled,
        EachName,
        EachZone,
    ])
}

pub fn random_attribute(dice: &mut Dice) -> Attribute {
    dice.pick(&[Attribute::Id, Attribute::Computed, Attribute::Given])
}
