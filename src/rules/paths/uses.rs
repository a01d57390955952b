//! What a rule about paths is given, and what it answers.

use super::Checked;
use crate::model::finding::{Change, Finding};
use crate::model::{Answer, Conventions, OptionName, PathDoubt, PathEntry, Release, Resource};
use crate::path::{PropertyPath, Step};
use crate::schema::{Found, Trail};

/// One string on one resource.
#[derive(Clone, Copy)]
pub struct Use<'a> {
    pub entry: &'a PathEntry,
    pub resource: &'a Resource,
    pub context: &'a Checked<'a>,
}

/// A use on a resource that has a schema.
#[derive(Clone, Copy)]
pub struct Typed<'a> {
    pub on: Use<'a>,
    pub found: &'a Found,
    pub path: &'a PropertyPath,
}

/// A use that names an input.
pub struct Input<'a> {
    pub typed: Typed<'a>,
    pub trail: Trail,
}

pub enum Verdict {
    Fine,
    Wrong(Box<Finding>),
    Unchecked(PathDoubt),
}

impl From<Finding> for Verdict {
    fn from(finding: Finding) -> Self {
        Self::Wrong(Box::new(finding))
    }
}

impl Use<'_> {
    pub fn conventions(&self) -> &'static Conventions {
        self.resource.tool().conventions()
    }

    /// The string is written in the resource's declaration, so it can reach no resource of another type.
    pub fn is_inline(&self) -> bool {
        self.resource.declaration.contains(&self.entry.span)
    }

    /// Adds what every finding about a path has.
    pub fn locate(&self, finding: Finding) -> Finding {
        let mut finding = finding
            .about(self.resource)
            .related(&self.resource.span, "on this resource");
        finding.path = Some(self.entry.text.to_string());
        match self.resource.outermost_call() {
            Some(call) => finding.related(call, "through this call"),
            None => finding,
        }
    }

    /// Gives the corrected path as the help and as a fix.
    pub fn correct_to(&self, finding: Finding, meant: &PropertyPath) -> Finding {
        let conventions = self.conventions();
        if !conventions.indexes_sets
            && let Some(set) = self.set_on_the_way(meant)
        {
            let set = self.resource.spell(&set);
            return finding.help(format!("write `{set}`: a set can only be ignored whole"));
        }
        let text = self.resource.spell(meant);
        if !conventions.has_wildcards && meant.0 == [Step::Wildcard] {
            let option = self.resource.language.option(self.entry.option);
            return finding.help(format!("write `{option} = {text}`, without brackets"));
        }
        finding.help(format!("write `{text}`")).fix(
            format!("Change to `{text}`"),
            Change::SetString(text),
            false,
        )
    }

    /// The first set among the inputs that a path goes into.
    fn set_on_the_way(&self, path: &PropertyPath) -> Option<PropertyPath> {
        let schema = &self.resource.found()?.schema;
        let trail = schema.walk(&schema.inputs, path).ok()?;
        Some(path.prefix(*trail.into_sets.iter().min()?))
    }

    /// What a path that matches nothing costs.
    pub fn loss(&self) -> String {
        if self.conventions().rejects_bad_paths {
            return format!("{} rejects the configuration", self.resource.tool().name());
        }
        match self.entry.option {
            OptionName::IgnoreChanges => "nothing is ignored".into(),
            OptionName::ReplaceOnChanges => "it never triggers a replacement".into(),
        }
    }
}

impl Typed<'_> {
    pub fn release(&self) -> Release {
        Release {
            provider: self.found.provider.clone(),
            version: self.found.version.clone(),
        }
    }

    /// Says which schema was used, when it is not the project's own.
    pub fn schema_note(&self) -> String {
        if self.found.exact {
            return String::new();
        }
        let release = self.release();
        match &self.found.project_version {
            Some(own) => format!(" (checked against {release}; the project uses {own})"),
            None => format!(" (checked against {release}; the project's version is not known)"),
        }
    }

    /// The program sets what the table lacks, so the table is more likely of another version than the program wrong.
    pub fn is_contradicted(&self, length: usize) -> bool {
        if self.found.exact {
            return false;
        }
        let values = self.on.resource.inputs.reach(&self.path.prefix(length).0);
        values.iter().any(|value| value.is_set() == Answer::Yes)
    }

    pub fn version_doubt(&self) -> Verdict {
        Verdict::Unchecked(PathDoubt::SetButMisfit(self.release()))
    }

    /// Code that is not followed may give the string to a resource that it fits.
    pub fn may_fit_elsewhere(&self) -> bool {
        self.on.entry.has_escaped && !self.on.is_inline()
    }

    pub fn escape_doubt(&self) -> Verdict {
        Verdict::Unchecked(PathDoubt::MisfitEscaped(self.on.resource.address.clone()))
    }
}
