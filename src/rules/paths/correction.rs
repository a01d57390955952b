//! Finds the path that the user meant.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashSet;

use crate::model::finding::closest;
use crate::model::{Answer, Value};
use crate::path::{PropertyPath, Step};
use crate::schema::{Fit, Miss, MissKind, ResourceSchema, Shape};

const MAX_REPAIRS: usize = 8;
const MAX_MISSING_PARENTS: usize = 5;

pub struct Correction {
    pub path: PropertyPath,
    /// Only case and separators differ, so the written name cannot be a property of another version.
    pub is_respelling: bool,
    /// It names an input by the same words, so a fix cannot start to ignore something else.
    pub is_sure: bool,
    /// It names an input, and keeps every step.
    pub is_near: bool,
}

fn letters(name: &str) -> String {
    name.replace(['_', '-'], "").to_lowercase()
}

fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    for letter in name.chars() {
        if letter.is_uppercase() || matches!(letter, '_' | '-') {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphanumeric()) {
            word.extend(letter.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// The same words, but for a plural or one slip. Another letter in a short word gives another word.
fn is_misspelling(written: &str, known: &str) -> bool {
    const MIN_LETTERS: usize = 5;
    let (written, known) = (words(written), words(known));
    let is_alike = |(written, known): (&String, &String)| {
        let letters_of = |word: &str| word.chars().collect::<BTreeSet<char>>();
        // A doubled letter, or two that have changed places.
        let is_fumbled = letters_of(written) == letters_of(known);
        let has_slip = (known.len() >= MIN_LETTERS || is_fumbled)
            && written.chars().next() == known.chars().next()
            && !known.contains(|letter: char| letter.is_ascii_digit())
            && strsim::damerau_levenshtein(written, known) == 1;
        has_slip || written.trim_end_matches('s') == known.trim_end_matches('s')
    };
    written.len() == known.len() && written.iter().zip(&known).all(is_alike)
}

/// Repairs one step after another until the path fits.
pub fn correct(schema: &ResourceSchema, inputs: &Value, path: &PropertyPath) -> Option<Correction> {
    if matches!(&path.0[..], [Step::Key(name)] if name.eq_ignore_ascii_case("all")) {
        return Some(Correction {
            path: PropertyPath(vec![Step::Wildcard]),
            is_respelling: true,
            is_sure: true,
            is_near: true,
        });
    }
    let mut correction = Correction {
        path: path.clone(),
        is_respelling: true,
        is_sure: true,
        is_near: true,
    };
    for _ in 0..MAX_REPAIRS {
        match schema.fit(&correction.path) {
            Fit::Input(_) => return Some(correction),
            Fit::OutputOnly => {
                return Some(Correction {
                    is_sure: false,
                    is_near: false,
                    ..correction
                });
            }
            Fit::Miss(miss) => repair(schema, inputs, &miss, &mut correction)?,
        }
    }
    None
}

fn repair(
    schema: &ResourceSchema,
    inputs: &Value,
    miss: &Miss,
    correction: &mut Correction,
) -> Option<()> {
    let at = miss.at;
    let steps = &mut correction.path.0;
    match (miss.kind, steps.get(at)?.clone()) {
        (MissKind::IndexOnObject, _) => {
            steps.remove(at);
        }
        (MissKind::NameOnList, Step::Key(key)) => match key.parse() {
            Ok(index) => steps[at] = Step::Index(index),
            Err(_) => steps.insert(at, Step::Wildcard),
        },
        (MissKind::DottedKey, _) => {
            let key = steps
                .drain(at - 1..)
                .filter_map(|step| step.as_key().map(str::to_owned))
                .collect::<Vec<_>>()
                .join(".");
            steps.push(Step::Key(key));
        }
        (MissKind::BelowScalar, _) => {
            steps.truncate(at);
            correction.is_sure = false;
            correction.is_near = false;
        }
        // Terraform's old spelling of an index: `block.0.field`.
        (MissKind::UnknownName, Step::Key(name)) if name == "0" && at > 0 => {
            steps.remove(at);
        }
        (MissKind::UnknownName, Step::Key(name)) => {
            return repair_name(schema, inputs, miss, &name, correction);
        }
        _ => return None,
    }
    Some(())
}

fn repair_name(
    schema: &ResourceSchema,
    inputs: &Value,
    miss: &Miss,
    name: &str,
    correction: &mut Correction,
) -> Option<()> {
    let at = miss.at;
    let before = correction.path.prefix(at);
    let output_shape = schema
        .walk(&schema.outputs, &before)
        .ok()
        .and_then(|trail| trail.end);
    let names_of = |shape: &Shape| {
        schema
            .properties(shape)
            .iter()
            .map(|property| property.name.as_str())
            .collect::<Vec<_>>()
    };
    let own = names_of(&miss.shape);
    let outputs = output_shape.as_ref().map(names_of).unwrap_or_default();
    let respelt = own
        .iter()
        .chain(&outputs)
        .copied()
        .find(|other| letters(other) == letters(name));
    correction.is_respelling &= respelt.is_some();
    let mut homes = if respelt.is_none() {
        homes(schema, &miss.shape, name)
    } else {
        Vec::new()
    };
    let is_set = |home: &[Step]| inputs.has(&[&before.0[..], home].concat()) == Answer::Yes;
    // Short names such as `tags` and `name` turn up inside anything.
    let is_distinctive = homes.len() == 1 && words(name).len() > 1;
    homes.retain(|home| {
        let is_in_set_object = !home.contains(&Step::Wildcard) && is_set(&home[..home.len() - 1]);
        is_distinctive || is_in_set_object || is_set(home)
    });
    homes.sort_by_key(|home| !is_set(home));
    let near = respelt.or_else(|| closest(name, own.iter().copied()));
    correction.is_sure &=
        respelt.is_some() || near.map_or(homes.is_empty(), |near| is_misspelling(name, near));
    let steps = &mut correction.path.0;
    let replacement = match (near, homes.into_iter().next()) {
        (Some(near), _) => vec![Step::key(near)],
        (None, Some(home)) => home,
        // A parent too many, as in `properties.tags`.
        (None, None)
            if steps
                .get(at + 1)
                .and_then(Step::as_key)
                .is_some_and(|next| own.contains(&next)) =>
        {
            Vec::new()
        }
        (None, None) => vec![Step::key(closest(name, outputs)?)],
    };
    steps.splice(at..=at, replacement);
    Some(())
}

/// The shortest ways down from `shape` to a property of that name.
fn homes(schema: &ResourceSchema, shape: &Shape, name: &str) -> Vec<Vec<Step>> {
    let wanted = letters(name);
    let mut seen = FxHashSet::default();
    let mut pending = VecDeque::from([(shape, Vec::new(), 0)]);
    let mut found: Vec<(usize, Vec<Step>)> = Vec::new();
    while let Some((shape, steps, depth)) = pending.pop_front() {
        let deepest = found
            .first()
            .map_or(MAX_MISSING_PARENTS, |(shortest, _)| *shortest);
        if depth > deepest {
            continue;
        }
        let below = |step: Step| steps.iter().cloned().chain([step]).collect::<Vec<_>>();
        match shape {
            Shape::List(entry) => pending.push_front((entry, below(Step::Wildcard), depth)),
            Shape::Union(shapes) => {
                for shape in shapes {
                    pending.push_front((shape, steps.clone(), depth));
                }
            }
            Shape::Object(id) if seen.insert(*id) => {
                for property in schema.properties(shape) {
                    if letters(&property.name) == wanted {
                        found.push((depth, below(Step::key(&property.name))));
                    }
                    pending.push_back((
                        &property.shape,
                        below(Step::key(&property.name)),
                        depth + 1,
                    ));
                }
            }
            _ => {}
        }
    }
    found.into_iter().map(|(_, steps)| steps).collect()
}
