//! The sections of a Pulumi YAML program.

use std::sync::Arc;

use super::LANGUAGE;
use super::expressions::expression;
use crate::eval::sdk::PROVIDER_PREFIX;
use crate::ir::project::{declared_default, is_declared_secret};
use crate::ir::{
    Declaration, Expr, ExprKind, Function, Member, Mention, Module, Name, Pattern, Stmt,
};
use crate::model::{OptionName, Problem};
use crate::source::{Range, SourceFile};
use crate::syntax::data::{Data, DataKind, Entry, read_data};

const RESOURCE_KEYS: [&str; 6] = [
    "type",
    "name",
    "properties",
    "options",
    "get",
    "defaultProvider",
];
const OPTION_KEYS: [&str; 17] = [
    "additionalSecretOutputs",
    "customTimeouts",
    "deletedWith",
    "dependsOn",
    "provider",
    "providers",
    "replaceWith",
    "replacementTrigger",
    "ignoreChanges",
    "replaceOnChanges",
    "protect",
    "import",
    "aliases",
    "parent",
    "deleteBeforeReplace",
    "retainOnDelete",
    "version",
];

pub fn lower(file: &Arc<SourceFile>) -> Result<Module, Problem> {
    let root = read_data(file)?;
    if let Some(problem) = rejection(file, &root) {
        return Err(problem);
    }
    let mut lowering = Lowering {
        module: Module::new(file, &LANGUAGE),
        root: &root,
    };
    let mut body = Vec::new();
    for section in ["config", "configuration"] {
        for setting in entries(&root, section) {
            body.push(lowering.setting(setting));
        }
    }
    lowering.template(&root, &mut body);
    for component in entries(&root, "components") {
        body.push(lowering.component(component));
    }
    lowering.mention_later_documents();
    let mut module = lowering.module;
    module.body = body;
    module.mentions.sort_by_key(|mention| mention.value);
    Ok(module)
}

/// Why the host would not run the program.
fn rejection(file: &Arc<SourceFile>, root: &Data) -> Option<Problem> {
    if let Some(alias) = root.first_alias() {
        let cause = "it uses a YAML alias, which Pulumi YAML rejects";
        let help =
            "use `variables` to share a value, and put a path that starts with `*` in quotes";
        return Some(Problem::new(file.span(alias), cause).with_help(help));
    }
    let section = misshapen_section(root)?;
    let key = &section.key;
    let cause = format!("`{key}` is not a mapping, which Pulumi YAML rejects");
    let help = "write `name: value` entries under it, with no `-` before them";
    Some(Problem::new(file.span(section.key_range), cause).with_help(help))
}

fn entries<'a>(data: &'a Data, section: &str) -> &'a [Entry] {
    data.get(section).map(Data::entries).unwrap_or_default()
}

/// The first part of a template that must be a mapping and is not.
fn misshapen_section(template: &Data) -> Option<&Entry> {
    let named = |name: &'static str| move |entry: &&Entry| entry.key.eq_ignore_ascii_case(name);
    let sections = template.entries().iter().filter(named("resources"));
    let resources = entries(template, "resources");
    let options = resources
        .iter()
        .flat_map(|resource| resource.value.entries())
        .filter(named("options"));
    for entry in sections.chain(resources).chain(options) {
        if !matches!(entry.value.kind, DataKind::Map(_) | DataKind::Null) {
            return Some(entry);
        }
    }
    entries(template, "components")
        .iter()
        .find_map(|component| misshapen_section(&component.value))
}

fn lazy(name: &Name, value: Expr) -> Stmt {
    Stmt::Lazy(Arc::clone(name), Arc::new(value))
}

struct Lowering<'a> {
    module: Module,
    root: &'a Data,
}

impl Lowering<'_> {
    /// Pulumi reads the first document alone, so an option in a later one reaches no resource.
    fn mention_later_documents(&mut self) {
        let end = self.root.range.end as usize;
        let rest = self.module.file.text.get(end..).unwrap_or_default();
        if !rest.contains("---") {
            return;
        }
        for option in OptionName::ALL {
            for (at, key) in rest.match_indices(option.key()) {
                let key = Range::new(end + at, end + at + key.len());
                self.module.mentions.push(Mention { key, value: key });
            }
        }
    }

    fn setting(&self, setting: &Entry) -> Stmt {
        let at = setting.key_range;
        let default = declared_default(&setting.value).map(|value| Box::new(value.to_literal()));
        let mut read = Expr::new(ExprKind::Config(Arc::clone(&setting.key), default), at);
        if is_declared_secret(&setting.value) {
            read = Expr::new(ExprKind::Secret(Box::new(read)), at);
        }
        let project = self
            .root
            .get("name")
            .and_then(Data::as_str)
            .unwrap_or_default();
        let name = setting
            .key
            .strip_prefix(project)
            .and_then(|rest| rest.strip_prefix(':'))
            .unwrap_or(&setting.key);
        lazy(&name.into(), read)
    }

    /// Names may be used before they are declared, so each is evaluated on first use.
    fn template(&mut self, template: &Data, body: &mut Vec<Stmt>) {
        for variable in entries(template, "variables") {
            body.push(lazy(&variable.key, expression(&variable.value)));
        }
        for resource in entries(template, "resources") {
            body.push(lazy(&resource.key, self.resource(resource, template)));
            body.push(Stmt::Expr(Expr::name(&resource.key, resource.key_range)));
        }
    }

    /// A component is a function of its inputs.
    fn component(&mut self, component: &Entry) -> Stmt {
        let parameters = entries(&component.value, "inputs")
            .iter()
            .map(|input| Pattern::Name(Arc::clone(&input.key)))
            .collect();
        let mut function = Function {
            name: Some(Arc::clone(&component.key)),
            parameters,
            range: component.value.range,
            ..Function::default()
        };
        self.template(&component.value, &mut function.body);
        Stmt::Expr(Expr::new(
            ExprKind::Function(Arc::new(function)),
            component.key_range,
        ))
    }

    fn resource(&mut self, resource: &Entry, template: &Data) -> Expr {
        let data = &resource.value;
        let at = resource.key_range;
        let whole = Range {
            start: at.start,
            end: data.range.end,
        };
        self.note_mentions(data);
        let Some((token, token_range)) = declared_type(data) else {
            return Expr::opaque("get", vec![expression(data)], whole);
        };
        let name = match data.get("name") {
            Some(name) => expression(name),
            None => Expr::string(&resource.key, at),
        };
        let inputs = match data.get("properties") {
            Some(properties) => expression(properties),
            None => Expr::new(ExprKind::Object(Vec::new()), at),
        };
        let mut options: Vec<Member> = entries(data, "options").iter().map(option).collect();
        if let Some(provider) = default_provider(template, token, data) {
            let name = Expr::name(&provider.key, provider.key_range);
            options.insert(0, Member::Field(Expr::string("provider", at), name));
        }
        let declaration = Declaration {
            token: token.into(),
            token_range,
            version: self.version(token, data).map(Name::from),
            block: None,
            name,
            inputs,
            options: Expr::new(ExprKind::Object(options), at),
            stray_keys: stray_keys(data),
        };
        Expr::new(ExprKind::Resource(Box::new(declaration)), whole)
    }

    fn note_mentions(&mut self, resource: &Data) {
        let written = entries(resource, "options")
            .iter()
            .chain(resource.entries())
            .chain(entries(resource, "properties"));
        for entry in written {
            if OptionName::resembling(&entry.key).is_some() {
                self.module.mentions.push(Mention {
                    key: entry.key_range,
                    value: entry.value.range,
                });
            }
        }
    }

    /// The resource's `version` option, or else that of its entry under `packages`.
    fn version(&self, token: &str, resource: &Data) -> Option<String> {
        let own = resource
            .get("options")
            .and_then(|options| options.get("version")?.as_text());
        own.or_else(|| self.package_version(token))
    }

    fn package_version(&self, token: &str) -> Option<String> {
        let provider = token
            .strip_prefix("pulumi:providers:")
            .or_else(|| token.split(':').next())?;
        let package = self.root.get("packages")?.get(provider)?;
        if let Some(version) = package.get("version").and_then(Data::as_text) {
            return Some(version);
        }
        let source = package.get("source").unwrap_or(package).as_text()?;
        let version = source.rsplit('@').next()?;
        let is_number = version
            .trim_start_matches('v')
            .starts_with(|c: char| c.is_ascii_digit());
        is_number.then(|| version.to_owned())
    }
}

/// `None` for a resource that is only read, as it is sent neither option.
fn declared_type(resource: &Data) -> Option<(&str, Range)> {
    if resource.get("get").is_some() {
        return None;
    }
    let token = resource.get("type")?;
    Some((token.as_str()?, token.range))
}

/// The provider that the template marks with `defaultProvider` for a resource's package.
fn default_provider<'a>(template: &'a Data, token: &str, resource: &Data) -> Option<&'a Entry> {
    let wanted = format!("{PROVIDER_PREFIX}{}", token.split(':').next()?);
    let has_own = resource
        .get("options")
        .is_some_and(|options| options.get("provider").is_some());
    entries(template, "resources")
        .iter()
        .filter(|_| !has_own)
        .find(|other| {
            let text = |key| other.value.get(key).and_then(Data::as_text);
            text("defaultProvider").as_deref() == Some("true")
                && text("type").as_ref() == Some(&wanted)
        })
}

fn stray_keys(resource: &Data) -> Vec<(Name, Range)> {
    let is_known = |written: &str| {
        RESOURCE_KEYS
            .iter()
            .any(|key| key.eq_ignore_ascii_case(written))
    };
    resource
        .entries()
        .iter()
        .filter(|entry| !is_known(&entry.key))
        .map(|entry| (Arc::clone(&entry.key), entry.key_range))
        .collect()
}

/// The host takes option keys in any case, and the two lists as literal text.
fn option(entry: &Entry) -> Member {
    let key = OPTION_KEYS
        .into_iter()
        .find(|key| key.eq_ignore_ascii_case(&entry.key))
        .unwrap_or(&entry.key);
    let is_list_of_paths = OptionName::ALL.iter().any(|option| option.key() == key);
    let rejected = |part: &Data| {
        let is_interpolated = part.as_str()?.contains("${");
        is_interpolated.then(|| Expr::new(ExprKind::Verbatim, part.range))
    };
    let value = if is_list_of_paths {
        entry.value.to_expr(&rejected)
    } else {
        expression(&entry.value)
    };
    Member::Field(Expr::string(key, entry.key_range), value)
}
