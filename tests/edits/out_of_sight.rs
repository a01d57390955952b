//! Edits to files that a program reaches in ways that no import or written path shows.

use crate::edited;
use crate::gaps::{NODE, PYTHON, assert_plans};
use crate::support::unchecked;

const NODE_APP: (&str, &str) = ("app/Pulumi.yaml", "name: app\nruntime: nodejs\n");
const PYTHON_APP: (&str, &str) = ("app/Pulumi.yaml", "name: app\nruntime: python\n");

/// The numbers of findings and of unchecked entries, which a hook on the last file must agree with.
fn counts(code: &str, others: &[(&str, &str)]) -> [usize; 2] {
    let (project, entry, [_, _, head]) = match others[0].0.ends_with(".py") {
        true => (PYTHON_APP, "app/__main__.py", PYTHON),
        false => (NODE_APP, "app/index.ts", NODE),
    };
    let code = format!("{head}{code}\n");
    let sandbox = edited(&[&[project, (entry, &code)], others].concat());
    let [whole, hook] = [&[][..], &[others[others.len() - 1].0]].map(|paths| {
        let report = sandbox.check(paths);
        [
            report["findings"].as_array().unwrap().len(),
            unchecked(&report).len(),
        ]
    });
    assert_eq!(whole, hook, "{code}");
    whole
}

#[test]
#[rustfmt::skip]
fn check_finds_a_library_that_is_imported_by_a_computed_name() {
    let python = [("lib/__init__.py", "__all__ = ['zones']\n"), ("lib/zones.py", "z = '«x→y»'\n")];
    assert_eq!(counts("import importlib\nb('a', importlib.import_module('lib.' + 'zones').z)", &python), [1, 0]);
    assert_eq!(counts("from lib import *\nb('a', zones.z)", &python), [1, 0]);
    assert_eq!(counts("from importlib import import_module as load\nb('a', load('lib.zones').z)", &python), [1, 0]);
    assert_eq!(counts("b('a', require(E.LIBRARY).z);", &[("lib/zones.ts", "export const z = '«x→y»';")]), [0, 1]);
    assert_eq!(counts("const n = 'zones'; b('a', require('../lib/' + n).z);", &[("lib/zones.ts", "export const z = '«x→y»';")]), [1, 0]);
}

#[test]
#[rustfmt::skip]
fn a_library_s_documentation_counts_where_it_is_read() {
    let library = [("lib/zones.py", "'''«x→y»'''\nz = __doc__\n")];
    assert_eq!(counts("from lib import zones\nb('a', zones.__doc__)", &library), [0, 1]);
    assert_eq!(counts("from lib.zones import z\nb('a', z)", &library), [0, 1]);
}

#[test]
#[rustfmt::skip]
fn check_finds_data_outside_the_project_however_its_name_is_made() {
    let (zone, read) = (("data/zone.txt", "«x→y»"), "const read = name => require('fs').readFileSync(name, 'utf8');");
    assert_eq!(counts(&format!("{read} b('a', read(read('names/n.txt')));"), &[("app/names/n.txt", "../data/zone.txt"), zone]), [1, 0]);
    assert_eq!(counts(&format!("{read} b('a', read(`${{E.ROOT}}/data/zone.txt`));"), &[zone]), [0, 1]);
    assert_eq!(counts(&format!("{read} b('a', read(`${{E.ROOT}}/other/zone.txt`));"), &[zone]), [0, 0]);
}

#[test]
#[rustfmt::skip]
fn commands_and_packages_may_open_files_that_nothing_names() {
    let (makefile, settings) = (&[("Makefile", "zone:\n\techo «x→y»\n")], &[("site.toml", "zone = '«x→y»'")]);
    assert_plans(NODE, &[
        ("gap", "b('a', require('child_process').execSync('make zone').toString());", makefile),
        ("", "b('a', require('child_process').execSync('git rev-parse HEAD').toString());", makefile),
        ("gap", "new Site('a');", settings),
        ("", "b('a');", settings),
        ("", "new Site('a');", &[("docker-compose.yml", "name: «x→y»"), ("renovate.json", "[«1→2»]"), ("pulint-baseline.json", "[«1→2»]")]),
        ("", "new Site('a');", &[(".eslintrc.json", "{\"root\": «true→false»}")]),
    ]);
    assert_plans(PYTHON, &[
        ("gap", "import subprocess\nb('a', subprocess.check_output(['make', 'zone']))", makefile),
        ("unknown a", "from pydantic_settings import BaseSettings, SettingsConfigDict\nclass S(BaseSettings):\n  \
            model_config = SettingsConfigDict(env_file='site.toml')\n  zone: str\nb('a', S().zone)", settings),
        ("gap", "from dynaconf import settings\nb('a', settings.zone)", settings),
        ("", "Site('a')", &[("requirements.txt", "pulumi-aws\nacme-infra==1.0\npytest==«1→2».0\n")]),
        ("gap", "Site('a')", &[("requirements.txt", "pulumi-aws\ncompany-infra==«1→2».0\n")]),
        ("", "Site('a')", &[("requirements.txt", "pulumi-aws\nacme==1.0\nruff==«1→2».0\n")]),
    ]);
}

#[test]
fn a_folder_is_gone_with_its_last_file() {
    let code = format!("{}if (require('fs').existsSync('site')) b('a');", NODE[2]);
    let sandbox = edited(&[
        NODE_APP,
        ("app/index.ts", &code),
        ("app/site/css/a.css", ""),
    ]);
    std::fs::remove_file(sandbox.path("app/site/css/a.css")).unwrap();
    assert_eq!(unchecked(&sandbox.check(&[])).len(), 1);
}

#[test]
fn what_only_makes_a_deployment_fail_is_a_gap() {
    let stack = "config:\n  a: b\n«→  pulumi:disable-default-providers: [aws]»\n";
    assert_plans(NODE, &[("gap", "b('a');", &[("Pulumi.dev.yaml", stack)])]);

    let block = "resource \"aws_s3_bucket\" \"b\" {}\n";
    for (file, expected) in [("other.tf", 1), ("override.tf", 0)] {
        let sandbox = edited(&[("main.tf", block), (file, &format!("«→{block}»"))]);
        let report = sandbox.check(&[]);
        let repeats = unchecked(&report)
            .into_iter()
            .filter(|reason| reason.contains("another block"));
        assert_eq!(repeats.count(), expected, "{report}");
    }
}
