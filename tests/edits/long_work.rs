//! Work that is cut short because it repeats itself must hide no edit, and must spend no budget.

use crate::gaps::{NODE, assert_plans};
use crate::support::unchecked;
use crate::{IMPORTS, edited};

/// A library whose `disk` takes some 20,000 steps, with callers in files of their own and one more in `last.ts`.
/// Gives the findings' messages, the unchecked entries, and how many resources were seen.
fn check_library(
    callers: usize,
    zone: &str,
    last: &str,
    others: &[(&str, &str)],
) -> (Vec<String>, usize, u64) {
    let disk = format!(
        "{IMPORTS}import * as fs from 'fs';\nexport function disk(name, zone, opts?) {{\n\
         let sum = 0; for (let i = 0; i < 900; i++) sum = sum + i * 2 + (i % 3) + (i % 5);\n\
         return new aws.ebs.Volume(name, {{ availabilityZone: {zone} }}, opts); }}"
    );
    let mut files = vec![
        ("package.json".to_owned(), "{}".to_owned()),
        ("disk.ts".to_owned(), disk),
    ];
    let head = format!("{IMPORTS}import {{ disk }} from './disk';\n");
    for nth in 10..10 + callers {
        let code = format!("{head}export function f{nth}() {{ disk('d{nth}', 'a'); }}");
        files.push((format!("f{nth}.ts"), code));
    }
    files.push(("last.ts".to_owned(), format!("{head}{last}")));
    let files: Vec<(&str, &str)> = files
        .iter()
        .map(|(path, text)| (&**path, &**text))
        .collect();
    let report = edited(&[&files, others].concat()).check(&[]);
    let findings = report["findings"].as_array().unwrap().iter();
    (
        findings
            .map(|finding| finding["message"].to_string())
            .collect(),
        unchecked(&report).len(),
        report["summary"]["resources"].as_u64().unwrap(),
    )
}

#[track_caller]
fn assert_replaces(name: &str, (findings, unchecked, _): (Vec<String>, usize, u64)) {
    assert!(
        findings.len() == 1 && findings[0].contains(name),
        "{findings:?}"
    );
    assert_eq!(unchecked, 0);
}

#[test]
fn a_library_s_long_function_is_left_out_where_no_edit_leads() {
    let (findings, unchecked, resources) = check_library(
        12,
        "zone",
        "export function g() { «→disk('new', 'a');» }",
        &[],
    );
    assert_eq!((findings.len(), unchecked), (0, 0));
    assert!(resources < 12, "{resources}");
}

#[test]
#[rustfmt::skip]
fn it_is_followed_wherever_one_does() {
    assert_replaces("last", check_library(12, "zone", "export function g() { disk('last', '«a→b»'); }", &[]));
    let pinned = "import { ZONE } from './zone'; export function g() { const parent = new pulumi.ComponentResource('a:b:C', 'p', {}, \
        { transformations: [a => ({ props: { ...a.props, availabilityZone: ZONE }, opts: a.opts })] }); disk('last', 'a', { parent }); }";
    assert_replaces("last", check_library(12, "zone", pinned, &[("zone.ts", "export const ZONE = '«a→b»';")]));
    assert_replaces("d21", check_library(12, "fs.readFileSync(name + '.txt', 'utf8')", "", &[("d21.txt", "«a→b»")]));
}

#[test]
fn past_the_calls_that_are_followed_for_an_edit_it_leaves_a_gap() {
    let (findings, unchecked, _) = check_library(
        40,
        "fs.readFileSync(name + '.txt', 'utf8')",
        "",
        &[("d49.txt", "«a→b»")],
    );
    assert!(findings.is_empty() && unchecked > 0);
}

#[test]
#[rustfmt::skip]
fn unread_code_inherits_from_the_resources_that_it_is_given() {
    let parent = "const parent = new pulumi.ComponentResource('a:b:C', 'p', {}, { transformations: [a => ({ props: { ...a.props, z: '«x→y»' }, opts: a.opts })] });";
    assert_plans(NODE, &[
        ("unseen", "const provider = new aws.Provider('p', { region: 'us-«east→west»-1' }); build('a', { provider });", &[]),
        ("unseen", &format!("{parent} build('a', {{ parent }});"), &[]),
    ]);
}

#[test]
fn a_library_s_helper_is_judged_for_each_of_its_callers() {
    let code = format!(
        "{IMPORTS}function disk(name, zone) {{ new aws.ebs.Volume(name, {{ availabilityZone: zone }}); }}\n\
         disk('a', 'c'); export function f() {{ disk('z', '«a→b»'); }}"
    );
    assert_eq!(edited(&[("index.ts", &code)]).findings(&[]).len(), 1);
}

#[test]
#[rustfmt::skip]
fn what_repeats_itself_spends_no_budget() {
    let walk = "function walk(t, depth) { if (t.a) return walk(t.a, depth + 1); if (t.b) return walk(t.b, depth + 2);\
        if (t.c) return walk(t.c, depth + 3); if (t.d) return walk(t.d, depth + 4); return 'leaf'; } const leaf = walk(JSON.parse(E.TREE), 0);";
    let queue = "const queue = []; for (let i = 0; i < 3000; i++) { if (E['A' + i]) queue.push(E['B' + i].trim()); if (queue.length > 9) {} }";
    let names = "const names = new Set(); for (let i = 0; i < 3000; i++) { if (!names.has(E.N + i)) names.add(E.N + i); }";
    assert_plans(NODE, &[
        ("replace a", &format!("{walk} b('a', '«x→y»');"), &[]),
        ("unseen", &format!("{} b('a', leaf);", walk.replace("'leaf'", "'«x→y»'")), &[]),
        ("replace a", &format!("{queue} b('a', '«x→y»');"), &[]),
        ("unknown a", &format!("{} b('a', queue[0]);", queue.replace("'B' + i", "i === 1 ? '«x→y»' : 'B' + i")), &[]),
        ("replace a", &format!("{names} b('a', '«x→y»');"), &[]),
        ("unknown a", &format!("{} b('a', [...names].join());", names.replace("new Set()", "new Set([E.«X→Y»])")), &[]),
    ]);
}
