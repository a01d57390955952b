//! The languages that infrastructure is written in, but that have no front end.

use std::path::Path;

use super::hcl;
use crate::source::paths;

#[derive(Debug)]
pub struct Unread {
    pub name: &'static str,
    extension: &'static str,
    /// Most files of such a language have nothing to do with infrastructure.
    pub is_general_purpose: bool,
}

const fn general(name: &'static str, extension: &'static str) -> Unread {
    Unread {
        name,
        extension,
        is_general_purpose: true,
    }
}

static GENERAL: [Unread; 7] = [
    general("Go", "go"),
    general("C#", "cs"),
    general("F#", "fs"),
    general("Visual Basic", "vb"),
    general("Java", "java"),
    general("Kotlin", "kt"),
    general("Scala", "scala"),
];

static TERRAFORM_JSON: Unread = Unread {
    name: "Terraform JSON",
    extension: "json",
    is_general_purpose: false,
};

pub fn unread_language_of(path: &Path) -> Option<&'static Unread> {
    let name = paths::file_name(path);
    if hcl::is_json(name) {
        return Some(&TERRAFORM_JSON);
    }
    let (_, extension) = name.rsplit_once('.')?;
    GENERAL.iter().find(|unread| unread.extension == extension)
}
