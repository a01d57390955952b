//! One small project.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::measure::{Job, compare, memory, time_ratio};
use super::{Bench, expect_replacements, from_npm};

const PROGRAM: &str = r#"import * as aws from "@pulumi/aws";
const sizes = [20, 40];
new aws.ec2.Instance("web", {
    ami: "ami-1",
    instanceType: "t3.micro",
    ebsBlockDevices: sizes.map(volumeSize => ({ deviceName: `/dev/sd${volumeSize}`, volumeSize })),
}, { ignoreChanges: ["ami", "ebsBlockDevices[*].volumeSize"] });
"#;

fn project(bench: &Bench, name: &str) -> Result<PathBuf> {
    let files = [
        ("Pulumi.yaml", "name: small\nruntime: nodejs\n"),
        ("index.ts", PROGRAM),
    ];
    bench.folder(
        name,
        files.map(|(file, text)| (file.to_owned(), text.to_owned())),
    )
}

pub fn small(bench: &Bench) -> Result<()> {
    let folder = project(bench, "small")?;
    let [own, ast_grep] = compare([&bench.check(&folder, &[]), &bench.ast_grep(&folder)?])?;
    time_ratio(
        "One small project / ast-grep",
        own.seconds,
        ast_grep.seconds,
        1.0,
    );
    memory("One small project", own, 40.0);
    Ok(())
}

pub fn installed_sdk(bench: &Bench) -> Result<()> {
    let (embedded, installed) = (project(bench, "embedded")?, project(bench, "installed")?);
    let modules = from_npm("@pulumi/aws@7.48.0")?;
    Job::new(
        &installed,
        "ln",
        &["-s", &modules.to_string_lossy(), "node_modules"],
    )
    .run()?;
    fs::write(
        installed.join("package.json"),
        r#"{"dependencies": {"@pulumi/aws": "7.48.0"}}"#,
    )?;
    let flags = [
        "--noEmit",
        "--skipLibCheck",
        "--module",
        "nodenext",
        "--target",
        "es2022",
        "index.ts",
    ];
    let tsc = Job::new(
        &installed,
        from_npm("typescript@5")?.join(".bin/tsc"),
        &flags,
    )
    .seconds()?;
    time_ratio(
        "Installed aws SDK, cold / `tsc --noEmit`",
        bench.check(&installed, &[]).seconds()?,
        tsc,
        1.0,
    );
    let [warm, table] = compare([&bench.check(&installed, &[]), &bench.check(&embedded, &[])])?;
    time_ratio(
        "Installed aws SDK, warm / embedded table",
        warm.seconds,
        table.seconds,
        1.5,
    );

    let before = project(bench, "installed-before")?;
    fs::copy(installed.join("package.json"), before.join("package.json"))?;
    let in_zone = PROGRAM.replace("ami: ", "availabilityZone: \"us-east-1a\",\n    ami: ");
    fs::write(before.join("index.ts"), &in_zone)?;
    fs::write(installed.join("index.ts"), in_zone.replace("-1a", "-1b"))?;
    let plan = bench.plan(&installed, &[".", "--base-dir", &before.to_string_lossy()]);
    expect_replacements(&plan, 1)?;
    let [plan] = compare([&plan])?;
    time_ratio(
        "The plan of a small TypeScript project / `tsc --noEmit`",
        plan.seconds,
        tsc,
        0.005,
    );
    Ok(())
}
