//! The files of a tree.

use std::collections::BTreeMap;

use super::super::root::{Attribute, Kind};
use super::super::text::PROVIDERS;
use super::ROOT_FOLDER;
use super::tree::{
    APP, Block, Body, Call, LEGACY, Module, ROOT, Repetition, Resource, STORE, Source, Tree, Value,
};

impl Tree {
    pub fn files(&self) -> Vec<(String, String)> {
        let mut files = vec![(".opentofu-version".into(), "1.11.5\n".into())];
        for (at, module) in self.modules.iter().enumerate() {
            if !module.is_on_disk {
                continue;
            }
            let own = [
                ("main.tf", self.main(at)),
                ("variables.tf", module.variables(at)),
                ("outputs.tf", module.outputs()),
                ("providers.tf", module.providers(at)),
                ("history.tf", module.history.concat()),
                ("note.txt", format!("{}\n", module.note)),
                ("greeting.tftpl", format!("{} ${{name}}", module.greeting)),
            ];
            for (name, text) in own {
                if !text.is_empty() {
                    files.push((format!("{}/{name}", module.folder), text));
                }
            }
        }
        for (name, values) in &self.variable_files {
            files.push((format!("{ROOT_FOLDER}/{name}"), variable_file(name, values)));
        }
        files
    }

    fn main(&self, at: usize) -> String {
        let module = &self.modules[at];
        let mut text = String::new();
        for block in &module.blocks {
            let (heading, own) = match &block.body {
                Body::Call(call) => ("module".into(), self.call_lines(at, block, call)),
                Body::Resource(resource) => {
                    let word = if block.is_lookup() {
                        "data"
                    } else {
                        "resource"
                    };
                    let heading = format!("{word} \"{}\"", resource.kind.token());
                    (heading, module.resource_lines(at, block, resource))
                }
            };
            let mut lines = Vec::from_iter(module.repetition(block.repetition));
            lines.extend(own);
            if let Some(other) = block.depends_on.and_then(|id| module.block(id)) {
                lines.push(format!("depends_on = [{}]", other.address()));
            }
            let (label, body) = (&block.label, lines.join("\n  "));
            text += &format!("{heading} \"{label}\" {{\n  {body}\n}}\n");
        }
        text
    }

    fn call_lines(&self, at: usize, block: &Block, call: &Call) -> Vec<String> {
        let module = &self.modules[at];
        let source = relative(module.folder, self.modules[call.module].folder);
        let value = module.expression(&block.value, block.repetition);
        let mut lines = vec![format!("source = \"{source}\""), format!("name = {value}")];
        for (name, argument) in &call.arguments {
            lines.push(format!("{name} = {}", argument.replace('@', &value)));
        }
        if let Some(later) = module.peer_of(block) {
            lines.push(format!("peer = {}", output(later, Attribute::Id, false)));
        }
        let second = module.second_provider(at);
        let default = second.filter(|_| block.has_alias);
        let mut providers = format!("random = {}", default.unwrap_or("random"));
        if call.module == STORE {
            providers += &format!(", random.second = {}", second.unwrap_or("random"));
        }
        // A module cannot pass on a provider that it has only inherited.
        if matches!(call.module, APP | STORE) || default.is_some() {
            lines.push(format!("providers = {{ {providers} }}"));
        }
        lines
    }
}

impl Module {
    fn variables(&self, at: usize) -> String {
        let name = if at == ROOT {
            "  default = \"main\"\n"
        } else {
            ""
        };
        let (tier, owner, keys) = (self.default_tier, self.default_owner, self.default_keys);
        let nullable = self.is_tier_nullable;
        format!(
            r#"variable "name" {{
  type = string
{name}}}
variable "tier" {{
  default = "{tier}"
  nullable = {nullable}
}}
variable "settings" {{
  type = object({{
    owner = optional(string, "{owner}")
    size = optional(number)
    limits = optional(object({{ zone = optional(string, "east") }}), {{}})
  }})
  default = {{}}
  nullable = false
}}
variable "keys" {{
  type = list(string)
  default = {keys}
}}
variable "enabled" {{
  type = bool
  default = true
}}
variable "peer" {{
  default = "none"
}}
locals {{
  label = "${{var.name}}-${{coalesce(var.tier, "unset")}}"
}}
"#
        )
    }

    fn outputs(&self) -> String {
        let values = self.outputs.each_ref();
        let [first, second] = values.map(|value| self.expression(value, Repetition::Single));
        let mut text = String::new();
        for (name, value) in [
            ("first", &*first),
            ("second", &second),
            ("keys", "var.keys"),
        ] {
            text += &format!("output \"{name}\" {{\n  value = {value}\n}}\n");
        }
        text
    }

    fn providers(&self, at: usize) -> String {
        match at {
            STORE => PROVIDERS.replace(
                "random\" }",
                "random\", configuration_aliases = [random.second] }",
            ),
            _ if !self.has_provider_block => PROVIDERS.into(),
            LEGACY => format!("{PROVIDERS}provider \"random\" {{}}\n"),
            _ => format!("{PROVIDERS}provider \"random\" {{\n  alias = \"other\"\n}}\n"),
        }
    }

    fn second_provider(&self, at: usize) -> Option<&'static str> {
        match at {
            ROOT if self.has_provider_block => Some("random.other"),
            STORE => Some("random.second"),
            _ => None,
        }
    }

    /// Feedback is left out where something waits for the whole call, since that could close a cycle.
    fn peer_of(&self, call: &Block) -> Option<&Block> {
        let (first, later) = self.feedback?;
        let is_awaited = self.blocks.iter().any(|one| one.depends_on == Some(first));
        let fits = call.id == first && call.repetition == Repetition::Single && !is_awaited;
        self.block(later).filter(|_| fits)
    }

    fn repetition(&self, repetition: Repetition) -> Option<String> {
        Some(match repetition {
            Repetition::Single => return None,
            Repetition::Count(count) => format!("count = {count}"),
            Repetition::CountOfKeys => "count = length(var.keys)".into(),
            Repetition::IfEnabled => "count = var.enabled ? 1 : 0".into(),
            Repetition::EachWord(words) => format!("for_each = toset({words:?})"),
            Repetition::EachKey => "for_each = { for key in var.keys : key => upper(key) }".into(),
            Repetition::EachKeyOf(id) => match self.block(id) {
                Some(call) if call.repetition == Repetition::Single => {
                    format!("for_each = toset({}.keys)", call.address())
                }
                _ => "for_each = toset(var.keys)".into(),
            },
        })
    }

    fn resource_lines(&self, at: usize, block: &Block, resource: &Resource) -> Vec<String> {
        let mut lines = Vec::new();
        if block.has_alias && matches!(resource.kind, Kind::Pet | Kind::Id) {
            let provider = self.second_provider(at);
            lines.extend(provider.map(|provider| format!("provider = {provider}")));
        }
        if resource.kind == Kind::Id {
            lines.push("byte_length = 4".into());
        }
        if block.value.source != Source::Nothing {
            let value = self.expression(&block.value, block.repetition);
            lines.push(match resource.kind.argument() {
                (name, true) => format!("{name} = {{ k = {value} }}"),
                (name, false) => format!("{name} = {value}"),
            });
        }
        let mut lifecycle = Vec::new();
        if resource.prevents_destroy {
            lifecycle.push("prevent_destroy = true".into());
        }
        if resource.creates_first {
            lifecycle.push("create_before_destroy = true".into());
        }
        // A trigger that has no instance is an error.
        let trigger = resource.trigger.and_then(|id| self.block(id));
        if let Some(target) = trigger.filter(|target| target.repetition == Repetition::Single) {
            lifecycle.push(format!("replace_triggered_by = [{}]", target.address()));
        }
        if !lifecycle.is_empty() {
            let body = lifecycle.join("\n    ");
            lines.push(format!("lifecycle {{\n    {body}\n  }}"));
        }
        lines
    }

    fn expression(&self, value: &Value, repetition: Repetition) -> String {
        let text = match value.source {
            Source::Nothing => "null".into(),
            Source::Word(word) => format!("\"{word}\""),
            Source::Setting(text) => text.into(),
            Source::Peer => "var.peer".into(),
            Source::Key if repetition == Repetition::Single => "\"one\"".into(),
            Source::Key if repetition.is_by_key() => "lower(each.value)".into(),
            Source::Key => "element(var.keys, count.index)".into(),
            Source::Output {
                block,
                attribute,
                is_of_all,
            } => match self.block(block) {
                Some(target) => output(target, attribute, is_of_all),
                None => "\"gone\"".into(),
            },
        };
        value.wrapper.unwrap_or("@").replace('@', &text)
    }
}

fn output(target: &Block, attribute: Attribute, is_of_all: bool) -> String {
    let attribute = match &target.body {
        Body::Resource(resource) => resource.kind.attribute(attribute),
        Body::Call(_) if attribute == Attribute::Given => "second".into(),
        Body::Call(_) => "first".into(),
    };
    let address = target.address();
    match (target.repetition.is_by_key(), is_of_all) {
        _ if target.repetition == Repetition::Single => format!("{address}.{attribute}"),
        (true, true) => format!("join(\",\", [for one in {address} : one.{attribute}])"),
        (true, false) => format!("try({address}[\"one\"].{attribute}, \"none\")"),
        (_, true) => format!("join(\",\", concat([\"all\"], {address}[*].{attribute}))"),
        (_, false) => format!("try({address}[0].{attribute}, \"none\")"),
    }
}

fn variable_file(name: &str, values: &BTreeMap<&str, &str>) -> String {
    let entries = values.iter();
    if name.ends_with(".json") {
        let entries = entries.map(|(name, value)| format!("\"{name}\": {value}"));
        return format!("{{{}}}\n", entries.collect::<Vec<_>>().join(", "));
    }
    let lines = entries.map(|(name, value)| format!("{name} = {value}\n"));
    lines.collect::<Vec<_>>().concat()
}

/// The `source` that leads from one folder to another.
fn relative(from: &str, to: &str) -> String {
    let [from, to] = [from, to].map(|path| path.split('/').collect::<Vec<_>>());
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let start = match from.len() - shared {
        0 => "./".into(),
        levels => "../".repeat(levels),
    };
    start + &to[shared..].join("/")
}
