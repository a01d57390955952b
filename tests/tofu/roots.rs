//! The plans of generated edits, beside those of `tofu plan`.

use rayon::prelude::*;

use crate::generator::{self, BASES, Root};
use crate::plan;
use crate::tally::{self, Tally};

#[test]
#[expect(clippy::print_stdout, reason = "it shows an edit when asked")]
fn no_step_contradicts_the_recorded_plan_and_few_are_unknown() {
    let mut edits = Vec::new();
    for seed in 0..BASES {
        for (nth, (after, names)) in generator::edited(seed).into_iter().enumerate() {
            edits.push((format!("{seed}.{nth}"), generator::base(seed), after, names));
        }
    }
    let recorded: Vec<&str> = include_str!("plans.txt").lines().collect();

    let judge = |((name, before, after, _), line): (&(String, Root, Root, _), &&str)| {
        let words: Vec<&str> = line.split(' ').collect();
        let checksum = generator::checksum(&before.files(), &after.files());
        assert_eq!(
            words[..2],
            [name, &checksum],
            "the generator has changed: record anew"
        );
        Tally::of(&plan(&before.files(), &after.files()), &words[2..])
    };
    let tallies: Vec<Tally> = edits.par_iter().zip(&recorded).map(judge).collect();

    let mut titled = Vec::new();
    for ((name, before, after, kinds), tally) in edits.iter().zip(tallies) {
        titled.push((format!("{name} {kinds:?}"), tally));
        if std::env::var("SHOW_EDIT").is_ok_and(|wanted| wanted.split(' ').any(|one| one == name)) {
            println!("{}", difference(before, after));
        }
    }
    assert_eq!(recorded.len(), edits.len());
    tally::expect_agreement(titled, 5, "SHOW_EDIT=NAME prints an edit");
}

fn difference(before: &Root, after: &Root) -> String {
    let mut text = String::new();
    for ((name, old), (_, new)) in before.files().iter().zip(after.files()) {
        if *name == "main.tf" || *old != new {
            for change in similar::TextDiff::from_lines(old, &new).iter_all_changes() {
                text += &format!("{}{change}", change.tag());
            }
        }
    }
    text
}
