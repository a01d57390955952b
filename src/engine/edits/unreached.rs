//! Finds the edit that takes a resource away while its declaration stays, as a dropped key or a condition does.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::PlannedStack;
use super::comparison::Comparison;
use crate::model::Program;
use crate::plan::CauseKind;
use crate::source::Span;

/// Comparing takes the square of this at worst.
const MAX_COMPARED_LINES: usize = 2_000;

struct Hunk {
    /// In the new version.
    place: Span,
    /// Those that the edit takes out.
    words: BTreeSet<String>,
}

fn words_in<'t>(lines: impl IntoIterator<Item = &'t str>) -> BTreeSet<String> {
    let words = lines
        .into_iter()
        .flat_map(|line| line.split(|c: char| !c.is_alphanumeric()));
    words
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

impl Comparison<'_> {
    /// Names an edit only if it is the stack's only one, or the only one that takes out a word of the resource's name.
    pub(super) fn explain_unreached(
        &self,
        planned: &mut PlannedStack,
        old: &Program,
        new: &Program,
    ) {
        let stack = planned.stack.clone();
        let hunks = LazyCell::new(|| self.hunks(stack.as_deref(), old, new));
        let declarations = LazyCell::new(|| -> FxHashMap<&Span, &Span> {
            old.resources
                .iter()
                .map(|resource| (&resource.span, &resource.declaration))
                .collect()
        });
        let mut stays: FxHashMap<&Span, bool> = FxHashMap::default();
        for step in &mut planned.steps {
            if step
                .causes
                .first()
                .is_none_or(|cause| cause.kind != CauseKind::Removed)
            {
                continue;
            }
            let Some(declaration) = step
                .place
                .as_ref()
                .and_then(|place| declarations.get(place))
            else {
                continue;
            };
            if !*stays
                .entry(declaration)
                .or_insert_with(|| self.still_has(declaration))
            {
                continue;
            }
            let Some(hunks) = &*hunks else { continue };
            let name = words_in([step.address.to_string().as_str()]);
            let mut likely = hunks
                .iter()
                .filter(|hunk| hunks.len() == 1 || !hunk.words.is_disjoint(&name));
            if let (Some(only), None) = (likely.next(), likely.next()) {
                step.unreached_since = Some(only.place.clone());
            }
        }
    }

    fn still_has(&self, declaration: &Span) -> bool {
        let copies =
            |text: &str| memchr::memmem::find_iter(text.as_bytes(), declaration.text()).count();
        let now = self.pair.new.loader.source(declaration.path());
        !declaration.text().is_empty()
            && now.is_ok_and(|file| {
                let left = copies(&file.text);
                left > 0 && left >= copies(&declaration.file.text)
            })
    }

    /// Of every changed file that the stack uses. `None` if one cannot be compared line by line.
    fn hunks(&self, stack: Option<&str>, old: &Program, new: &Program) -> Option<Vec<Hunk>> {
        let (before, after) = (&self.pair.old, &self.pair.new);
        let mut files: BTreeSet<PathBuf> = BTreeSet::new();
        for (side, program) in [(before, old), (after, new)] {
            files.extend(program.files.iter().chain(&program.data_files).cloned());
            files.extend(side.settings_files(stack));
        }
        let mut hunks = Vec::new();
        for path in files.iter().filter(|file| self.revision.has_changed(file)) {
            let (was, is) = (
                before.loader.files.source(path).ok()?,
                after.loader.files.source(path).ok()?,
            );
            let [old, new] = [&was, &is].map(|file| file.text.lines().collect::<Vec<_>>());
            if old.len().max(new.len()) > MAX_COMPARED_LINES {
                return None;
            }
            for change in capture_diff_slices(Algorithm::Myers, &old, &new) {
                let (tag, removed, added) = change.as_tag_tuple();
                if tag != DiffTag::Equal {
                    hunks.push(Hunk {
                        place: is.span(is.line_range(added.start + 1)),
                        words: &words_in(old[removed].iter().copied())
                            - &words_in(new[added].iter().copied()),
                    });
                }
            }
        }
        Some(hunks)
    }
}
