//! The addresses of lines, on the forge that runs the job.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::engine::Base;
use crate::source::git::Repository;
use crate::source::{Span, paths};

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');
const IN_ADDRESS: &AsciiSet = &IN_PATH.remove(b':');

pub struct Links {
    root: PathBuf,
    /// What comes before a file's name. Empty without a forge, which makes the links relative.
    current: String,
    base: Option<String>,
}

fn files_of_forge() -> Option<String> {
    let given = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let address = match (given("GITHUB_SERVER_URL"), given("GITHUB_REPOSITORY")) {
        (Some(server), Some(repository)) => format!("{server}/{repository}/blob"),
        _ => format!("{}/-/blob", given("CI_PROJECT_URL")?),
    };
    Some(utf8_percent_encode(&address, IN_ADDRESS).to_string())
}

impl Links {
    pub fn new(folder: &Path, base: &Base) -> Self {
        let mut links = Self {
            root: folder.to_owned(),
            current: String::new(),
            base: None,
        };
        let (Some(forge), Some(repository)) = (files_of_forge(), Repository::containing(folder))
        else {
            return links;
        };
        let commit = |name: &str| repository.commit(name).ok().flatten();
        let (earlier, checked) = match base {
            Base::Head | Base::Staged => (Some("HEAD"), "HEAD"),
            Base::Revision(name) => (Some(&**name), "HEAD"),
            Base::Range { from, to } => (Some(&**from), &**to),
            _ => (None, "HEAD"),
        };
        let Some(checked) = commit(checked) else {
            return links;
        };
        let earlier = earlier
            .and_then(commit)
            .and_then(|earlier| repository.merge_base(&earlier, &checked));
        links.current = format!("{forge}/{checked}/");
        links.base = earlier.map(|earlier| format!("{forge}/{earlier}/"));
        links.root = repository.root;
        links
    }

    pub(super) fn to(&self, span: &Span, is_in_base: bool) -> Option<String> {
        let start = if is_in_base {
            self.base.as_ref()?
        } else {
            &self.current
        };
        let file = paths::relative(span.path(), &self.root);
        if file.starts_with("../") && !start.is_empty() {
            return None;
        }
        Some(format!(
            "{start}{}#L{}",
            utf8_percent_encode(&file, IN_PATH),
            span.line()
        ))
    }
}
