//! The sections of a Pulumi YAML program.

use std::sync::Arc;

use super::LANGUAGE;
use super::expressions::expression;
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
const OPTION_KEYS: [&str; 9] = [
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
    if let Some(alias) = root.first_alias() {
        let problem = Problem::new(
            file.span(alias),
            "it uses a YAML alias, which Pulumi YAML rejects",
        );
        return Err(problem.with_help(
            "use `variables` to share a value, and put a path that starts with `*` in quotes",
        ));
    }
    if let Some((key, at)) = misshapen_section(&root) {
        let problem = Problem::new(
            file.span(at),
            format!("`{key}` is not a mapping, which Pulumi YAML rejects"),
        );
        return Err(
            problem.with_help("write `name: value` entries under it, with no `-` before them")
        );
    }
    let mut lowering = Lowering {
        module: Module::new(file, &LANGUAGE),
        root: &root,
    };
    let mut body = Vec::new();
    for setting in ["config", "configuration"]
        .into_iter()
        .flat_map(|section| entries(&root, section))
    {
        body.push(lowering.setting(setting));
    }
    lowering.template(&root, &mut body);
    for component in entries(&root, "components") {
        body.push(lowering.component(component));
    }
    lowering.module.body = body;
    lowering.mention_later_documents();
    lowering
        .module
        .mentions
        .sort_by_key(|mention| mention.value);
    Ok(lowering.module)
}

fn entries<'a>(data: &'a Data, section: &str) -> &'a [Entry] {
    data.get(section).map(Data::entries).unwrap_or_default()
}

/// The first part of a template that must be a mapping and is not.
fn misshapen_section(template: &Data) -> Option<(&str, Range)> {
    fn wrong<'a>(mut found: impl Iterator<Item = &'a Entry>) -> Option<(&'a str, Range)> {
        let entry =
            found.find(|entry| !matches!(entry.value.kind, DataKind::Map(_) | DataKind::Null))?;
        Some((&entry.key, entry.key_range))
    }
    let named = |name: &'static str| move |entry: &&Entry| entry.key.eq_ignore_ascii_case(name);
    let resources = entries(template, "resources");
    wrong(
        template
            .entries()
            .iter()
            .filter(named("resources"))
            .chain(resources),
    )
    .or_else(|| {
        wrong(
            resources
                .iter()
                .flat_map(|resource| resource.value.entries())
                .filter(named("options")),
        )
    })
    .or_else(|| {
        entries(template, "components")
            .iter()
            .find_map(|component| misshapen_section(&component.value))
    })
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
        let (end, file) = (self.root.range.end as usize, Arc::clone(&self.module.file));
        let rest = file.text.get(end..).unwrap_or_default();
        for option in OptionName::ALL.into_iter().filter(|_| rest.contains("---")) {
            let keys = rest
                .match_indices(option.key())
                .map(|(at, key)| Range::new(end + at, end + at + key.len()));
            self.module
                .mentions
                .extend(keys.map(|key| Mention { key, value: key }));
        }
    }

    fn setting(&self, setting: &Entry) -> Stmt {
        let at = setting.key_range;
        let value = &setting.value;
        let default = if matches!(value.kind, DataKind::Map(_)) {
            value.get("default").or_else(|| value.get("value"))
        } else {
            Some(value)
        };
        let mut read = Expr::new(
            ExprKind::Config(
                Arc::clone(&setting.key),
                default.map(|default| Box::new(default.to_literal())),
            ),
            at,
        );
        if value.get("secret").and_then(Data::as_text).as_deref() == Some("true") {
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
        body.extend(
            entries(template, "variables")
                .iter()
                .map(|variable| lazy(&variable.key, expression(&variable.value))),
        );
        for resource in entries(template, "resources") {
            body.push(lazy(&resource.key, self.resource(resource)));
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

    fn resource(&mut self, resource: &Entry) -> Expr {
        let data = &resource.value;
        let whole = Range {
            start: resource.key_range.start,
            end: data.range.end,
        };
        let options = entries(data, "options");
        let written = options
            .iter()
            .chain(data.entries())
            .chain(entries(data, "properties"));
        let mentions = written.filter(|entry| OptionName::resembling(&entry.key).is_some());
        self.module.mentions.extend(mentions.map(|entry| Mention {
            key: entry.key_range,
            value: entry.value.range,
        }));
        // A resource that is only read is sent neither option.
        let Some((token, token_range)) = data
            .get("type")
            .filter(|_| data.get("get").is_none())
            .and_then(|token| Some((token.as_str()?, token.range)))
        else {
            return Expr::opaque("get", vec![expression(data)], whole);
        };
        let empty = || Expr::new(ExprKind::Object(Vec::new()), resource.key_range);
        let is_stray = |entry: &&Entry| {
            !RESOURCE_KEYS
                .iter()
                .any(|key| key.eq_ignore_ascii_case(&entry.key))
        };
        let declaration = Declaration {
            token: token.into(),
            token_range,
            version: self.version(token, data).map(Name::from),
            block: None,
            name: data.get("name").map_or_else(
                || Expr::string(&resource.key, resource.key_range),
                Data::to_literal,
            ),
            inputs: data.get("properties").map_or_else(empty, expression),
            options: Expr::new(
                ExprKind::Object(options.iter().map(option).collect()),
                resource.key_range,
            ),
            stray_keys: data
                .entries()
                .iter()
                .filter(is_stray)
                .map(|entry| (Arc::clone(&entry.key), entry.key_range))
                .collect(),
        };
        Expr::new(ExprKind::Resource(Box::new(declaration)), whole)
    }

    /// The resource's `version` option, that of the default provider, or the entry under `packages`.
    fn version(&self, token: &str, resource: &Data) -> Option<String> {
        let own = |resource: &Data| resource.get("options")?.get("version")?.as_text();
        let provider = token
            .strip_prefix("pulumi:providers:")
            .or_else(|| token.split(':').next())?;
        let of_package = || {
            let package = self.root.get("packages")?.get(provider)?;
            package.get("version").and_then(Data::as_text).or_else(|| {
                let source = package.get("source").unwrap_or(package).as_text()?;
                let version = source.rsplit('@').next()?;
                version
                    .trim_start_matches('v')
                    .starts_with(|c: char| c.is_ascii_digit())
                    .then(|| version.to_owned())
            })
        };
        own(resource).or_else(of_package)
    }
}

/// The host takes option keys in any case, and the two lists as literal text.
fn option(entry: &Entry) -> Member {
    let key = OPTION_KEYS
        .into_iter()
        .find(|key| key.eq_ignore_ascii_case(&entry.key))
        .unwrap_or(&entry.key);
    let is_list_of_paths = OptionName::ALL.iter().any(|option| option.key() == key);
    let rejected = |part: &Data| {
        part.as_str()
            .filter(|text| text.contains("${"))
            .map(|_| Expr::new(ExprKind::Verbatim, part.range))
    };
    let value = if is_list_of_paths {
        entry.value.to_expr(&rejected)
    } else {
        expression(&entry.value)
    };
    Member::Field(Expr::string(key, entry.key_range), value)
}
