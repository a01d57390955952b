//! Each version has its own copy of every file, whatever the base.

use crate::support::Sandbox;
use crate::whole_units::{planned, volume};
use crate::{NODE_PROJECT, NONE};

const REPLACED: [&str; 1] = ["demo replace v"];

fn reading(name: &str) -> String {
    volume("v", &format!("require('fs').readFileSync({name}, 'utf8')"))
}

/// Edits one file alone, and has every kind of base see that.
#[track_caller]
fn assert_every_base_sees(files: &[(&str, &str)], path: &str) {
    let files = [&[("app/Pulumi.yaml", NODE_PROJECT.1)], files].concat();
    let (sandbox, copy) = (Sandbox::committed(&files), Sandbox::committed(&files));
    sandbox.replace(path, "east", "west");
    assert_eq!(planned(&sandbox), REPLACED);
    assert_eq!(
        sandbox
            .run(&["check", "--quiet", "--with-removed", path])
            .code,
        1
    );
    assert_eq!(sandbox.run(&["check", "app"]).code, 1);
    let earlier = copy.path("app").display().to_string();
    assert_eq!(sandbox.steps(&["app", "--base-dir", &earlier]), REPLACED);
    assert_eq!(sandbox.steps(&["--staged"]), NONE);
    sandbox.git(&["add", "-A"]);
    sandbox.replace(path, "west", "east");
    assert_eq!(sandbox.steps(&["--staged"]), REPLACED);
    sandbox.replace(path, "east", "west");
    sandbox.commit();
    assert_eq!(sandbox.steps(&["--base", "HEAD~1"]), REPLACED);
}

#[test]
fn a_file_inside_the_project() {
    assert_every_base_sees(
        &[
            ("app/index.ts", &reading("'data/zone'")),
            ("app/data/zone", "east"),
        ],
        "app/data/zone",
    );
}

#[test]
fn a_file_outside_the_project() {
    for name in [
        "'../data/zone.cfg'",
        "require('path').join(__dirname, '..', 'data', 'zone.cfg')",
    ] {
        assert_every_base_sees(
            &[("app/index.ts", &reading(name)), ("data/zone.cfg", "east")],
            "data/zone.cfg",
        );
    }
}

#[test]
fn a_page_that_the_program_reads() {
    assert_every_base_sees(
        &[
            ("app/index.ts", &reading("'ZONE.md'")),
            ("app/ZONE.md", "east"),
        ],
        "app/ZONE.md",
    );
}

#[test]
fn a_library_outside_the_project() {
    let program = volume("v", "require('../lib/zones').zone");
    assert_every_base_sees(
        &[
            ("app/index.ts", &program),
            ("lib/zones.ts", "export const zone = 'east';"),
        ],
        "lib/zones.ts",
    );
}

#[test]
fn a_page_that_nothing_reads_has_nothing_planned() {
    let sandbox = Sandbox::committed(&[
        NODE_PROJECT,
        ("index.ts", &reading("'zone'")),
        ("zone", "east"),
    ]);
    sandbox.write("README.md", "words");
    assert_eq!(sandbox.check(&[])["summary"]["stacks"], 0);
}

#[cfg(unix)]
#[test]
fn each_version_follows_its_own_links() {
    let sandbox = Sandbox::with(&[
        ("app/Pulumi.yaml", NODE_PROJECT.1),
        (
            "app/index.ts",
            &volume("v", "new pulumi.Config().require('zone')"),
        ),
        ("settings/east.yaml", "config: { zone: east }\n"),
        ("settings/north.yaml", "config: { zone: north }\n"),
    ]);
    let stack_file = sandbox.path("app/Pulumi.dev.yaml");
    std::os::unix::fs::symlink("../settings/east.yaml", &stack_file).unwrap();
    sandbox.git(&["init", "-q"]);
    sandbox.commit();
    sandbox.replace("settings/east.yaml", "east", "west");
    assert_eq!(planned(&sandbox), ["demo/dev replace v"]);

    sandbox.commit();
    std::fs::remove_file(&stack_file).unwrap();
    std::os::unix::fs::symlink("../settings/north.yaml", &stack_file).unwrap();
    assert_eq!(planned(&sandbox), ["demo/dev replace v"]);
}

#[cfg(unix)]
#[test]
fn links_that_lead_in_a_circle_end_the_read() {
    let sandbox = Sandbox::with(&[NODE_PROJECT, ("index.ts", &reading("'one/zone'"))]);
    for (link, target) in [("one", "two"), ("two", "one/one")] {
        std::os::unix::fs::symlink(target, sandbox.path(link)).unwrap();
    }
    sandbox.git(&["init", "-q"]);
    sandbox.commit();
    sandbox.write("notes", "words");
    assert_eq!(planned(&sandbox), NONE);
}
