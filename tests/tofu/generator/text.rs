//! The files of a root.

use super::root::{Attribute, Block, Kind, Repetition, Root, Source};

pub const PROVIDERS: &str = r#"terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random" }
    null = { source = "registry.terraform.io/hashicorp/null" }
  }
}
"#;

impl Kind {
    pub fn token(self) -> &'static str {
        match self {
            Self::Pet => "random_pet",
            Self::Id => "random_id",
            Self::Null => "null_resource",
            Self::Note | Self::Switch => "terraform_data",
            Self::Lookup => "null_data_source",
        }
    }

    /// The argument that takes the block's value, and whether it is a map that has it under `k`.
    pub fn argument(self) -> (&'static str, bool) {
        match self {
            Self::Pet => ("prefix", false),
            Self::Id => ("keepers", true),
            Self::Null => ("triggers", true),
            Self::Note => ("input", false),
            Self::Switch => ("triggers_replace", false),
            Self::Lookup => ("inputs", true),
        }
    }

    pub fn attribute(self, attribute: Attribute) -> String {
        match (attribute, self, self.argument()) {
            (Attribute::Given, _, (name, true)) => format!("{name}[\"k\"]"),
            (Attribute::Given, _, (name, false)) => name.into(),
            (_, Self::Lookup, _) => "outputs[\"k\"]".into(),
            (Attribute::Computed, Self::Id, _) => "hex".into(),
            (Attribute::Computed, Self::Note, _) => "output".into(),
            _ => "id".into(),
        }
    }
}

impl Block {
    pub fn address(&self) -> String {
        let start = if self.kind == Kind::Lookup {
            "data."
        } else {
            ""
        };
        format!("{start}{}.{}", self.kind.token(), self.label)
    }

    fn attribute(&self, attribute: Attribute) -> String {
        match self.source {
            Some(_) => self.kind.attribute(attribute),
            None => "id".into(),
        }
    }
}

impl Root {
    pub fn files(&self) -> Vec<(&'static str, String)> {
        let mut providers = PROVIDERS.to_owned();
        if self.has_aliased_provider {
            providers += "provider \"random\" {\n  alias = \"other\"\n}\n";
        }
        let mut given = format!("enabled = {}\n", self.is_enabled);
        if let Some(stage) = self.given_stage {
            given += &format!("stage = \"{stage}\"\n");
        }
        let mut settings = format!("owner: {}\nzones:\n", self.owner);
        for (zone, tree) in &self.zones {
            settings += &format!("  {zone}:\n    tree: {tree}\n");
        }
        let mut main = format!(
            r#"variable "stage" {{
  default = "{}"
}}
variable "enabled" {{
  type = bool
}}
locals {{
  label = "app-${{var.stage}}"
  names = {:?}
  settings = yamldecode(file("${{path.module}}/settings.yaml"))
}}
"#,
            self.default_stage, self.names
        );
        for block in &self.blocks {
            main += &self.text_of(block);
        }
        let greeting = format!(
            "%{{ for n in [1, 2] ~}}\n{} %{{ endfor }}${{name}}",
            self.greeting
        );
        vec![
            ("main.tf", main),
            ("providers.tf", providers),
            ("history.tf", self.history.concat()),
            ("terraform.tfvars", given),
            ("settings.yaml", settings),
            ("note.txt", format!("{}\n", self.note)),
            ("greeting.tftpl", greeting),
            (".opentofu-version", "1.11.5\n".into()),
        ]
    }

    fn text_of(&self, block: &Block) -> String {
        let mut lines = Vec::new();
        lines.extend(match block.repetition {
            Repetition::Single => None,
            Repetition::Count(count) => Some(format!("count = {count}")),
            Repetition::CountOfNames => Some("count = length(local.names)".into()),
            Repetition::IfEnabled => Some("count = var.enabled ? 1 : 0".into()),
            Repetition::EachName => Some("for_each = toset(local.names)".into()),
            Repetition::EachZone => Some("for_each = local.settings.zones".into()),
        });
        if block.has_alias {
            lines.push("provider = random.other".into());
        }
        if block.kind == Kind::Id {
            lines.push("byte_length = 4".into());
        }
        let mut local = String::new();
        if let Some(source) = &block.source {
            let mut value = self.expression(source, block.repetition);
            if let Source::Output {
                is_through_local: true,
                ..
            } = source
            {
                local = format!("locals {{\n  for_{} = {value}\n}}\n", block.id);
                value = format!("local.for_{}", block.id);
            }
            value = block.wrapper.unwrap_or("@").replace('@', &value);
            lines.push(match block.kind.argument() {
                (name, true) => format!("{name} = {{ k = {value} }}"),
                (name, false) => format!("{name} = {value}"),
            });
        }
        if let Some(other) = block.depends_on.and_then(|id| self.block(id)) {
            lines.push(format!("depends_on = [{}]", other.address()));
        }
        let lifecycle = self.lifecycle(block);
        if !lifecycle.is_empty() {
            lines.push(format!(
                "lifecycle {{\n    {}\n  }}",
                lifecycle.join("\n    ")
            ));
        }
        let word = if block.kind == Kind::Lookup {
            "data"
        } else {
            "resource"
        };
        let (token, label) = (block.kind.token(), &block.label);
        format!(
            "{local}{word} \"{token}\" \"{label}\" {{\n  {}\n}}\n",
            lines.join("\n  ")
        )
    }

    fn lifecycle(&self, block: &Block) -> Vec<String> {
        let mut lines = Vec::new();
        if block.prevents_destroy {
            lines.push("prevent_destroy = true".into());
        }
        if block.creates_first {
            lines.push("create_before_destroy = true".into());
        }
        if block.ignores_value {
            lines.push(format!("ignore_changes = [{}]", block.kind.argument().0));
        }
        if let Some(named) = self.trigger(block) {
            lines.push(format!("replace_triggered_by = [{named}]"));
        }
        lines
    }

    fn trigger(&self, block: &Block) -> Option<String> {
        let (id, attribute) = block.trigger?;
        let target = self.block(id)?;
        let first = self.keys(target.repetition).into_iter().next()?;
        let key = match target.repetition {
            Repetition::Single => String::new(),
            other if other != block.repetition => attribute.map_or(String::new(), |_| first),
            Repetition::EachName | Repetition::EachZone => "[each.key]".into(),
            _ => "[count.index]".into(),
        };
        let attribute = attribute.map(|attribute| format!(".{}", target.attribute(attribute)));
        Some(format!(
            "{}{key}{}",
            target.address(),
            attribute.unwrap_or_default()
        ))
    }

    fn expression(&self, source: &Source, repetition: Repetition) -> String {
        match source {
            Source::Word(word) => format!("\"{word}\""),
            Source::Setting(text) => (*text).into(),
            Source::Clock => "timestamp()".into(),
            Source::Key => match repetition {
                Repetition::Single => "\"only\"".into(),
                Repetition::EachName => "each.key".into(),
                Repetition::EachZone => "each.value.tree".into(),
                _ => "element(local.names, count.index)".into(),
            },
            Source::Output {
                block,
                attribute,
                is_of_all,
                ..
            } => match self.block(*block) {
                Some(target) => self.output(target, *attribute, *is_of_all),
                None => "\"gone\"".into(),
            },
        }
    }

    fn output(&self, target: &Block, attribute: Attribute, is_of_all: bool) -> String {
        let (address, attribute) = (target.address(), target.attribute(attribute));
        match (target.repetition, is_of_all) {
            (Repetition::Single, _) => format!("{address}.{attribute}"),
            (Repetition::EachName | Repetition::EachZone, true) => {
                format!("join(\",\", [for one in {address} : one.{attribute}])")
            }
            (Repetition::EachName | Repetition::EachZone, false) => {
                format!("values({address})[0].{attribute}")
            }
            (_, true) => format!("join(\",\", concat([\"all\"], {address}[*].{attribute}))"),
            (_, false) => format!("try({address}[0].{attribute}, \"none\")"),
        }
    }
}
