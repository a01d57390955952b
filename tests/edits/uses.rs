//! An edit to a library reaches the projects that use what it changes, and no others.

use crate::support::Sandbox;
use crate::versions;
use crate::whole_units::planned;

const NODE: &str = "import * as aws from '@pulumi/aws';\nconst disk = (zone) => new aws.ebs.Volume('d', { availabilityZone: zone });\n";
const PYTHON: &str =
    "import pulumi_aws as aws\ndef disk(zone):\n    aws.ebs.Volume('d', availability_zone=zone)\n";

/// The project is in `app`. Gives whether `check` planned it, and whether its disk is replaced.
fn outcome(files: &[(&str, &str)]) -> (bool, bool) {
    let (runtime, start) = match files[0].0 {
        "app/index.ts" => ("nodejs", NODE),
        _ => ("python", PYTHON),
    };
    let project = format!("name: app\nruntime: {runtime}\n");
    let sandbox = Sandbox::with(&[("app/Pulumi.yaml", &project)]);
    for version in 0..2 {
        for (nth, (path, text)) in files.iter().enumerate() {
            let start = if nth == 0 { start } else { "" };
            sandbox.write(path, format!("{start}{}\n", versions(text)[version]));
        }
        if version == 0 {
            sandbox.git(&["init", "--quiet"]);
            sandbox.commit();
        }
    }
    let steps = planned(&sandbox);
    let is_planned = sandbox.check(&[])["summary"]["resources"] != 0;
    (
        is_planned,
        steps
            .iter()
            .any(|step| step.contains("replace") || step.contains("unknown")),
    )
}

const ZONES_TS: (&str, &str) = (
    "lib/zones.ts",
    "export const first = '«a→b»', second = 'c';",
);
const ZONES_PY: (&str, &str) = ("lib/zones.py", "FIRST = '«a→b»'\nSECOND = 'c'");

#[test]
fn a_project_that_names_nothing_edited_is_not_planned() {
    let spared: [&[(&str, &str)]; 6] = [
        &[
            (
                "app/index.ts",
                "import { second } from '../lib/zones'; disk(second);",
            ),
            ZONES_TS,
        ],
        &[
            (
                "app/index.ts",
                "import * as zones from '../lib/zones'; disk(zones.second);",
            ),
            ZONES_TS,
        ],
        &[
            (
                "app/__main__.py",
                "from lib.zones import SECOND\ndisk(SECOND)",
            ),
            ZONES_PY,
        ],
        &[
            (
                "app/__main__.py",
                "from lib import zones\ndisk(zones.SECOND)",
            ),
            ZONES_PY,
        ],
        &[
            (
                "app/__main__.py",
                "from lib.zones import zone\ndisk(zone())",
            ),
            (
                "lib/zones.py",
                "def zone():\n    return 'a'  «→# the first»\n«→def other():\n    return 'b'»",
            ),
        ],
        &[
            (
                "app/index.ts",
                "import { plain } from '../lib'; disk(plain());",
            ),
            (
                "lib/index.ts",
                "import { first } from './zones'; export const plain = () => 'c', other = () => first;",
            ),
            ZONES_TS,
        ],
    ];
    for files in spared {
        assert_eq!(outcome(files), (false, false), "{files:?}");
    }
}

#[test]
fn every_way_to_an_edited_name_in_typescript_reaches_the_project() {
    for (program, between) in [
        (
            "import('../lib/zones').then(({ first }) => disk(first));",
            "",
        ),
        (
            "import * as lib from '../lib'; disk(lib.own());",
            "export * from './zones'; export function own() { return this.first; }",
        ),
        (
            "import { first as one } from '../lib/zones'; disk(one);",
            "",
        ),
        (
            "import * as zones from '../lib/zones'; disk(zones.first);",
            "",
        ),
        (
            "import * as zones from '../lib/zones'; disk(zones['fir' + 'st']);",
            "",
        ),
        (
            "import * as zones from '../lib/zones'; disk(Object.values(zones)[0]);",
            "",
        ),
        (
            "const all = require('../lib/zones'); disk(all['fir' + 'st']);",
            "",
        ),
        (
            "import { first } from '../lib'; disk(first);",
            "export * from './zones';",
        ),
        (
            "import * as lib from '../lib'; disk(lib['fir' + 'st']);",
            "export * from './zones';",
        ),
        (
            "import { one } from '../lib'; disk(one);",
            "export { first as one } from './zones';",
        ),
        (
            "import { all } from '../lib'; disk(all['fir' + 'st']);",
            "export * as all from './zones';",
        ),
        (
            "import any from '../lib'; disk(any());",
            "import { first } from './zones'; export default () => first;",
        ),
        (
            "import { table } from '../lib'; disk(table.zone);",
            "import { first } from './zones'; export const table = {}; table.zone = first;",
        ),
        (
            "import { Site } from '../lib'; disk(new Site().zone());",
            "import { first } from './zones'; export class Site { zone() { return first; } }",
        ),
    ] {
        let files = [
            ("app/index.ts", program),
            ("lib/index.ts", between),
            ZONES_TS,
        ];
        assert_eq!(outcome(&files), (true, true), "{program}");
    }
}

#[test]
fn every_way_to_an_edited_name_in_python_reaches_the_project() {
    for (program, between) in [
        ("from lib.zones import FIRST as one\ndisk(one)", ""),
        ("from lib.zones import *\ndisk(FIRST)", ""),
        (
            "import importlib\ndisk(importlib.import_module('lib.zones').FIRST)",
            "",
        ),
        (
            "from lib.between import *\ndisk(getattr(zones, 'FIR' + 'ST'))",
            "from lib import zones",
        ),
        ("import lib.zones\ndisk(lib.zones.FIRST)", ""),
        (
            "import lib.zones\ndisk(getattr(lib.zones, 'FIR' + 'ST'))",
            "",
        ),
        ("import lib.zones as z\ndisk(getattr(z, 'FIR' + 'ST'))", ""),
        (
            "from lib import zones as z\ndisk(getattr(z, 'FIR' + 'ST'))",
            "",
        ),
        (
            "def zone():\n    from lib.zones import FIRST\n    return FIRST\ndisk(zone())",
            "",
        ),
        (
            "from lib.between import z\ndisk(getattr(z, 'FIR' + 'ST'))",
            "from lib import zones as z",
        ),
        (
            "from lib.between import zone\ndisk(zone())",
            "from .zones import FIRST\ndef zone(given=FIRST):\n    return given",
        ),
        (
            "from lib.between import zone\ndisk(zone())",
            "from .zones import FIRST\ndef zone():\n    return globals()['FIR' + 'ST']",
        ),
    ] {
        let files = [
            ("app/__main__.py", program),
            ("lib/between.py", between),
            ZONES_PY,
        ];
        assert_eq!(outcome(&files), (true, true), "{program}");
    }
}

#[test]
fn a_package_gives_its_module_to_whoever_imports_the_package() {
    let program = (
        "app/__main__.py",
        "import lib\ndisk(getattr(lib.zones, 'FIR' + 'ST'))",
    );
    let files = [
        program,
        ("lib/__init__.py", "from .zones import SECOND"),
        ZONES_PY,
    ];
    assert_eq!(outcome(&files), (true, true));
}

#[test]
fn a_definition_that_changes_its_place_among_statements_reaches_the_project() {
    let library = "ZONE = 'a'\n«ZONE = 'b'\nKEPT = ZONE→KEPT = ZONE\nZONE = 'b'»";
    let files = [
        ("app/__main__.py", "from lib.zones import KEPT\ndisk(KEPT)"),
        ("lib/zones.py", library),
    ];
    assert_eq!(outcome(&files), (true, true));
}

#[test]
fn an_edit_to_one_stack_s_file_plans_that_stack_alone() {
    let settings = |zone| format!("config:\n  app:zone: {zone}\n");
    let program = format!(
        "import * as pulumi from '@pulumi/pulumi';\n{NODE}disk(new pulumi.Config().require('zone'));"
    );
    let sandbox = Sandbox::committed(&[
        ("Pulumi.yaml", "name: app\nruntime: nodejs\n"),
        ("Pulumi.dev.yaml", &settings("a")),
        ("Pulumi.prod.yaml", &settings("a")),
        ("index.ts", &program),
    ]);
    sandbox.write("Pulumi.dev.yaml", settings("a  # as before"));
    assert_eq!(sandbox.check(&[])["summary"]["stacks"], 0);
    sandbox.write("Pulumi.prod.yaml", settings("b"));
    assert_eq!(planned(&sandbox).len(), 1);
    assert_eq!(sandbox.check(&[])["summary"]["stacks"], 1);
}
