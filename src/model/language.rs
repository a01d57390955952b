//! What pulint needs to know of a language besides how to read it: file names, comments, quoting and words.

use std::path::Path;

use super::{OptionName, Tool};
use crate::schema::Property;
use crate::source::paths;

/// Each language defines one, as a static.
#[derive(Debug)]
pub struct Language {
    pub name: &'static str,
    pub tool: Tool,
    /// Its name under `runtime` in a project file.
    pub runtime: Option<&'static str>,
    pub linking: Linking,
    pub files: FileNames,
    /// What opens a comment that ends with its line. pulint writes the first.
    pub comments: &'static [&'static str],
    pub quoting: Quoting,
    /// In the order of [`OptionName::ALL`].
    pub option_names: [&'static str; 2],
    /// Completes "move it …".
    pub home_of_options: &'static str,
    pub aliases: Option<AliasWords>,
    pub input_names: Option<InputNames>,
    /// The minor release of the Pulumi CLI from which the SDK's `replaceOnChanges` apply, if they have not always.
    pub adds_sdk_replacements_from: Option<u64>,
}

/// How the files of a program find each other's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linking {
    /// Each file is a module that others import.
    ByFile,
    /// The files of a folder share their names.
    ByFolder,
    /// A program is one file.
    Alone,
}

#[derive(Debug)]
pub struct FileNames {
    /// Of the files that can bear on a program, which an editor has to watch.
    pub extensions: &'static [&'static str],
    /// The stem of the file that an import of its folder means.
    pub index_stem: Option<&'static str>,
    /// The stem of the file at which a program starts.
    pub entry_stem: Option<&'static str>,
    /// Marks the root of a package.
    pub package_file: Option<&'static str>,
    /// Below one of these, imports may resolve in another way.
    pub import_settings: &'static [&'static str],
    /// Beside a program or above it, these files and folders decide which packages it uses.
    pub manifests: &'static [&'static str],
    /// The folder, from a package's root, in which each provider's SDK is installed.
    pub installed_sdks: Option<&'static str>,
    /// Installed packages, caches and build output.
    pub skipped_folders: &'static [&'static str],
    /// The environment can add any folder to those in which imports are sought.
    pub has_search_path: bool,
    /// A file sees the names of others without an import.
    pub are_compiled_together: bool,
}

impl FileNames {
    pub const NONE: Self = Self {
        extensions: &[],
        index_stem: None,
        entry_stem: None,
        package_file: None,
        import_settings: &[],
        manifests: &[],
        installed_sdks: None,
        skipped_folders: &[],
        has_search_path: false,
        are_compiled_together: false,
    };
}

/// How a path is written in a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    /// As a string literal, with backslashes for escapes.
    Required,
    /// Plain where nothing in it is special. Between single quotes, a quote is doubled.
    Optional,
    /// As an expression.
    Bare,
}

/// What to write so that a resource is kept.
#[derive(Debug)]
pub struct AliasWords {
    /// Before and after the old name.
    pub around_name: [&'static str; 2],
    pub had_parent: &'static str,
    pub had_no_parent: &'static str,
}

/// For an SDK that gives inputs names of its own, and translates a path that is one of them.
#[derive(Debug)]
pub struct InputNames {
    pub is_named: fn(&Property, &str) -> bool,
    /// Why such a name can match nothing.
    pub note: &'static str,
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Language {
    pub fn option(&self, option: OptionName) -> &'static str {
        self.option_names[option as usize]
    }

    pub fn spelling_note(&self) -> Option<&'static str> {
        self.input_names.as_ref().map(|names| names.note)
    }

    /// What to write so that a resource which had `name`, or another parent, is kept.
    pub fn alias(&self, name: Option<&str>, had_parent: bool) -> String {
        let Some(words) = &self.aliases else {
            return String::new();
        };
        match name {
            Some(name) => words.around_name.join(name),
            None if had_parent => words.had_parent.to_owned(),
            None => words.had_no_parent.to_owned(),
        }
    }

    /// The word by which an import is likely to name a file or folder.
    pub fn import_word<'p>(&self, path: &'p Path) -> &'p str {
        let stem = paths::stem(path);
        if self.files.index_stem == Some(stem) {
            paths::stem(paths::parent(path))
        } else {
            stem
        }
    }
}
