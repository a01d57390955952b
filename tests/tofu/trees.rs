//! The plans of generated edits to module trees, beside those of `tofu plan`.

use std::fs;
use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;

use crate::generator::checksum;
use crate::generator::trees::{self, ROOT_FOLDER, TREES};
use crate::support::{Output, Sandbox};
use crate::tally::{self, Tally};

const KEPT: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/trees");

struct Case {
    name: String,
    kinds: Vec<&'static str>,
    before: Vec<(String, String)>,
    after: Vec<(String, String)>,
}

fn write(folder: &Path, files: &[(String, String)]) {
    for (name, text) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

impl Case {
    fn write_both(&self, folder: &Path) {
        write(&folder.join("before"), &self.before);
        write(&folder.join("after"), &self.after);
    }

    fn plan_from_above(&self) -> Value {
        let sandbox = Sandbox::with(&[]);
        self.write_both(&sandbox.root);
        let arguments = ["plan", "after", "--base-dir", "before", "--format", "json"];
        sandbox.run(&arguments).json()
    }

    /// Against a commit, from a folder that does not hold all the modules.
    fn plan_from_the_root(&self) -> Value {
        let before = self.before.iter().map(|(name, text)| (&**name, &**text));
        let sandbox = Sandbox::committed(&before.collect::<Vec<_>>());
        for (name, _) in &self.before {
            fs::remove_file(sandbox.path(name)).unwrap();
        }
        write(&sandbox.root, &self.after);
        let mut command = sandbox.pulint();
        command.current_dir(sandbox.path(ROOT_FOLDER));
        Output::of(command.args(["plan", "--format", "json"])).json()
    }

    /// A line of the record has the name, the checksum, how many instances stay the same, and the steps.
    fn judge(&self, line: &str, plan: &Value) -> Tally {
        let words: Vec<&str> = line.split(' ').collect();
        assert_eq!(
            words[..2],
            [&self.name, &checksum(&self.before, &self.after)],
            "the generator has changed: record anew"
        );
        let stacks = plan["stacks"].as_array().unwrap();
        let [stack] = &stacks[..] else {
            let mut tally = Tally::default();
            let said = format!("pulint has {} stacks for one root", stacks.len());
            tally.contradictions.push(said);
            return tally;
        };
        let mut tally = Tally::of(stack, &words[3..]);
        tally.expect_same(words[2].parse().unwrap());
        tally
    }

    fn keep(&self, line: &str) {
        let folder = Path::new(KEPT).join(&self.name);
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        self.write_both(&folder);
        fs::write(folder.join("tofu.txt"), line.replace(' ', "\n") + "\n").unwrap();
    }
}

#[test]
fn no_step_contradicts_the_recorded_plan_and_few_are_unknown() {
    let mut cases = Vec::new();
    for seed in 0..TREES {
        let before = trees::base(seed).files();
        for (nth, (after, kinds)) in trees::edited(seed).into_iter().enumerate() {
            cases.push(Case {
                name: format!("{seed}.{nth}"),
                kinds,
                before: before.clone(),
                after: after.files(),
            });
        }
    }
    let recorded: Vec<&str> = include_str!("trees.txt").lines().collect();
    assert_eq!(recorded.len(), cases.len());

    let wanted = std::env::var("KEEP_TREE").unwrap_or_default();
    let judge = |(nth, case): (usize, &Case)| {
        if wanted.split(' ').any(|name| name == case.name) {
            case.keep(recorded[nth]);
        }
        let plan = if nth % 2 == 0 {
            case.plan_from_above()
        } else {
            case.plan_from_the_root()
        };
        let title = format!("{} {:?}", case.name, case.kinds);
        (title, case.judge(recorded[nth], &plan))
    };
    tally::expect_agreement(
        cases.par_iter().enumerate().map(judge).collect(),
        // These edits often put a literal in the place of an ID, which only a state could compare.
        8,
        &format!("KEEP_TREE='0.1 2.3' writes those edits and OpenTofu's answers to {KEPT}"),
    );
}
