//! Writes a program as the files of a project.

mod python;
mod scope;
mod typescript;
mod yaml;

use serde_json::Value;

use super::program::{PROJECT, Program, STACK, Settings};

/// The release of pulumi-aws that programs ask for.
const AWS: &str = "6.83.0";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Language {
    TypeScript,
    Python,
    Yaml,
}

/// Each file's name and text.
pub fn files(program: &Program, language: Language) -> Vec<(String, String)> {
    let mut project = format!("name: {PROJECT}\n");
    let mut files = Vec::new();
    let declarations = declared_settings(program, language);
    match language {
        Language::TypeScript => {
            project += &format!("runtime: nodejs\n{declarations}");
            let manifest = format!(
                r#"{{"name": "{PROJECT}", "dependencies": {{"@pulumi/aws": "{AWS}", "@pulumi/random": "^4.18.0"}}}}"#
            );
            files.push(("package.json".into(), manifest + "\n"));
            files.push(("index.ts".into(), typescript::text(program)));
        }
        Language::Python => {
            project += &format!("runtime: python\n{declarations}");
            files.push((
                "requirements.txt".into(),
                format!("pulumi-aws=={AWS}\npulumi-random>=4.18.0,<5\n"),
            ));
            files.push(("__main__.py".into(), python::text(program)));
        }
        Language::Yaml => {
            project += &format!("runtime: yaml\n{declarations}{}", yaml::text(program))
        }
    }
    files.push(("Pulumi.yaml".into(), project));
    files.push((format!("Pulumi.{STACK}.yaml"), stack_file(program)));
    files
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Bool(_) => "boolean",
        Value::Number(_) => "integer",
        Value::Array(_) => "array, items: { type: string }",
        _ => "string",
    }
}

/// A YAML program has to declare even the settings that have no default.
fn declared_settings(program: &Program, language: Language) -> String {
    let mut lines = String::new();
    for (name, value) in &program.project {
        if name.contains(':') {
            lines += &format!("  {name}: {{ value: {value} }}\n");
        } else {
            lines += &format!(
                "  {name}: {{ type: {}, default: {value} }}\n",
                type_name(value)
            );
        }
    }
    let mut others = program.environment.clone();
    others.extend(program.stack.clone());
    for (name, value) in &others {
        if language == Language::Yaml && !name.contains(':') && !program.project.contains_key(name)
        {
            lines += &format!("  {name}: {{ type: {} }}\n", type_name(value));
        }
    }
    if lines.is_empty() {
        lines
    } else {
        format!("config:\n{lines}")
    }
}

fn entries(settings: &Settings, indent: &str) -> String {
    let mut lines = String::new();
    for (name, value) in settings {
        let namespace = if name.contains(':') {
            String::new()
        } else {
            format!("{PROJECT}:")
        };
        lines += &format!("{indent}{namespace}{name}: {value}\n");
    }
    lines
}

fn stack_file(program: &Program) -> String {
    let mut text = String::new();
    if !program.environment.is_empty() {
        text += "environment:\n  values:\n    pulumiConfig:\n";
        text += &entries(&program.environment, "      ");
    }
    if program.stack.is_empty() {
        return text + "config: {}\n";
    }
    text + "config:\n" + &entries(&program.stack, "  ")
}

fn indented(lines: &str, indent: &str) -> String {
    lines
        .lines()
        .map(|line| format!("{indent}{line}\n"))
        .collect()
}

impl Language {
    pub fn name(self) -> &'static str {
        match self {
            Self::TypeScript => "TypeScript",
            Self::Python => "Python",
            Self::Yaml => "YAML",
        }
    }
}
