//! The files of a program.

use crate::forms::Language;
use crate::tree::Node;

/// `items` counts the items that are in sight.
fn written(language: Language, node: &Node, items: usize) -> String {
    if node.form.sort == 'K' {
        let statements = node.parts.iter();
        let lines = statements.map(|part| format!("\n{}", written(language, part, items)));
        return lines.collect();
    }
    let mut pieces = node.form.written[language as usize].split('#');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (mark, rest) = piece.split_at(1);
        text += &match mark {
            "I" => format!("x{items}"),
            "J" => format!("x{}", items + 1),
            "U" => node.number.to_string(),
            _ => {
                let position: usize = mark.parse().unwrap();
                let is_binding = node.form.parts.as_bytes()[position].is_ascii_lowercase();
                let items = items + usize::from(is_binding);
                indented(&written(language, &node.parts[position], items))
            }
        };
        text += rest;
    }
    text
}

fn indented(text: &str) -> String {
    text.replace('\n', "\n  ")
}

pub fn files(language: Language, program: &Node, project: &str) -> Vec<(&'static str, String)> {
    let part = |position: usize, items| written(language, &program.parts[position], items);
    let [x, y, t0, t1] = [0, 1, 2, 3].map(|position| part(position, 0));
    let body = part(program.parts.len() - 1, 0);
    let stack = (
        "Pulumi.prod.yaml",
        format!("config:\n  {project}:x: \"{x}\"\n  {project}:y: \"{y}\"\n"),
    );
    let head = |runtime| format!("name: {project}\nruntime: {runtime}\n");
    match language {
        Language::TypeScript => {
            let (function, procedure) = (part(4, 1), indented(&part(5, 1)));
            let code = format!(
                "import * as assert from \"assert\";\nimport * as path from \"path\";\n\
                 import * as pulumi from \"@pulumi/pulumi\";\nimport * as aws from \"@pulumi/aws\";\n\
                 import {{ build, pick, schedule }} from \"naming\";\n\
                 const config = new pulumi.Config(), first = new aws.s3.Bucket(\"first\", {{}});\n\
                 let n = 0, l = [], o = {{ p: \"a\", q: \"b\" }};\nlet t0 = {t0};\nlet t1 = {t1};\n\
                 function f(x1) {{ return {function}; }}\nfunction p(x1) {{{procedure}\n}}{body}\n\
                 new aws.s3.Bucket(\"last\", {{ bucket: t0 + n + o.p + l.join(\"-\") }});\n"
            );
            vec![("Pulumi.yaml", head("nodejs")), stack, ("index.ts", code)]
        }
        Language::Python => {
            let (function, procedure) = (part(4, 1), indented(&part(5, 1)));
            let code = format!(
                "import os, shlex, pulumi, pulumi_aws as aws\nfrom naming import build, pick, schedule\n\
                 config, first = pulumi.Config(), aws.s3.Bucket(\"first\")\n\
                 n, l, o = 0, [], {{\"p\": \"a\", \"q\": \"b\"}}\nt0 = {t0}\nt1 = {t1}\n\
                 def f(x1):\n  return {function}\ndef p(x1):\n  global n, t0, t1{procedure}{body}\n\
                 aws.s3.Bucket(\"last\", bucket=t0 + str(n) + o[\"p\"] + \"-\".join(l))\n"
            );
            vec![
                ("Pulumi.yaml", head("python")),
                stack,
                ("__main__.py", code),
            ]
        }
        Language::Terraform => {
            let names = ["x", "y", "u", "v", "h", "flags", "lists"];
            let variables = names
                .map(|name| format!("variable \"{name}\" {{}}\n"))
                .concat();
            let code = format!(
                "{variables}locals {{\n  t0 = {t0}\n  t1 = {t1}\n}}\n\
                 resource \"aws_s3_bucket\" \"first\" {{}}\nresource \"aws_s3_bucket\" \"second\" {{}}{body}\n"
            );
            let values = format!("x = \"{x}\"\ny = \"{y}\"\n");
            vec![("terraform.tfvars", values), ("main.tf", code)]
        }
        Language::Yaml => {
            let names = ["x", "y", "u", "v", "h"];
            let settings = names
                .map(|name| format!("  {name}: {{ type: string }}\n"))
                .concat();
            let code = format!(
                "{}config:\n{settings}variables:\n  t0: {t0}\n  t1: {t1}\nresources:\n  \
                 first: {{ type: \"aws:s3:Bucket\" }}\n  second: {{ type: \"aws:s3:Bucket\" }}{body}\n",
                head("yaml")
            );
            vec![stack, ("Pulumi.yaml", code)]
        }
    }
}
