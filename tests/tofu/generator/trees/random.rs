//! A random tree, and the random parts that edits use too.

use std::collections::BTreeMap;

use super::super::Dice;
use super::super::root::{Kind, WORDS, WRAPPERS, random_attribute};
use super::ROOT_FOLDER;
use super::tree::{
    APP, BASE, Block, Body, Call, LEGACY, Module, NAMES, ROOT, Repetition, Resource, STORE, Source,
    Tree, Value,
};

const FOLDERS: [&str; 6] = [
    ROOT_FOLDER,
    "live/modules/app",
    "live/store",
    "shared/base",
    "live/modules/names",
    "live/modules/legacy",
];

/// Text that a module's variables and files give. The likelier ones are repeated.
const SETTINGS: [&str; 18] = [
    "var.name",
    "var.name",
    "var.name",
    "var.name",
    "local.label",
    "local.label",
    "coalesce(var.tier, \"unset\")",
    "(var.tier == null ? \"unset\" : var.tier)",
    "var.settings.owner",
    "var.settings.owner",
    "var.settings.limits.zone",
    "jsonencode(var.settings)",
    "join(\"-\", var.keys)",
    "trimspace(file(\"${path.module}/note.txt\"))",
    "filemd5(\"${path.module}/note.txt\")",
    "trimspace(file(\"${path.root}/note.txt\"))",
    "filesha256(\"note.txt\")",
    "path.module",
];

/// Between them, they show an edit to any variable or to the module's own file.
const WITNESSES: [&str; 3] = [
    "local.label",
    "jsonencode(var.settings)",
    "trimspace(file(\"${path.module}/note.txt\"))",
];

pub const KEYS: [&str; 5] = [
    r#"["one", "two"]"#,
    r#"["one", "two"]"#,
    r#"["two", "one"]"#,
    r#"["one"]"#,
    r#"["one", "three", "two"]"#,
];

/// What a call may pass.
pub const ARGUMENTS: [(&str, &[&str]); 4] = [
    ("tier", &["null", "null", "\"gold\"", "var.tier", "@"]),
    (
        "settings",
        &[
            "{}",
            "null",
            "var.settings",
            "{ owner = null }",
            "{ owner = @ }",
            "{ owner = \"oak\", unused = true }",
            "{ size = \"2\", limits = { zone = \"west\" } }",
            "merge(var.settings, { limits = null })",
        ],
    ),
    ("keys", &["var.keys", "reverse(var.keys)", KEYS[0], KEYS[3]]),
    ("enabled", &["var.enabled", "\"true\"", "false"]),
];

/// What a variable file may set.
const GIVEN: [(&str, &[&str]); 5] = [
    ("name", &["\"dev\"", "\"test\"", "\"prod\"", "7"]),
    ("tier", &["null", "\"gold\"", "\"iron\""]),
    (
        "settings",
        &[
            r#"{"owner": "fir"}"#,
            r#"{"owner": null, "size": 3}"#,
            r#"{"limits": {"zone": "north"}}"#,
        ],
    ),
    ("keys", &KEYS),
    ("enabled", &["true", "false"]),
];

pub const VARIABLE_FILES: [&str; 6] = [
    "terraform.tfvars",
    "terraform.tfvars.json",
    ".hidden.auto.tfvars",
    "a.auto.tfvars",
    "b.auto.tfvars.json",
    "z.auto.tfvars",
];

impl Tree {
    pub(super) fn random(dice: &mut Dice) -> Self {
        let mut tree = Self {
            modules: FOLDERS.map(|folder| Module::empty(folder, dice)).into(),
            variable_files: BTreeMap::new(),
        };
        for at in ROOT..=LEGACY {
            tree.fill(at, dice);
        }
        if !dice.one_in(3) {
            tree.add_feedback(dice);
        }
        for _ in 0..2 + dice.below(5) {
            tree.set_variable(dice);
        }
        tree.delete_uncalled_folders();
        tree
    }

    fn fill(&mut self, at: usize, dice: &mut Dice) {
        self.modules[at].has_provider_block = at == ROOT || at == LEGACY;
        // A module that it may call, or `None` for a resource, and the odds against.
        let parts: &[(Option<usize>, usize)] = match at {
            ROOT => &[
                (None, 1),
                (Some(NAMES), 2),
                (Some(APP), 1),
                (Some(LEGACY), 2),
                (Some(STORE), 2),
                (None, 2),
                (Some(APP), 2),
                (Some(BASE), 1),
                (None, 1),
            ],
            APP => &[
                (Some(NAMES), 3),
                (Some(STORE), 1),
                (Some(BASE), 4),
                (None, 1),
            ],
            STORE => &[(Some(BASE), 2), (None, 1)],
            NAMES => &[],
            _ => &[(None, 1)],
        };
        if matches!(at, STORE | BASE) && dice.one_in(2) {
            self.add_resource(at, Kind::Lookup, dice);
            self.add_resource(at, random_kind(dice), dice);
        }
        for (setting, odds) in WITNESSES.into_iter().zip([5, 4, 2]) {
            if at != NAMES && dice.below(6) < odds {
                let block = self.add_resource(at, random_kind(dice), dice);
                block.value.source = Source::Setting(setting);
            }
        }
        for (callee, odds) in parts {
            match callee {
                _ if !dice.one_in(*odds) => {}
                Some(callee) => self.add_call(at, *callee, dice),
                None => _ = self.add_resource(at, random_kind(dice), dice),
            }
        }
        let module = &mut self.modules[at];
        module.outputs = [(); 2].map(|()| module.random_value(module.blocks.len(), dice));
    }

    /// Makes two calls of the root feed each other.
    fn add_feedback(&mut self, dice: &mut Dice) -> Option<()> {
        self.add_resource(APP, random_kind(dice), dice).value = Source::Peer.into();
        let root = &mut self.modules[ROOT];
        let first = *root.positions(|one| one.callee() == Some(APP)).first()?;
        let calls = root.positions(Block::is_call);
        let later: Vec<usize> = calls.into_iter().filter(|at| *at > first).collect();
        let second = dice.any_of(&later)?;
        root.blocks[first].repetition = Repetition::Single;
        root.blocks[second].value = output_of(&root.blocks[first], dice).into();
        root.feedback = Some((root.blocks[first].id, root.blocks[second].id));
        Some(())
    }

    pub(super) fn set_variable(&mut self, dice: &mut Dice) {
        // `name` is the likeliest, so that files compete for it.
        let any = dice.pick(&GIVEN);
        let (name, values) = dice.pick(&[GIVEN[0], any, any]);
        let file = self.variable_files.entry(dice.pick(&VARIABLE_FILES));
        file.or_default().insert(name, dice.pick(values));
    }

    pub(super) fn add_resource(&mut self, at: usize, kind: Kind, dice: &mut Dice) -> &mut Block {
        let (module, is_managed) = (&self.modules[at], kind != Kind::Lookup);
        let targets = module.positions(|one| one.is_managed() && one.value.source != Source::Peer);
        let trigger = dice.any_of(&targets).map(|at| module.blocks[at].id);
        let resource = Resource {
            kind,
            trigger: trigger.filter(|_| is_managed && dice.one_in(6)),
            prevents_destroy: is_managed && dice.one_in(16),
            creates_first: is_managed && dice.one_in(8),
        };
        let mut block = self.new_block(at, Body::Resource(resource), dice);
        if is_managed && dice.one_in(4) {
            module.repeat(&mut block, dice);
        }
        if dice.one_in(8) {
            block.depends_on = module.random_earlier(module.blocks.len(), dice);
        }
        let blocks = &mut self.modules[at].blocks;
        let position = blocks.len();
        blocks.push(block);
        &mut blocks[position]
    }

    pub(super) fn add_call(&mut self, at: usize, callee: usize, dice: &mut Dice) {
        let mut arguments = BTreeMap::new();
        for (name, values) in ARGUMENTS {
            if dice.one_in(2) {
                arguments.insert(name, dice.pick(values));
            }
        }
        let call = Call {
            module: callee,
            arguments,
        };
        let module = &self.modules[at];
        let mut block = self.new_block(at, Body::Call(call), dice);
        if callee == LEGACY {
            block.has_alias = false;
        } else {
            if dice.below(5) < 2 {
                module.repeat(&mut block, dice);
            }
            if dice.one_in(4) {
                block.depends_on = module.random_earlier(module.blocks.len(), dice);
            }
        }
        self.modules[at].blocks.push(block);
    }

    fn new_block(&self, at: usize, body: Body, dice: &mut Dice) -> Block {
        let (id, module) = (self.unused_id(), &self.modules[at]);
        Block {
            id,
            label: format!("{}{id}", dice.pick(&["a", "m", "z"])),
            repetition: Repetition::Single,
            value: module.random_value(module.blocks.len(), dice),
            depends_on: None,
            has_alias: dice.one_in(3),
            body,
        }
    }
}

impl Module {
    fn empty(folder: &'static str, dice: &mut Dice) -> Self {
        Self {
            folder,
            is_on_disk: true,
            default_tier: dice.pick(&WORDS),
            is_tier_nullable: dice.one_in(2),
            default_owner: dice.pick(&WORDS),
            default_keys: KEYS[0],
            note: dice.pick(&WORDS),
            greeting: dice.pick(&WORDS),
            has_provider_block: false,
            blocks: Vec::new(),
            feedback: None,
            outputs: [Source::Nothing.into(), Source::Nothing.into()],
            history: Vec::new(),
        }
    }

    fn repeat(&self, block: &mut Block, dice: &mut Dice) {
        block.repetition = self.random_repetition(self.blocks.len(), dice);
        if dice.one_in(2) {
            block.value.source = Source::Key;
        }
    }

    /// The id of a block that the one at `position` may refer to.
    pub fn random_earlier(&self, position: usize, dice: &mut Dice) -> Option<usize> {
        let earlier = self.blocks[..position].iter();
        let free = earlier.filter(|block| block.value.source != Source::Peer);
        dice.any_of(&free.map(|block| block.id).collect::<Vec<_>>())
    }

    /// For the block at `position`.
    pub fn random_value(&self, position: usize, dice: &mut Dice) -> Value {
        let last = self.blocks[..position].last();
        let earlier = self.random_earlier(position, dice);
        let source = match (dice.below(10), earlier.and_then(|id| self.block(id)), last) {
            (0..=7, _, Some(last)) if last.is_lookup() => output_of(last, dice),
            (0..=4, Some(earlier), _) => output_of(earlier, dice),
            (9, ..) => Source::Word(dice.pick(&WORDS)),
            _ => Source::Setting(dice.pick(&SETTINGS)),
        };
        Value {
            source,
            wrapper: dice.one_in(5).then(|| dice.pick(&WRAPPERS)),
        }
    }

    /// For the block at `position`. Never `Single`.
    pub fn random_repetition(&self, position: usize, dice: &mut Dice) -> Repetition {
        use Repetition::{Count, CountOfKeys, EachKey, EachKeyOf, EachWord, IfEnabled};
        let call = self.blocks[..position].iter().find(|block| block.is_call());
        dice.pick(&[
            Count(1),
            Count(2),
            CountOfKeys,
            IfEnabled,
            EachWord(&["one", "two"]),
            EachWord(&["eu.west", "one"]),
            EachKey,
            call.map_or(EachKey, |call| EachKeyOf(call.id)),
        ])
    }
}

pub fn random_kind(dice: &mut Dice) -> Kind {
    use Kind::{Id, Note, Null, Pet, Switch};
    dice.pick(&[Pet, Pet, Id, Null, Note, Switch, Switch])
}

fn output_of(block: &Block, dice: &mut Dice) -> Source {
    Source::Output {
        block: block.id,
        attribute: random_attribute(dice),
        is_of_all: dice.one_in(2),
    }
}
