//! Follows edited definitions by their names, so that a library's edit does not reach every program that imports it.
//!
//! A name counts wherever it is written, whichever module it is taken from. That can only reach too much.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::Run;
use crate::ir::{Capture, DEFAULT_EXPORT, Form, Loader, Module, Name, Part, Root};
use crate::lang;

/// Of definitions that name each other, one after another. Past it, every importer counts as reached.
const MAX_ROUNDS: usize = 32;

/// The files in which edits to some source files can make a difference.
#[derive(Default)]
pub(super) struct Uses {
    /// The edited files that this speaks for.
    pub followed: BTreeSet<PathBuf>,
    /// Their top level does something else now, for whoever imports them.
    pub running: BTreeSet<PathBuf>,
    /// A function or a class in them does, whether or not anything calls it.
    pub defining: BTreeSet<PathBuf>,
}

#[derive(Default)]
struct Search {
    uses: Uses,
    /// Those that stand for something else now.
    names: FxHashSet<Name>,
    /// The files that have such a name, or pass one on.
    carriers: BTreeSet<PathBuf>,
    /// The files between the edits and what declares resources.
    involved: BTreeSet<PathBuf>,
    /// The steps of their paths, by which a package may give one of them as a whole.
    path_words: FxHashSet<Name>,
    /// The variables, of any file, that hold one of them.
    module_names: FxHashSet<Name>,
}

/// A file's parts that are not yet known to be affected.
struct Unaffected {
    parts: Vec<Part>,
    /// Its variables that hold an involved module.
    modules: FxHashSet<Name>,
    /// It takes or passes on all the names of another module.
    is_wholesale: bool,
}

/// The runtime itself looks for these.
fn is_implicit(name: &str) -> bool {
    name == DEFAULT_EXPORT || name.starts_with("__")
}

/// The definitions of either version whose names now stand for something else. `None` if more than that has changed.
fn edited_definitions(old: &Module, new: &Module) -> Option<Vec<(Name, Form)>> {
    let sources = |module: &Module| -> Vec<Name> {
        let all = module.reexports.iter();
        all.map(|(specifier, _)| specifier.clone()).collect()
    };
    if !old.problems.is_empty() || !new.problems.is_empty() || sources(old) != sources(new) {
        return None;
    }
    let versions = [old.parts(), new.parts()];
    let mut by_name: FxHashMap<&Name, [Vec<&Part>; 2]> = FxHashMap::default();
    for (version, parts) in versions.iter().enumerate() {
        for part in parts {
            if let Some(name) = &part.name {
                by_name.entry(name).or_default()[version].push(part);
            }
        }
    }
    by_name.retain(|_, [old, new]| !are_same(old, new));
    let [old_rest, new_rest] = versions.each_ref().map(|parts| {
        let is_kept = |part: &&Part| {
            part.name
                .as_ref()
                .is_none_or(|name| !by_name.contains_key(name))
        };
        parts.iter().filter(is_kept).collect::<Vec<_>>()
    });
    // A compiler drops the imports that nothing reads.
    let reads_import = |module: &Module, name| module.used_names.contains(name);
    let is_import_toggled = imported_names(&versions[1])
        .iter()
        .any(|name| reads_import(old, name) != reads_import(new, name));
    if is_import_toggled || !are_same(&old_rest, &new_rest) {
        return None;
    }
    let mut edited = Vec::new();
    for (name, parts) in by_name {
        let form = parts.iter().flatten().map(|part| part.form).max()?;
        edited.push((name.clone(), form));
    }
    Some(edited)
}

fn are_same(old: &[&Part], new: &[&Part]) -> bool {
    old.len() == new.len() && old.iter().zip(new).all(|(old, new)| old.is_same_as(new))
}

fn imported_names(parts: &[Part]) -> FxHashSet<Name> {
    let mut names = FxHashSet::default();
    for part in parts.iter().filter(|part| part.form == Form::Alias) {
        let mut captures = part.outline.captures.iter();
        if captures.any(|capture| matches!(capture.root, Root::Import(_))) {
            names.extend(part.name.clone());
        }
    }
    names
}

/// The files that may stand for the packages of which a module is a member.
fn packages_around(file: &Path) -> Vec<PathBuf> {
    let stem = lang::language_of(file).and_then(|language| language.files.index_stem);
    let (Some(stem), Some(extension)) = (stem, file.extension()) else {
        return Vec::new();
    };
    let folders = file.ancestors().skip(1);
    folders
        .map(|folder| folder.join(stem).with_extension(extension))
        .collect()
}

/// A specifier may end in the name that it takes, after a colon.
fn member_in(specifier: &str) -> Option<&str> {
    Some(specifier.rsplit_once(':')?.1)
}

fn words_of(capture: &Capture) -> impl Iterator<Item = &str> {
    let first = match &capture.root {
        Root::Variable(name) => Some(&**name),
        Root::Import(specifier) => member_in(specifier),
        Root::This => None,
    };
    first
        .into_iter()
        .chain(capture.keys.iter().map(|key| &**key))
}

impl Unaffected {
    /// `None` for a file whose uses of names cannot all be seen.
    fn read(file: &Path, loader: &Loader) -> Option<Self> {
        let module = loader.module(file).ok()?;
        let parts = module.parts();
        let captures = || parts.iter().flat_map(|part| &part.outline.captures);
        // The text alone may be a comment, and the word alone a call with arguments.
        let is_used = |mark: &&str| {
            let word = mark.trim_end_matches(['(', ')']);
            module.file.text.contains(mark) && captures().flat_map(words_of).any(|own| own == word)
        };
        let is_reflective = loader
            .frontend_of(file)?
            .reflective_marks()?
            .iter()
            .any(is_used);
        (module.problems.is_empty() && !is_reflective).then(|| Self {
            parts,
            is_wholesale: !module.reexports.is_empty(),
            modules: FxHashSet::default(),
        })
    }
}

impl Search {
    fn note_definition(&mut self, file: &Path, name: &Name, form: Form) {
        self.names.insert(name.clone());
        self.carriers.insert(file.to_owned());
        if is_implicit(name) {
            self.uses.running.insert(file.to_owned());
        }
        if form == Form::Code {
            self.uses.defining.insert(file.to_owned());
        }
    }

    /// Whether code gets an involved module as a whole, and so may read any of its names.
    fn is_module(
        &self,
        (capture, part): (&Capture, &Part),
        file: &Path,
        own: &Unaffected,
        loader: &Loader,
    ) -> bool {
        let is_word =
            |word: &str| self.path_words.contains(word) || self.module_names.contains(word);
        match (&capture.root, capture.keys.last()) {
            (Root::Variable(name), last) => {
                let is_held = own.modules.contains(name) || (own.is_wholesale && is_word(name));
                let is_reflected = capture.keys.iter().any(|key| key.starts_with("__"));
                is_held && (is_reflected || last.is_none_or(|last| is_word(last)))
            }
            // Elsewhere the member may be one of the promise of the module.
            (Root::Import(_), Some(last)) if part.form == Form::Alias => {
                self.module_names.contains(last)
            }
            (Root::Import(specifier), _) => match member_in(specifier) {
                Some(member) => is_word(member),
                None => {
                    let target = lang::language_of(file)
                        .and_then(|language| loader.resolve(language, file, specifier).into_file());
                    specifier.rsplit('.').next().is_some_and(is_word)
                        || target.is_some_and(|target| self.involved.contains(&target))
                }
            },
            (Root::This, _) => false,
        }
    }

    /// Takes out the parts that read an edited name. False if there was none.
    fn visit(&mut self, file: &Path, own: &mut Unaffected, loader: &Loader) -> bool {
        let (parts, mut kept) = (std::mem::take(&mut own.parts), Vec::new());
        let count = parts.len();
        for part in parts {
            let captures = &part.outline.captures;
            let is_named = captures
                .iter()
                .flat_map(words_of)
                .any(|word| self.names.contains(word));
            let takes_module = part.may_take_own_module
                || part.outline.has_computed_import
                || captures
                    .iter()
                    .any(|capture| self.is_module((capture, &part), file, own, loader));
            match &part.name {
                _ if !is_named && !takes_module => kept.push(part),
                None => drop(self.uses.running.insert(file.to_owned())),
                Some(name) if part.form == Form::Alias && takes_module && !is_implicit(name) => {
                    own.modules.insert(name.clone());
                    self.module_names.insert(name.clone());
                    self.carriers.insert(file.to_owned());
                    if is_named {
                        self.note_definition(file, name, part.form);
                    }
                }
                Some(name) => self.note_definition(file, name, part.form),
            }
        }
        own.parts = kept;
        own.parts.len() < count
    }
}

impl Run<'_> {
    pub(super) fn uses_of_edits(&self, changed: &BTreeSet<PathBuf>, earlier: &Loader) -> Uses {
        // Most edits are to code that no program imports, and that need not be parsed.
        let involved = self.on_the_way_to_resources(changed);
        let compare = |file: &PathBuf| {
            let frontend = lang::frontend_of(file).filter(|_| lang::is_source(file))?;
            frontend
                .reflective_marks()
                .filter(|_| involved.contains(file))?;
            let (old, new) = rayon::join(|| earlier.module(file), || self.loader.module(file));
            Some((file.clone(), edited_definitions(&*old.ok()?, &*new.ok()?)?))
        };
        let mut search = Search::default();
        for (file, definitions) in changed.par_iter().filter_map(compare).collect::<Vec<_>>() {
            for (name, form) in definitions {
                search.note_definition(&file, &name, form);
            }
            search.uses.followed.insert(file);
        }
        if !search.uses.followed.is_empty() {
            let readers = involved
                .par_iter()
                .filter(|file| self.may_read_source(file));
            search.uses.running.par_extend(readers.cloned());
        }
        if !search.carriers.is_empty() && !self.follow_names(&mut search, &involved) {
            return Uses::default();
        }
        search.uses
    }

    fn may_read_source(&self, file: &Path) -> bool {
        let marks = lang::frontend_of(file).map_or(&[][..], |frontend| frontend.source_marks());
        let has = |mark: &&str| {
            self.loader
                .source(file)
                .is_ok_and(|file| file.text.contains(mark))
        };
        marks.iter().any(has)
    }

    /// Those of the files and of their importers that something imports which may declare a resource.
    fn on_the_way_to_resources(&self, files: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
        let importers = self.index.with_importers(files.clone(), self.loader);
        let declaring = self
            .index
            .declaring(importers.clone(), self.targets, self.loader);
        let is_importer = |file: &Path| importers.contains(file);
        &self
            .index
            .with_imports(&declaring, self.loader, is_importer)
            & &importers
    }

    /// False if the search does not come to an end.
    fn follow_names(&self, search: &mut Search, involved: &BTreeSet<PathBuf>) -> bool {
        search.involved = &self
            .index
            .with_importers(search.carriers.clone(), self.loader)
            & involved;
        for file in &search.involved {
            let stem = file.with_extension("");
            search
                .path_words
                .extend(stem.iter().filter_map(|step| Some(step.to_str()?.into())));
        }
        let (mut read, mut expanded) = (BTreeMap::new(), BTreeSet::new());
        for _ in 0..MAX_ROUNDS {
            let mut unread = BTreeSet::new();
            for carrier in &search.carriers - &expanded {
                for imported in packages_around(&carrier).iter().chain([&carrier]) {
                    let importers = self.index.direct_importers(imported, self.loader);
                    unread.extend(importers.iter().cloned());
                }
                unread.insert(carrier.clone());
                expanded.insert(carrier);
            }
            unread.retain(|file| search.involved.contains(file) && !read.contains_key(file));
            let mut has_grown = !unread.is_empty();
            let loaded = unread.into_par_iter().map(|file| {
                let parts = Unaffected::read(&file, self.loader);
                (file, parts)
            });
            read.extend(loaded.collect::<Vec<_>>());
            for (file, own) in &mut read {
                let Some(own) = own else {
                    search.uses.running.insert(file.clone());
                    continue;
                };
                if !search.uses.running.contains(file) {
                    has_grown |= search.visit(file, own, self.loader);
                }
                if own.is_wholesale {
                    has_grown |= search.carriers.insert(file.clone());
                }
            }
            if !has_grown {
                return true;
            }
        }
        false
    }
}
