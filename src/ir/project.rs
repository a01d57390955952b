//! `Pulumi.yaml` and the stack files beside it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::environment::Environment;
use super::{Expr, ExprKind};
use crate::model::Problem;
use crate::source::{Files, SourceFile, Span, paths};
use crate::syntax::data::{Data, DataKind, Entry, read_data, read_expanded};

pub const PROJECT_FILES: [&str; 3] = ["Pulumi.yaml", "Pulumi.yml", "Pulumi.json"];

/// The stack that a file such as `Pulumi.prod.yaml` configures.
pub fn stack_name(path: &Path) -> Option<&str> {
    let (name, extension) = paths::file_name(path)
        .strip_prefix("Pulumi.")?
        .rsplit_once('.')?;
    // A stack file takes the extensions that a project file does.
    let is_settings = PROJECT_FILES
        .iter()
        .any(|file| file.strip_prefix("Pulumi.") == Some(extension));
    (is_settings && !name.ends_with(".deploy")).then_some(name)
}

/// The value that an entry under a project's `config` has where no stack sets it.
pub fn declared_default(declaration: &Data) -> Option<&Data> {
    if !matches!(declaration.kind, DataKind::Map(_)) {
        return Some(declaration);
    }
    declaration
        .get("default")
        .or_else(|| declaration.get("value"))
}

pub fn is_declared_secret(declaration: &Data) -> bool {
    declaration.get("secret").and_then(Data::as_text).as_deref() == Some("true")
}

fn config_entries(file: &Data) -> &[Entry] {
    file.get("config").map(Data::entries).unwrap_or_default()
}

/// Where this part of a file, and not one inside it, holds a secret.
fn secret_of(part: &Data) -> Option<&Data> {
    if let Some(marked) = part.get("secure").or_else(|| part.get("fn::secret")) {
        return Some(marked);
    }
    if is_declared_secret(part) {
        declared_default(part)
    } else {
        None
    }
}

/// The CLI hands a program its settings as JSON from Go's maps, which has the keys in order.
fn with_sorted_keys(value: &Data) -> Data {
    let mut sorted = value.clone();
    let mut pending = vec![&mut sorted];
    while let Some(part) = pending.pop() {
        match &mut part.kind {
            DataKind::List(items) => pending.extend(items),
            DataKind::Map(entries) => {
                // What is merged in stays first, so that the other keys win.
                entries.sort_by_key(|entry| (&*entry.key != "<<", entry.key.clone()));
                pending.extend(entries.iter_mut().map(|entry| &mut entry.value));
            }
            _ => {}
        }
    }
    sorted
}

#[derive(Debug)]
pub struct Setting {
    pub file: Arc<SourceFile>,
    pub value: Expr,
}

#[derive(Debug, Default)]
pub struct Stack {
    pub name: String,
    /// By full key, such as `aws:region`.
    pub settings: BTreeMap<String, Setting>,
    /// Other settings may come from an environment, or the file could not be read.
    pub is_open: bool,
    pub environment: Option<Environment>,
    /// The project's defaults where the stack is open, so that none of them is sure to count.
    pub hidden_defaults: BTreeMap<String, Setting>,
    pub problem: Option<Problem>,
}

impl Stack {
    /// One that may have any setting.
    pub fn unread() -> Self {
        Self {
            is_open: true,
            ..Self::default()
        }
    }
}

#[derive(Debug)]
pub struct ProjectFile {
    pub file: Arc<SourceFile>,
    data: Data,
}

impl ProjectFile {
    pub fn path_in(files: &dyn Files, folder: &Path) -> Option<PathBuf> {
        PROJECT_FILES
            .into_iter()
            .map(|name| folder.join(name))
            .find(|path| files.is_file(path))
    }

    pub fn read(file: Arc<SourceFile>) -> Result<Self, Problem> {
        Ok(Self {
            data: read_expanded(&file)?,
            file,
        })
    }

    fn text(&self, key: &str) -> Option<&str> {
        self.data.get(key)?.as_str()
    }

    pub fn name(&self) -> Option<&str> {
        self.text("name")
    }

    pub fn runtime(&self) -> Option<&str> {
        let runtime = self.data.get("runtime")?;
        runtime.get("name").unwrap_or(runtime).as_str()
    }

    pub fn runtime_span(&self) -> Span {
        let range = self.data.get("runtime").map(|runtime| runtime.range);
        self.file.span(range.unwrap_or_default())
    }

    pub fn runtime_option(&self, name: &str) -> Option<&Data> {
        self.data.get("runtime")?.get("options")?.get(name)
    }

    pub fn has_compiler(&self) -> bool {
        self.runtime_option("compiler").is_some()
    }

    pub fn has_resources(&self) -> bool {
        self.data.get("resources").is_some()
    }

    pub fn required_version(&self) -> Option<&str> {
        self.text("requiredPulumiVersion")
    }

    /// The file or folder that `main` names, or else the project's folder.
    pub fn main_folder(&self, files: &dyn Files) -> PathBuf {
        let mut main = self.main();
        if files.is_file(&main) {
            main.pop();
        }
        main
    }

    pub fn main(&self) -> PathBuf {
        paths::join(self.file.folder(), self.text("main").unwrap_or("."))
    }

    pub fn stack_files(&self, files: &dyn Files) -> Vec<PathBuf> {
        let folder = paths::join(
            self.file.folder(),
            self.text("stackConfigDir").unwrap_or("."),
        );
        files
            .list(&folder)
            .into_iter()
            .filter(|path| stack_name(path).is_some())
            .collect()
    }

    /// The stack's settings over the project's defaults. Without a file, any other setting may exist.
    pub fn stack(&self, name: &str, file: Option<Result<Arc<SourceFile>, Problem>>) -> Stack {
        let mut stack = Stack {
            name: name.to_owned(),
            hidden_defaults: self.defaults(),
            ..Stack::unread()
        };
        if let Some(file) = file
            && let Err(problem) = file.and_then(|file| self.read_settings(&file, &mut stack))
        {
            stack.problem = Some(problem);
        }
        stack
    }

    fn read_settings(&self, file: &Arc<SourceFile>, stack: &mut Stack) -> Result<(), Problem> {
        let data = read_expanded(file)?;
        stack.environment = data.get("environment").and_then(|environment| {
            Environment::read(environment, file, &|key| self.full_key(key))
        });
        let environment = stack.environment.as_ref();
        stack.is_open = environment.is_some_and(|environment| environment.has_imports);
        (stack.hidden_defaults, stack.settings) = std::mem::take(&mut stack.hidden_defaults)
            .into_iter()
            .partition(|(key, _)| {
                environment.is_some_and(|environment| environment.may_supply(key))
            });
        let mut own = BTreeMap::new();
        for entry in config_entries(&data) {
            let (key, mut setting) = self.setting(&entry.key, &entry.value, file);
            // A stack file may give a declared secret in plain text by mistake.
            let mut declared = config_entries(&self.data).iter();
            if declared.any(|own| is_declared_secret(&own.value) && self.full_key(&own.key) == key)
                && secret_of(&entry.value).is_none()
            {
                setting.value =
                    Expr::new(ExprKind::Secret(Box::new(setting.value)), entry.value.range);
            }
            own.insert(key, setting);
        }
        for entry in data
            .get("environment")
            .into_iter()
            .flat_map(Environment::plain_settings)
        {
            let (key, setting) = self.setting(&entry.key, &entry.value, file);
            if let Some(environment) = stack
                .environment
                .as_mut()
                .filter(|_| !own.contains_key(&key))
            {
                environment.forget(&key);
                stack.settings.insert(key, setting);
            }
        }
        stack.settings.extend(own);
        Ok(())
    }

    fn defaults(&self) -> BTreeMap<String, Setting> {
        let mut defaults = BTreeMap::new();
        for entry in config_entries(&self.data) {
            let Some(default) = declared_default(&entry.value) else {
                continue;
            };
            let (key, mut setting) = self.setting(&entry.key, default, &self.file);
            if is_declared_secret(&entry.value) {
                setting.value = Expr::new(ExprKind::Secret(Box::new(setting.value)), default.range);
            }
            defaults.insert(key, setting);
        }
        defaults
    }

    /// Where a project file or a stack file writes secrets, whether or not the program reads them.
    pub fn secrets_in(file: &Arc<SourceFile>) -> Vec<Span> {
        let Ok(data) = read_data(file) else {
            return Vec::new();
        };
        let mut pending = vec![&data];
        let mut secrets = Vec::new();
        while let Some(part) = pending.pop() {
            if let Some(secret) = secret_of(part) {
                secrets.push(file.span(secret.range));
            }
            pending.extend(part.items());
            pending.extend(part.entries().iter().map(|entry| &entry.value));
        }
        secrets
    }

    fn setting(&self, key: &str, value: &Data, file: &Arc<SourceFile>) -> (String, Setting) {
        let secret = |part: &Data| match part.entries() {
            [only] if &*only.key == "secure" => Some(Expr::new(
                ExprKind::Secret(Box::new(only.value.to_literal())),
                part.range,
            )),
            _ => None,
        };

        let setting = Setting {
            file: Arc::clone(file),
            value: with_sorted_keys(value).to_expr(&secret),
        };
        (self.full_key(key), setting)
    }

    fn full_key(&self, key: &str) -> String {
        if key.contains(':') {
            key.replacen(":config:", ":", 1)
        } else {
            format!("{}:{key}", self.name().unwrap_or_default())
        }
    }
}
