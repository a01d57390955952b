//! A program as Python.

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
        "import json\n\nimport pulumi\nimport pulumi_aws as aws\nimport pulumi_random as random\n\nconfig = pulumi.Config()\n",
    );
    for each in &program.transforms {
        let register = if each.is_legacy {
            "register_stack_transformation"
        } else {
            "register_resource_transform"
        };
        text += &format!("pulumi.runtime.{register}({})\n", transform(each));
    }
    for each in &program.groups {
        text += &group(program, each);
    }
    text
}

fn snake(name: &str) -> String {
    let mut spelt = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() {
            spelt.push('_');
        }
        spelt.push(letter.to_ascii_lowercase());
    }
    spelt
}

fn constant(value: &Value) -> String {
    match value {
        Value::Bool(true) => "True".into(),
        Value::Bool(false) => "False".into(),
        other => other.to_string(),
    }
}

fn group(program: &Program, group: &Group) -> String {
    let scope = |owner| Scope::new(program, owner, "self", "");
    let top = &mut scope(None);
    let (mut class, mut body) = (String::new(), String::new());
    if let Some(component) = &group.component {
        let (id, inner) = (component.id, &mut scope(Some(component)));
        let mut statements = String::new();
        for each in &group.resources {
            statements += &format!("        self.r{} = {}\n", each.id, resource(inner, each));
        }
        let name = format!("{}{id}", short(component.token));
        let arguments: String = inner
            .arguments
            .iter()
            .map(|each| format!(", {each}"))
            .collect();
        class = format!(
            "class {name}(pulumi.ComponentResource):\n    def __init__(self, name{arguments}, opts=None):\n        super().__init__({:?}, name, None, opts)\n{statements}",
            component.token
        );
        body = format!(
            "r{id} = {name}({}{arguments}{})\n",
            template(top, &component.name),
            options(top, component)
        );
    } else {
        for each in &group.resources {
            body += &format!("r{} = {}\n", each.id, resource(top, each));
        }
    }
    let head = match &group.repeat {
        None => return class + &body,
        Some(Repeat::Count(count)) => format!("for key in range({})", value(top, count)),
        Some(Repeat::Keys(keys)) => format!("for key in {}", value(top, keys)),
        Some(Repeat::Entries(entries)) => format!("for key, value in {}.items()", json!(entries)),
        Some(Repeat::If(condition)) => format!("if {}", value(top, condition)),
    };
    format!("{class}{head}:\n{}", indented(&body, "    "))
}

fn resource(scope: &mut Scope, declared: &Declaration) -> String {
    let mut inputs = String::new();
    for (name, input) in &declared.inputs {
        inputs += &format!(", {}={}", snake(name), value(scope, input));
    }
    format!(
        "{}({}{inputs}{})",
        class_of(declared.token),
        template(scope, &declared.name),
        options(scope, declared)
    )
}

/// With the comma before it, if there is any.
fn options(scope: &mut Scope, declared: &Declaration) -> String {
    let (set, mut entries) = (&declared.options, Vec::new());
    let provider = if is_component(declared.token) {
        ("providers=[", "]")
    } else {
        ("provider=", "")
    };
    for ((before, after), id) in [
        (("parent=", ""), scope.program.parent_of(declared.id)),
        (provider, set.provider),
        (("deleted_with=", ""), set.deleted_with),
        (("replace_with=[", "]"), set.replace_with),
        (("depends_on=[", "]"), set.depends_on),
    ] {
        entries.extend(id.map(|id| format!("{before}{}{after}", scope.resource(id))));
    }
    for (name, flag) in [
        ("protect", set.protect),
        ("retain_on_delete", set.retain_on_delete),
        ("delete_before_replace", set.delete_before_replace),
    ] {
        entries.extend(flag.map(|flag| format!("{name}={}", constant(&flag.into()))));
    }
    for (name, given) in [
        ("replacement_trigger", &set.replacement_trigger),
        ("import_", &set.import),
    ] {
        entries.extend(
            given
                .as_ref()
                .map(|given| format!("{name}={}", value(scope, given))),
        );
    }
    let quoted = |paths: &[&str]| {
        paths
            .iter()
            .map(|path| format!("{:?}", snake(path)))
            .collect()
    };
    let transforms = |is_legacy| {
        set.transforms
            .iter()
            .filter(|each| each.is_legacy == is_legacy)
            .map(transform)
            .collect()
    };
    let lists: [(&str, Vec<String>); 5] = [
        ("ignore_changes", quoted(&set.ignore_changes)),
        ("replace_on_changes", quoted(&set.replace_on_changes)),
        (
            "aliases",
            set.aliases.iter().map(|each| alias(scope, each)).collect(),
        ),
        ("transformations", transforms(true)),
        ("transforms", transforms(false)),
    ];
    for (name, list) in lists {
        if !list.is_empty() {
            entries.push(format!("{name}=[{}]", list.join(", ")));
        }
    }
    if entries.is_empty() {
        String::new()
    } else {
        format!(", opts=pulumi.ResourceOptions({})", entries.join(", "))
    }
}

fn alias(scope: &mut Scope, alias: &Alias) -> String {
    if !alias.urn.is_empty() {
        return template(scope, &alias.urn);
    }
    let mut entries = Vec::new();
    if !alias.name.is_empty() {
        entries.push(format!("name={}", template(scope, &alias.name)));
    }
    entries.extend(alias.token.map(|token| format!("type_={token:?}")));
    entries.extend(alias.stack.map(|stack| format!("stack={stack:?}")));
    entries.extend(
        alias
            .parent
            .map(|id| format!("parent={}", scope.resource(id))),
    );
    if alias.no_parent {
        entries.push("parent=pulumi.ROOT_STACK_RESOURCE".into());
    }
    format!("pulumi.Alias({})", entries.join(", "))
}

/// `transformations` see the SDK's spelling of an input, and `transforms` the engine's.
fn transform(transform: &Transform) -> String {
    let spelt = |name: &str| {
        if transform.is_legacy {
            snake(name)
        } else {
            name.to_owned()
        }
    };
    let merged = |option: String| {
        format!("it.props, pulumi.ResourceOptions.merge(it.opts, pulumi.ResourceOptions({option}))")
    };
    let result = match &transform.effect {
        Effect::Input { name, value } => format!(
            "{{**it.props, {:?}: {}}}, it.opts",
            spelt(name),
            constant(value)
        ),
        Effect::Flag { name, value } => {
            merged(format!("{}={}", snake(name), constant(&json!(value))))
        }
        Effect::Ignore(path) => merged(format!("ignore_changes=[{:?}]", spelt(path))),
    };
    let class = if transform.is_legacy {
        "ResourceTransformationResult"
    } else {
        "ResourceTransformResult"
    };
    format!(
        "lambda it: pulumi.{class}({result}) if it.type_ == {:?} else None",
        transform.only
    )
}

/// A string, or an f-string where a part is no literal.
fn template(scope: &mut Scope, parts: &[Expression]) -> String {
    let rest = scope.after_owner(parts);
    let mut text = String::from(if rest.is_some() { "{name}" } else { "" });
    for part in rest.unwrap_or(parts) {
        match part {
            Expression::Literal(Value::String(literal)) => text += literal,
            other => text += &format!("{{{}}}", value(scope, other).replace('"', "'")),
        }
    }
    format!("{}{text:?}", if text.contains('{') { "f" } else { "" })
}

fn joined(scope: &mut Scope, parts: &[Expression], style: Style) -> String {
    let (mut pattern, mut values) = (String::new(), Vec::new());
    for part in parts {
        match (part, style) {
            (Expression::Local(Local::Key), Style::Concat) => {
                values.push(format!("str({})", value(scope, part)))
            }
            (_, Style::Concat) => values.push(value(scope, part)),
            (Expression::Literal(Value::String(literal)), _) => pattern += literal,
            _ => {
                let index = values.len();
                pattern += &if style == Style::All {
                    format!("{{parts[{index}]}}")
                } else {
                    format!("{{{index}}}")
                };
                values.push(value(scope, part));
            }
        }
    }
    let values = values.join(", ");
    match style {
        Style::Interpolate => format!("pulumi.Output.format({pattern:?}, {values})"),
        Style::Concat => format!("pulumi.Output.concat({values})"),
        Style::All => format!("pulumi.Output.all({values}).apply(lambda parts: f{pattern:?})"),
    }
}

fn value(scope: &mut Scope, expression: &Expression) -> String {
    match expression {
        Expression::Literal(literal) => constant(literal),
        Expression::Setting(name) => {
            let accessor = match scope.program.sample(name) {
                Value::Bool(_) => "require_bool",
                Value::Number(_) => "require_int",
                Value::Array(_) => "require_object",
                _ => "require",
            };
            format!("config.{accessor}({name:?})")
        }
        Expression::Local(Local::Key) => scope.outer("key".into()),
        Expression::Local(Local::Value) => scope.outer("value".into()),
        Expression::Local(Local::Stack) => "pulumi.get_stack()".into(),
        Expression::Output { of, name } => format!("{}.{}", scope.resource(*of), snake(name)),
        Expression::Text { parts, .. } if !expression.has_output() => template(scope, parts),
        Expression::Text { parts, style } => joined(scope, parts, *style),
        Expression::Applied { to, function } => {
            let body = match function {
                Function::Upper => "text.upper()",
                Function::FirstWord => "text.split(\"-\")[0]",
                Function::Json => "json.dumps({\"Resource\": text})",
            };
            format!("{}.apply(lambda text: {body})", value(scope, to))
        }
        Expression::Map(entries) => {
            let entries: Vec<_> = entries
                .iter()
                .map(|(key, entry)| format!("{key:?}: {}", value(scope, entry)))
                .collect();
            format!("{{{}}}", entries.join(", "))
        }
    }
}
