//! The recorded cases and outcomes, and each case as a program.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value, json};

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Case {
    pub claim: Option<String>,
    #[serde(rename = "type")]
    pub token: String,
    pub old: Value,
    pub edit: Map<String, Value>,
    pub ignore: Vec<String>,
    pub replace: Vec<String>,
    pub protect: bool,
    pub rename: Option<String>,
    pub component: Option<String>,
}

#[derive(Debug)]
pub enum Outcome {
    /// With the cause.
    Failed(String),
    /// The provider's calls, and the stored inputs that are not the program's.
    Deployed(String, Map<String, Value>),
}

pub fn recorded(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/engine/recorded")
        .join(name)
}

fn lines<T>(name: &str, read: impl Fn(&str) -> T) -> Vec<T> {
    std::fs::read_to_string(recorded(name))
        .unwrap()
        .lines()
        .map(read)
        .collect()
}

pub fn cases() -> Vec<Case> {
    lines("cases.jsonl", |line| serde_json::from_str(line).unwrap())
}

pub fn outcomes(column: &str) -> Vec<Outcome> {
    lines(&format!("{column}.txt"), |line| {
        match line.split_once(' ').unwrap() {
            ("failed", cause) => Outcome::Failed(cause.into()),
            (calls, kept) => Outcome::Deployed(calls.into(), serde_json::from_str(kept).unwrap()),
        }
    })
}

/// Null takes an input away.
pub fn merged(inputs: &Value, changes: &Map<String, Value>) -> Value {
    let mut merged = inputs.as_object().unwrap().clone();
    merged.extend(changes.clone());
    merged.retain(|_, value| !value.is_null());
    merged.into()
}

impl Outcome {
    pub fn in_words(&self) -> String {
        let (calls, kept) = match self {
            Self::Failed(_) => return "fails".into(),
            Self::Deployed(calls, kept) => (calls, kept),
        };
        let what = match calls.as_str() {
            "same" => "no change",
            "update" => "updates",
            "create,delete" => "creates, deletes",
            _ => "deletes, creates",
        };
        if kept.is_empty() || calls == "same" {
            what.into()
        } else {
            format!("{what}; keeps old values")
        }
    }
}

impl Case {
    pub fn inputs(&self, is_edited: bool) -> Value {
        if is_edited {
            merged(&self.old, &self.edit)
        } else {
            self.old.clone()
        }
    }

    fn name(&self, is_edited: bool) -> &str {
        if is_edited && self.rename.is_some() {
            "renamed"
        } else {
            "main"
        }
    }

    fn options(&self, is_edited: bool) -> Value {
        let mut options = json!({"ignoreChanges": self.ignore, "replaceOnChanges": self.replace, "protect": self.protect});
        if is_edited && self.rename.as_deref() == Some("alias") {
            options["aliases"] = json!([format!("urn:pulumi:test::test::{}::main", self.token)]);
        }
        options
    }

    pub fn yaml(&self, is_edited: bool) -> String {
        let (name, token) = (self.name(is_edited), &self.token);
        let (inputs, options) = (self.inputs(is_edited), self.options(is_edited));
        format!(
            "name: test\nruntime: yaml\nresources:\n  {name}:\n    type: {token}\n    properties: {inputs}\n    options: {options}\n"
        )
    }

    pub fn typescript(&self, is_edited: bool) -> String {
        let (package, class) = self.token.split_once(':').unwrap();
        let class = class.replace("index:", "").replace(':', ".");
        let start = format!(
            "new provider.{class}({:?}, {}",
            self.name(is_edited),
            self.inputs(is_edited)
        );
        let options = self.options(is_edited);
        let body = match self.component.as_deref() {
            None => format!("{start}, {options});"),
            Some(kind) => format!(
                "class Wrapper extends pulumi.ComponentResource {{\n  constructor(name, opts) {{\n    super(\"test:index:Wrapper\", name, {{}}, opts);\n    {start}, {{ {}parent: this }});\n  }}\n}}\nnew Wrapper(\"wrapper\", {options});",
                if kind == "forwards" { "...opts, " } else { "" }
            ),
        };
        format!(
            "import * as pulumi from \"@pulumi/pulumi\";\nimport * as provider from \"@pulumi/{package}\";\n{body}\n"
        )
    }
}
