//! Reads the source of a generated Python SDK, line by line and without importing it.

use super::force_new::stated_replacement;
use super::graph::{Graph, Member};
use super::python_type::Scope;
use super::{quoted_strings, token_of_dynamic_class};
use crate::catalog::SchemaError;
use crate::schema::{Package, PackageInfo, Replacement, Resource, Shape, snake_case};

const QUOTES: &str = "\"\"\"";

/// Takes an SDK's files one at a time, from a folder or an archive.
pub struct PythonSdk {
    info: PackageInfo,
    graph: Graph,
}

#[derive(Default)]
struct Class<'a> {
    name: &'a str,
    bases: &'a str,
    getters: Vec<Getter<'a>>,
    /// The first argument of `super().__init__`, and what follows it on its line.
    token: Option<&'a str>,
    arguments_class: Option<&'a str>,
    aliases: Vec<&'a str>,
    injected: Vec<&'a str>,
    secrets: Vec<&'a str>,
}

struct Getter<'a> {
    name: &'a str,
    python_name: &'a str,
    annotation: &'a str,
    description: &'a str,
}

impl PythonSdk {
    pub fn new(info: PackageInfo) -> Self {
        Self {
            info,
            graph: Graph::default(),
        }
    }

    /// Whether a file can declare a resource or a type. `path` is below the package, with forward slashes.
    pub fn wants(path: &str) -> bool {
        path.ends_with(".py") && !path.ends_with("__init__.py") && !path.ends_with("_utilities.py")
    }

    pub fn add_file(&mut self, path: &str, text: &str) {
        let mut module: Vec<&str> = path.split('/').collect();
        let file = module.pop().unwrap_or_default();
        let mut scope = Scope::new(&module);
        let classes = scan(text, &mut scope);
        for class in &classes {
            match file {
                "_enums.py" => self.graph.define_scalar(&scope.qualify(class.name)),
                "_inputs.py" | "outputs.py" => {
                    let prefix = if file == "outputs.py" { "outputs." } else { "" };
                    let members = self.members(class, &[], &scope);
                    self.graph
                        .define_object(&scope.qualify(&format!("{prefix}{}", class.name)), members);
                }
                _ if class.bases.starts_with("pulumi.") && class.bases.ends_with("Resource") => {
                    self.add_resource(class, &classes, &scope);
                }
                _ => {}
            }
        }
    }

    pub fn finish(self) -> Result<Package, SchemaError> {
        self.graph.finish(self.info)
    }

    fn add_resource(&mut self, class: &Class<'_>, siblings: &[Class<'_>], scope: &Scope<'_>) {
        let Some(argument) = class.token else { return };
        let literal = if argument.starts_with(['\'', '"']) {
            quoted_strings(argument).next()
        } else {
            None
        };
        let token = match literal {
            Some(name) if class.bases == "pulumi.ProviderResource" => {
                format!("pulumi:providers:{name}")
            }
            Some(token) => token.to_owned(),
            None => match token_of_dynamic_class(&self.info.name, class.name) {
                Some(token) => token,
                None => return,
            },
        };
        // A class that is written by hand takes properties that its source does not list.
        let arguments = siblings
            .iter()
            .find(|sibling| literal.is_some() && Some(sibling.name) == class.arguments_class);
        let [inputs, outputs] = arguments.map_or([Shape::Any, Shape::Any], |arguments| {
            [arguments, class].map(|declared| {
                let members = self.members(declared, &class.secrets, scope);
                self.graph.anonymous_object(members)
            })
        });
        let path = || scope.module.iter().copied().chain([class.name]);
        let owned = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect();
        self.graph.resources.push(Resource {
            token,
            node_class: path()
                .map(|part| part.trim_end_matches('_'))
                .collect::<Vec<_>>()
                .join("."),
            python_class: path().collect::<Vec<_>>().join("."),
            aliases: owned(&class.aliases),
            is_component: class.bases == "pulumi.ComponentResource",
            inputs,
            outputs,
            replacement: Replacement {
                injected: owned(&class.injected),
                ..Replacement::default()
            },
        });
    }

    fn members(&mut self, class: &Class<'_>, secrets: &[&str], scope: &Scope<'_>) -> Vec<Member> {
        let member = |getter: &Getter<'_>| {
            let mut member =
                Member::new(getter.name, scope.shape(getter.annotation, &mut self.graph));
            member.property.secret =
                secrets.contains(&getter.name) || secrets.contains(&getter.python_name);
            if snake_case(getter.name) != getter.python_name {
                member.property.python_name = Some(getter.python_name.to_owned());
            }
            if self.info.name == "azure" {
                member.mark.by_provider =
                    stated_replacement(getter.python_name, getter.description);
            }
            member
        };
        class.getters.iter().map(member).collect()
    }
}

/// Each line of code, with the triple-quoted string that starts on it set apart.
fn lines(mut rest: &str) -> impl Iterator<Item = (&str, &str)> {
    let finder = memchr::memmem::Finder::new(QUOTES);
    std::iter::from_fn(move || {
        let line = rest.split_inclusive('\n').next()?;
        let Some(start) = finder.find(line.as_bytes()) else {
            rest = &rest[line.len()..];
            return Some((line.trim_end(), ""));
        };
        let body = &rest[start + QUOTES.len()..];
        let is_escaped = |at: usize| {
            body[..at]
                .bytes()
                .rev()
                .take_while(|&byte| byte == b'\\')
                .count()
                % 2
                == 1
        };
        let end = finder
            .find_iter(body.as_bytes())
            .find(|&at| !is_escaped(at))
            .unwrap_or(body.len());
        rest = body[end..].split_once('\n').map_or("", |(_, next)| next);
        Some((line[..start].trim_end(), &body[..end]))
    })
}

fn scan<'a>(text: &'a str, scope: &mut Scope<'a>) -> Vec<Class<'a>> {
    let mut classes: Vec<Class<'a>> = Vec::new();
    let mut lines = lines(text).peekable();
    let mut decorator = None;
    while let Some((line, _)) = lines.next() {
        if let Some(header) = line.strip_prefix("class ") {
            let header = header.trim_end_matches([':', ')']);
            let (name, bases) = header.split_once('(').unwrap_or((header, ""));
            classes.push(Class {
                name,
                bases,
                ..Class::default()
            });
        } else if line.starts_with("from .") {
            scope.import(line);
        } else if let Some(class) = classes.last_mut() {
            // The indentation leaves out the getters of nested classes, which hold the results of methods.
            if line.starts_with("    @pulumi.getter") {
                decorator = Some(line);
            } else if let Some(signature) = line.strip_prefix("    def ") {
                let Some(decorator) = decorator.take() else {
                    continue;
                };
                let python_name = signature.split('(').next().unwrap_or_default();
                class.getters.push(Getter {
                    name: quoted_strings(decorator).next().unwrap_or(python_name),
                    python_name,
                    annotation: signature
                        .split_once("->")
                        .map_or("Any", |(_, text)| text.trim_end_matches(':')),
                    description: lines.peek().map_or("", |(_, description)| description),
                });
            } else if class.bases.starts_with("pulumi.") && class.token.is_none() {
                class.scan_constructor(
                    line.trim_start(),
                    lines.peek().map_or("", |(next, _)| next.trim_start()),
                );
            }
        }
    }
    classes
}

impl<'a> Class<'a> {
    fn scan_constructor(&mut self, line: &'a str, next: &'a str) {
        if let Some(assignment) = line.strip_prefix("__props__.__dict__[") {
            if assignment.contains("pulumi.Output.secret(") {
                self.secrets.extend(quoted_strings(assignment).next());
            }
        } else if let Some(value) = line.strip_prefix("__props__ = ") {
            self.arguments_class = value.split_once(".__new__(").map(|(name, _)| name);
        } else if let Some((_, options)) = line.split_once(" = pulumi.ResourceOptions(") {
            match options.split_once('=').map(|(option, _)| option) {
                Some("aliases") => self.aliases.extend(
                    options
                        .split("type_=")
                        .skip(1)
                        .filter_map(|alias| quoted_strings(alias).next()),
                ),
                Some("replace_on_changes") => self.injected.extend(quoted_strings(options)),
                Some("additional_secret_outputs") => self.secrets.extend(quoted_strings(options)),
                _ => {}
            }
        } else if line.starts_with("super(")
            && let Some((_, arguments)) = line.split_once(".__init__(")
        {
            self.token = Some(if arguments.is_empty() {
                next
            } else {
                arguments
            });
        }
    }
}
