//! A program as TypeScript.

use serde_json::{Value, json};

use super::indented;
use super::scope::Scope;
use crate::stacks::catalog::{class_of, is_component, short};
use crate::stacks::program::{
    Alias, Declaration, Effect, Expression, Function, Group, Local, Program, Repeat, Style,
    Transform,
};

pub fn text(program: &Program) -> String {
    let mut text = String::from(
        "import * as pulumi from \"@pulumi/pulumi\";\nimport * as aws from \"@pulumi/aws\";\nimport * as random from \"@pulumi/random\";\n\nconst config = new pulumi.Config();\n",
    );
    for each in &program.transforms {
        let register = if each.is_legacy {
            "registerStackTransformation"
        } else {
            "registerResourceTransform"
        };
        text += &format!("pulumi.runtime.{register}({});\n", transform(each));
    }
    for each in &program.groups {
        text += &group(program, each);
    }
    text
}

fn group(program: &Program, group: &Group) -> String {
    let scope = |owner| Scope::new(program, owner, "this", "args.");
    let top = &mut scope(None);
    let (mut class, mut body) = (String::new(), String::new());
    if let Some(component) = &group.component {
        let (id, inner) = (component.id, &mut scope(Some(component)));
        let (mut fields, mut statements) = (String::new(), String::new());
        for each in &group.resources {
            fields += &format!("  readonly r{}: {};\n", each.id, class_of(each.token));
            statements += &format!("    this.r{} = {};\n", each.id, resource(inner, each));
        }
        let name = format!("{}{id}", short(component.token));
        class = format!(
            "class {name} extends pulumi.ComponentResource {{\n{fields}  constructor(name: string, args: any, opts?: pulumi.ComponentResourceOptions) {{\n    super({:?}, name, {{}}, opts);\n{statements}  }}\n}}\n",
            component.token
        );
        let arguments = object(inner.arguments.iter().cloned().collect());
        body = format!(
            "const r{id} = new {name}({}, {arguments}{});\n",
            template(top, &component.name),
            options(top, component)
        );
    } else {
        for each in &group.resources {
            body += &format!("const r{} = {};\n", each.id, resource(top, each));
        }
    }
    let (head, tail) = match &group.repeat {
        None => return class + &body,
        Some(Repeat::Count(count)) => (
            format!("for (let key = 0; key < {}; key++)", value(top, count)),
            "",
        ),
        Some(Repeat::Keys(keys)) if group.component.is_some() => {
            (format!("{}.forEach((key) =>", value(top, keys)), ");")
        }
        Some(Repeat::Keys(keys)) => (format!("for (const key of {})", value(top, keys)), ""),
        Some(Repeat::Entries(entries)) => (
            format!(
                "for (const [key, value] of Object.entries({}))",
                json!(entries)
            ),
            "",
        ),
        Some(Repeat::If(condition)) => (format!("if ({})", value(top, condition)), ""),
    };
    format!("{class}{head} {{\n{}}}{tail}\n", indented(&body, "  "))
}

fn object(entries: Vec<String>) -> String {
    if entries.is_empty() {
        "{}".into()
    } else {
        format!("{{ {} }}", entries.join(", "))
    }
}

fn resource(scope: &mut Scope, declared: &Declaration) -> String {
    let inputs = declared
        .inputs
        .iter()
        .map(|(name, input)| format!("{name}: {}", value(scope, input)));
    let inputs = object(inputs.collect());
    format!(
        "new {}({}, {inputs}{})",
        class_of(declared.token),
        template(scope, &declared.name),
        options(scope, declared)
    )
}

/// With the comma before it, if there is any.
fn options(scope: &mut Scope, declared: &Declaration) -> String {
    let (set, mut entries) = (&declared.options, Vec::new());
    let provider = if is_component(declared.token) {
        ("providers: [", "]")
    } else {
        ("provider: ", "")
    };
    for ((before, after), id) in [
        (("parent: ", ""), scope.program.parent_of(declared.id)),
        (provider, set.provider),
        (("deletedWith: ", ""), set.deleted_with),
        (("replaceWith: [", "]"), set.replace_with),
        (("dependsOn: [", "]"), set.depends_on),
    ] {
        entries.extend(id.map(|id| format!("{before}{}{after}", scope.resource(id))));
    }
    for (name, flag) in [
        ("protect", set.protect),
        ("retainOnDelete", set.retain_on_delete),
        ("deleteBeforeReplace", set.delete_before_replace),
    ] {
        entries.extend(flag.map(|flag| format!("{name}: {flag}")));
    }
    for (name, given) in [
        ("replacementTrigger", &set.replacement_trigger),
        ("import", &set.import),
    ] {
        entries.extend(
            given
                .as_ref()
                .map(|given| format!("{name}: {}", value(scope, given))),
        );
    }
    let quoted = |paths: &[&str]| paths.iter().map(|path| format!("{path:?}")).collect();
    let transforms = |is_legacy| {
        set.transforms
            .iter()
            .filter(|each| each.is_legacy == is_legacy)
            .map(transform)
            .collect()
    };
    let lists: [(&str, Vec<String>); 5] = [
        ("ignoreChanges", quoted(&set.ignore_changes)),
        ("replaceOnChanges", quoted(&set.replace_on_changes)),
        (
            "aliases",
            set.aliases.iter().map(|each| alias(scope, each)).collect(),
        ),
        ("transformations", transforms(true)),
        ("transforms", transforms(false)),
    ];
    for (name, list) in lists {
        if !list.is_empty() {
            entries.push(format!("{name}: [{}]", list.join(", ")));
        }
    }
    if entries.is_empty() {
        String::new()
    } else {
        format!(", {}", object(entries))
    }
}

fn alias(scope: &mut Scope, alias: &Alias) -> String {
    if !alias.urn.is_empty() {
        return template(scope, &alias.urn);
    }
    let mut entries = Vec::new();
    if !alias.name.is_empty() {
        entries.push(format!("name: {}", template(scope, &alias.name)));
    }
    entries.extend(alias.token.map(|token| format!("type: {token:?}")));
    entries.extend(alias.stack.map(|stack| format!("stack: {stack:?}")));
    entries.extend(
        alias
            .parent
            .map(|id| format!("parent: {}", scope.resource(id))),
    );
    if alias.no_parent {
        entries.push("parent: pulumi.rootStackResource".into());
    }
    object(entries)
}

fn transform(transform: &Transform) -> String {
    let result = match &transform.effect {
        Effect::Input { name, value } => {
            format!("props: {{ ...it.props, {name}: {value} }}, opts: it.opts")
        }
        Effect::Flag { name, value } => {
            format!("props: it.props, opts: {{ ...it.opts, {name}: {value} }}")
        }
        Effect::Ignore(path) => format!(
            "props: it.props, opts: pulumi.mergeOptions(it.opts, {{ ignoreChanges: [{path:?}] }})"
        ),
    };
    format!(
        "(it) => it.type === {:?} ? {{ {result} }} : undefined",
        transform.only
    )
}

/// A string, or a template where a part is no literal.
fn template(scope: &mut Scope, parts: &[Expression]) -> String {
    let rest = scope.after_owner(parts);
    let mut text = String::from(if rest.is_some() { "${name}" } else { "" });
    for part in rest.unwrap_or(parts) {
        match part {
            Expression::Literal(Value::String(literal)) => text += literal,
            other => text += &format!("${{{}}}", value(scope, other)),
        }
    }
    if text.contains("${") {
        format!("`{text}`")
    } else {
        format!("{text:?}")
    }
}

fn value(scope: &mut Scope, expression: &Expression) -> String {
    match expression {
        Expression::Literal(literal) => literal.to_string(),
        Expression::Setting(name) => {
            let accessor = match scope.program.sample(name) {
                Value::Bool(_) => "requireBoolean",
                Value::Number(_) => "requireNumber",
                Value::Array(_) => "requireObject<string[]>",
                _ => "require",
            };
            format!("config.{accessor}({name:?})")
        }
        Expression::Local(Local::Key) => scope.outer("key".into()),
        Expression::Local(Local::Value) => scope.outer("value".into()),
        Expression::Local(Local::Stack) => "pulumi.getStack()".into(),
        Expression::Output { of, name } => format!("{}.{name}", scope.resource(*of)),
        Expression::Text { parts, .. } if !expression.has_output() => template(scope, parts),
        Expression::Text {
            parts,
            style: Style::Interpolate,
        } => format!("pulumi.interpolate{}", template(scope, parts)),
        Expression::Text { parts, style } => {
            let parts: Vec<_> = parts.iter().map(|part| value(scope, part)).collect();
            if *style == Style::Concat {
                return format!("pulumi.concat({})", parts.join(", "));
            }
            let names: Vec<_> = (0..parts.len()).map(|index| format!("p{index}")).collect();
            format!(
                "pulumi.all([{}]).apply(([{}]) => `${{{}}}`)",
                parts.join(", "),
                names.join(", "),
                names.join("}${")
            )
        }
        Expression::Applied { to, function } => {
            let body = match function {
                Function::Upper => "text.toUpperCase()",
                Function::FirstWord => "text.split(\"-\")[0]",
                Function::Json => "JSON.stringify({ Resource: text })",
            };
            format!("{}.apply((text) => {body})", value(scope, to))
        }
        Expression::Map(entries) => object(
            entries
                .iter()
                .map(|(key, entry)| format!("{key}: {}", value(scope, entry)))
                .collect(),
        ),
    }
}
