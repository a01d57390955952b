//! Reads a generated Node SDK from its `.ts` source, or its `.d.ts` and `.js`, without running it.

use std::path::Path;

use memchr::memmem;
use serde_json::Value;

use super::graph::{Graph, Member};
use super::typescript::declarations;
use super::{SdkFiles, plugin_identity, quoted_strings, source_files};
use crate::catalog::{SchemaError, files};
use crate::schema::lookup::provider_of_token;
use crate::schema::{Package, PackageInfo, Replacement, Resource, Shape, version};
use crate::source::Files;

/// What `package.json` says of an SDK. Old SDKs do not name their provider.
pub(in crate::catalog) fn node_sdk_info(package_json: &Value) -> PackageInfo {
    let (name, plugin_version) = plugin_identity(&package_json["pulumi"]).unwrap_or_default();
    let versions = [
        plugin_version.as_str(),
        package_json["version"].as_str().unwrap_or_default(),
    ];
    PackageInfo {
        name,
        version: versions
            .into_iter()
            .find_map(version::parse)
            .map(|found| found.to_string())
            .unwrap_or_default(),
        node_packages: package_json["name"]
            .as_str()
            .map(str::to_owned)
            .into_iter()
            .collect(),
        python_package: String::new(),
    }
}

/// The files that a reading depends on.
pub(in crate::catalog) fn node_sdk_files(
    files: &dyn Files,
    folder: &Path,
) -> Result<SdkFiles, SchemaError> {
    let is_source = |path: &str| path.ends_with(".ts") || path.ends_with(".js");
    let (compiled, source): (Vec<_>, Vec<_>) = source_files(files, folder, is_source)?
        .into_iter()
        .partition(|(relative, _)| relative.starts_with("bin/"));
    // A local SDK is compiled into `bin`, which may lag behind its source.
    if source.iter().any(|(relative, _)| relative.ends_with(".ts")) {
        return Ok(source);
    }
    Ok(compiled
        .into_iter()
        .map(|(relative, path)| (relative.replacen("bin/", "", 1), path))
        .collect())
}

pub(in crate::catalog) fn read_node_sdk(
    files: &dyn Files,
    folder: &Path,
    mut info: PackageInfo,
) -> Result<Package, SchemaError> {
    let sources = node_sdk_files(files, folder)?;
    let find = |name: String| {
        let position = sources
            .binary_search_by(|(relative, _)| relative.cmp(&name))
            .ok()?;
        Some(sources[position].1.as_path())
    };
    let read = |path: &Path| files::read_text(files, path).map_err(|error| error.in_file(path));
    let mut graph = Graph::default();
    for (relative, path) in &sources {
        let (stem, code_path) = match (relative.strip_suffix(".d.ts"), relative.strip_suffix(".ts"))
        {
            (Some(stem), _) if find(format!("{stem}.ts")).is_none() => {
                (stem, find(format!("{stem}.js")))
            }
            (None, Some(stem)) => (stem, Some(path.as_path())),
            _ => continue,
        };
        if let Some(side @ ("input" | "output")) = stem.strip_prefix("types/") {
            for declaration in declarations(&read(path)?, &mut graph) {
                graph.define_object(
                    &format!("{side}s.{}", declaration.name),
                    declaration.members,
                );
            }
        } else if let Some(code_path) = code_path {
            let code = read(code_path)?;
            if let Some(constructor) = Constructor::scan(&code) {
                let declared = if code_path == path {
                    None
                } else {
                    Some(read(path)?)
                };
                add_resource(
                    &mut graph,
                    stem,
                    declared.as_deref().unwrap_or(&code),
                    &constructor,
                );
            }
        }
    }
    if info.name.is_empty()
        && let Some(resource) = graph.resources.first()
    {
        info.name = provider_of_token(&resource.token).to_owned();
    }
    graph.finish(info)
}

/// What a generated class does when it is constructed.
#[derive(Default)]
struct Constructor<'a> {
    token: &'a str,
    aliases: Vec<&'a str>,
    injected: Vec<&'a str>,
    secrets: Vec<&'a str>,
}

impl<'a> Constructor<'a> {
    /// `None` for a class that is written by hand: it need not pass its arguments on as they are.
    fn scan(code: &'a str) -> Option<Self> {
        let line_at = |at: usize| code[at..].lines().next().unwrap_or_default();
        let after = |marker: &str| memmem::rfind(code.as_bytes(), marker.as_bytes()).map(line_at);
        after(".__pulumiType, name, resourceInputs, opts")
            .or_else(|| after(".__pulumiType, name, inputs, opts"))?;
        let strings = |marker| {
            after(marker)
                .into_iter()
                .flat_map(quoted_strings)
                .collect::<Vec<_>>()
        };
        let mut secrets = strings("= { additionalSecretOutputs: [");
        if after("pulumi.secret(args.").is_some() {
            let assignments = code
                .lines()
                .filter(|line| line.contains("pulumi.secret(args."));
            secrets.extend(assignments.filter_map(|line| quoted_strings(line).next()));
        }
        Some(Self {
            token: strings("__pulumiType = ").first()?,
            aliases: strings("= { aliases: ["),
            injected: strings("= { replaceOnChanges: ["),
            secrets,
        })
    }
}

fn add_resource(graph: &mut Graph, stem: &str, declared: &str, constructor: &Constructor<'_>) {
    let mut found = declarations(declared, graph);
    let Some(position) = found
        .iter()
        .position(|declaration| declaration.base.is_some())
    else {
        return;
    };
    let class = found.swap_remove(position);
    graph.define_scalar(&class.name);
    let arguments = found
        .into_iter()
        .find(|declaration| Some(declaration.name.as_str()) == class.arguments);
    let mut object = |mut members: Vec<Member>| {
        for Member { property, .. } in &mut members {
            property.secret = constructor.secrets.contains(&property.name.as_str());
        }
        graph.anonymous_object(members)
    };
    let inputs = arguments.map_or(Shape::Any, |arguments| object(arguments.members));
    let outputs = object(class.members);
    let modules = stem
        .rsplit_once('/')
        .map(|(folders, _)| folders.replace('/', ".") + ".")
        .unwrap_or_default();
    let node_class = modules + &class.name;
    let owned = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect();
    graph.resources.push(Resource {
        token: match class.base {
            Some("ProviderResource") => format!("pulumi:providers:{}", constructor.token),
            _ => constructor.token.to_owned(),
        },
        python_class: node_class.clone(),
        node_class,
        aliases: owned(&constructor.aliases),
        is_component: class.base == Some("ComponentResource"),
        inputs,
        outputs,
        replacement: Replacement {
            injected: owned(&constructor.injected),
            ..Replacement::default()
        },
    });
}
