//! Counts the verdicts, and shows the smallest case of each kind of difference.

use std::collections::BTreeMap;

use similar::TextDiff;

use super::edits::Case;
use super::verdict::{Comparison, Verdict};
use super::write::files;

pub struct Judged {
    pub seed: usize,
    pub case: Case,
    pub comparisons: Vec<Comparison>,
}

const ACTIONS: [(&str, &str); 9] = [
    ("create", "Create"),
    ("update", "Update"),
    ("create-first", "Replace, new one first"),
    ("delete-first", "Replace, old one first"),
    ("delete", "Delete"),
    ("forget", "Forget"),
    ("move", "Move"),
    ("import", "Import"),
    ("fail", "Fail"),
];

impl Judged {
    fn in_full(&self) -> String {
        let Case {
            language,
            before,
            after,
            edits,
        } = &self.case;
        let mut text = format!("seed {}, edits {edits:?}\n", self.seed);
        for ((name, old), (_, new)) in files(before, *language).iter().zip(files(after, *language))
        {
            if name.ends_with(".json") || name.ends_with(".txt") {
                continue;
            }
            let diff = TextDiff::from_lines(old, &new);
            text += &format!("[{name}]\n");
            for change in diff.iter_all_changes() {
                text += &format!("{}{change}", change.tag());
            }
        }
        for each in &self.comparisons {
            let Comparison {
                resource,
                engine,
                planned,
                verdict,
            } = each;
            text += &format!("{verdict:?} {resource}: engine {engine}, pulint {planned}\n");
        }
        text
    }
}

/// The commonest kind comes first.
pub fn examples(all: &[Judged], verdict: Verdict) -> String {
    let mut kinds: BTreeMap<String, Vec<&Judged>> = BTreeMap::new();
    for judged in all {
        for each in judged
            .comparisons
            .iter()
            .filter(|each| each.verdict == verdict)
        {
            let action = each.planned.split(':').next().unwrap();
            let cases = kinds
                .entry(format!("engine {:?}, pulint {action}", each.engine))
                .or_default();
            if cases.last().is_none_or(|last| last.seed != judged.seed) {
                cases.push(judged);
            }
        }
    }
    let mut kinds: Vec<_> = kinds.into_iter().collect();
    kinds.sort_by_key(|(_, cases)| usize::MAX - cases.len());
    let mut text = String::new();
    for (kind, mut cases) in kinds {
        cases.sort_by_key(|judged| (judged.comparisons.len(), judged.case.edits.len()));
        let seeds: Vec<_> = cases.iter().take(12).map(|judged| judged.seed).collect();
        text += &format!(
            "\n=== {kind}: {} edits, such as {seeds:?}\n{}",
            cases.len(),
            cases[0].in_full()
        );
    }
    text
}

pub fn in_full(all: &[Judged]) -> String {
    all.iter()
        .map(|judged| format!("\n=== {}", judged.in_full()))
        .collect()
}

fn row(label: &str, verdicts: &[Verdict]) -> String {
    let count = |wanted| {
        verdicts
            .iter()
            .filter(|verdict| **verdict == wanted)
            .count()
    };
    let [agreed, unknown, unreached, contradicted] = [
        Verdict::Agreed,
        Verdict::Unknown,
        Verdict::Unreached,
        Verdict::Contradicted,
    ]
    .map(count);
    let share = 100.0 * unknown as f64 / verdicts.len().max(1) as f64;
    format!(
        "| {label} | {} | {agreed} | {unknown} ({share:.1}%) | {unreached} | {contradicted} |\n",
        verdicts.len()
    )
}

/// As the rows of the table in docs/engine.md. An edit has the worst verdict among its resources.
pub fn table(all: &[Judged]) -> String {
    let worst = |judged: &Judged| {
        judged
            .comparisons
            .iter()
            .map(|each| each.verdict)
            .min()
            .unwrap_or(Verdict::Agreed)
    };
    let mut text = row("**Edits**", &all.iter().map(worst).collect::<Vec<_>>());
    let mut languages: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for judged in all {
        languages
            .entry(judged.case.language)
            .or_default()
            .push(worst(judged));
    }
    for (language, verdicts) in languages {
        text += &row(language.name(), &verdicts);
    }
    let resources = |is_counted: &dyn Fn(&Comparison) -> bool| -> Vec<Verdict> {
        let comparisons = all.iter().flat_map(|judged| &judged.comparisons);
        comparisons
            .filter(|each| is_counted(each))
            .map(|each| each.verdict)
            .collect()
    };
    text += &row(
        "**Resources that the engine changes**",
        &resources(&Comparison::is_changed),
    );
    for (action, label) in ACTIONS {
        text += &row(
            label,
            &resources(&|each| each.engine.split(':').next() == Some(action)),
        );
    }
    text += &row(
        "**Resources that it leaves the same**",
        &resources(&|each| each.engine == "same"),
    );
    text + &row(
        "**Other steps of pulint's**",
        &resources(&|each| each.engine.is_empty()),
    )
}
