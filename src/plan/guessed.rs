//! Types that have no schema. Their tokens are only made up from how the program imports them, so two that differ may
//! be one type.

use rustc_hash::FxHashMap;

use super::Earlier;
use crate::model::{Address, Answer, Name, Resource, Role, package_of};
use crate::schema::facts;

/// A token without what depends on the language, the import or the API version.
#[derive(PartialEq, Eq)]
struct Plain {
    package: String,
    module: String,
    class: String,
}

fn letters(text: &str) -> String {
    text.replace(['_', '-'], "").to_ascii_lowercase()
}

impl Plain {
    fn of(token: &str) -> Self {
        let (start, rest) = token.split_once(':').unwrap_or((token, ""));
        let mut steps: Vec<String> = rest.split([':', '.', '/']).map(letters).collect();
        let class = steps.pop().unwrap_or_default();
        // An import, like many tokens, may also name the class's file.
        steps.pop_if(|file| *file == class);
        steps.retain(|step| step != "index" && !is_dated_version(step));
        Self {
            package: letters(package_of(start)),
            module: steps.concat(),
            class,
        }
    }
}

/// Such as `v20220901`. An SDK aliases all of a type's.
fn is_dated_version(step: &str) -> bool {
    let digits = step
        .strip_prefix('v')
        .unwrap_or_default()
        .bytes()
        .take_while(u8::is_ascii_digit);
    digits.count() == "20220901".len()
}

/// Whether the engine may know the type by another token than its address has.
fn is_guessed(resource: &Resource) -> bool {
    match resource.role {
        Role::LocalComponent { .. } => false,
        // A class may have stood for another component in another release.
        Role::PackagedComponent { .. } => true,
        _ => resource.found().is_none() || facts::token_pattern(resource.address.token()).is_some(),
    }
}

/// Whether an earlier resource is the one that `address`, the new resource's own or an alias, stands for.
pub(super) fn is_one(old: &Earlier<'_>, address: &Address, new: &Resource) -> Answer {
    let (Address::Urn { name: old_name, .. }, Address::Urn { name, .. }) = (&*old.address, address)
    else {
        return Answer::No;
    };
    let tokens = [old.address.token(), address.token()];
    let has_guess = is_guessed(new) || old.resource.is_some_and(is_guessed);
    if old_name != name || !has_guess || old.address.parents() != address.parents() {
        return Answer::No;
    }
    let [before, now] = tokens.map(|token| Plain::of(token));
    let is_unspecified = tokens
        .iter()
        .any(|token| facts::token_pattern(token).is_some());
    let has_lost_schema =
        old.resource.is_some_and(|old| old.found().is_some()) && new.found().is_none();
    let are_described =
        old.resource.is_some_and(|old| old.found().is_some()) && new.found().is_some();
    if before == now && !has_lost_schema {
        Answer::Yes
    } else if (before.class == now.class && !are_described)
        || (is_unspecified && before.package == now.package)
    {
        Answer::Maybe
    } else {
        Answer::No
    }
}

/// The earlier resources that no new one has the very address of, by name.
pub(super) struct Leftovers<'a>(FxHashMap<&'a Name, Vec<usize>>);

impl<'a> Leftovers<'a> {
    pub fn new(old: &'a [Earlier<'a>], is_left: impl Fn(usize) -> bool) -> Self {
        let mut by_name: FxHashMap<&Name, Vec<usize>> = FxHashMap::default();
        for (index, earlier) in old.iter().enumerate() {
            if let Address::Urn { name, .. } = &*earlier.address
                && is_left(index)
            {
                by_name.entry(name).or_default().push(index);
            }
        }
        Self(by_name)
    }

    /// The likeliest one that the resource is, under any of its addresses.
    pub fn find(
        &self,
        old: &[Earlier<'_>],
        addresses: &[Address],
        new: &Resource,
    ) -> Option<(usize, Answer)> {
        let mut found = None;
        for address in addresses {
            let Address::Urn { name, .. } = address else {
                continue;
            };
            for &index in self
                .0
                .get(name)
                .into_iter()
                .flatten()
                .take(super::pairing::MAX_CANDIDATES)
            {
                match is_one(&old[index], address, new) {
                    _ if old[index].is_speculative() != new.is_speculative => {}
                    Answer::Yes => return Some((index, Answer::Yes)),
                    Answer::Maybe => found = Some((index, Answer::Maybe)),
                    Answer::No => {}
                }
            }
        }
        found
    }
}
