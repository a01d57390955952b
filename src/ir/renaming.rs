//! A resource that has a new address, and the text that would tie it to the old one.

use std::sync::Arc;

use crate::model::{Address, CliVersion};
use crate::source::{SourceFile, Span};

#[derive(Clone, Debug)]
pub struct Renaming {
    pub from: Address,
    /// A state has no code.
    pub old: Option<Declared>,
    pub new: Declared,
    /// The program's own components around it whose addresses changed too, before and after. The nearest comes first.
    pub around: Vec<[Declared; 2]>,
    /// Another instance of the same code may be its other half, so only a cure for all of them will do.
    pub has_twins: bool,
    /// The names of the project and the stack, if both are known.
    pub deployment: Option<(String, String)>,
    pub cli: CliVersion,
}

#[derive(Clone, Debug)]
pub struct Declared {
    pub address: Address,
    pub code: Span,
    /// Outermost first.
    pub callers: Vec<Span>,
    /// The code that gives its options also gives those of other resources of its stack.
    pub is_shared: bool,
}

/// Text to add to one file. Its lines end in `\n`.
#[derive(Clone, Debug)]
pub struct Cure {
    pub file: Arc<SourceFile>,
    pub insertions: Vec<Insertion>,
    /// The code that it changes, which no other cure may change at the same time.
    pub site: Option<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Insertion {
    pub at: usize,
    pub text: String,
}

impl Cure {
    pub fn of_code(site: &Span, insertions: Vec<Insertion>) -> Self {
        Self {
            file: Arc::clone(&site.file),
            insertions,
            site: Some(site.clone()),
        }
    }
}

impl Insertion {
    pub fn new(at: usize, text: impl Into<String>) -> Self {
        Self {
            at,
            text: text.into(),
        }
    }
}
