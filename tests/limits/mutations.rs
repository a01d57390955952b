//! A quick, seeded relative of the fuzz targets.

use crate::support::Sandbox;

const TRIALS: [(&str, &str); 4] = [
    ("index.ts", include_str!("../programs/language.txt")),
    ("__main__.py", include_str!("../programs/python.txt")),
    ("main.tf", include_str!("../programs/terraform.txt")),
    (
        "Pulumi.yaml",
        include_str!("../../examples/after/network/Pulumi.yaml"),
    ),
];

/// A trial without its name, its file marks and its expectations.
fn code_of(trial: &str) -> String {
    let mut code = String::new();
    for line in trial.lines().skip(1) {
        if !line.starts_with("-- ") && !line.starts_with("== ") {
            code.extend([line.split("~>").next().unwrap(), "\n"]);
        }
    }
    code
}

#[test]
fn damaged_programs_are_checked_and_compared_without_a_crash() {
    let mut state = 1_u64;
    let mut below = |limit: usize| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % limit
    };
    let sandbox = Sandbox::with(&[]);
    for (name, trials) in TRIALS {
        let programs: Vec<String> = trials
            .split("\n== ")
            .map(code_of)
            .filter(|program| !program.is_empty())
            .collect();
        for number in 0..100 {
            let program = &programs[below(programs.len())];
            let mut bytes = program.as_bytes().to_vec();
            for _ in 0..=below(3) {
                let at = below(bytes.len() + 1);
                let from = below(program.len());
                let pasted = program.as_bytes()[from..].iter().take(below(12)).copied();
                bytes.splice(at..bytes.len().min(at + below(12)), pasted);
            }
            sandbox.write(&format!("before/{name}{number}/{name}"), program);
            sandbox.write(&format!("after/{name}{number}/{name}"), bytes);
        }
    }
    let flags = ["check", "after", "--base-dir", "before"];
    let first = sandbox.run(&flags);
    let second = sandbox.run(&flags);
    assert_eq!((first.code, &first.stdout), (1, &second.stdout));
    assert_ne!(
        sandbox
            .run(&["check", "after", "--diff", "--unsafe-fixes"])
            .stdout,
        ""
    );
}
