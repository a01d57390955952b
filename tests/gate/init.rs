use crate::support::{Output, Sandbox};
use crate::{DATABASE, approve_all, assert_has, billing};

const MISSPELT: &str =
    "new aws.ec2.Instance(\"web\", { ami: \"a\" }, { ignoreChanges: [\"amii\"] });\n";

#[test]
fn a_new_user_is_blocked_and_approves() {
    let sandbox = billing(&format!("{DATABASE}{MISSPELT}"));
    let output = sandbox.run(&["init", "--hook", "--workflow"]);
    assert_has(&output.stdout, "billing/prod  2 resources");
    assert_has(
        &sandbox.read(".github/workflows/pulint.yml"),
        concat!("/pulint@v", env!("CARGO_PKG_VERSION")),
    );
    assert_eq!(sandbox.check(&[])["suppressed"][0]["by"], "baseline");

    let binary = std::path::Path::new(env!("CARGO_BIN_EXE_pulint"));
    let path = format!(
        "{}:{}",
        binary.parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let commit = || {
        sandbox.git(&["add", "-A"]);
        Output::of(
            sandbox
                .command("git")
                .args(["commit", "-qm", "edit"])
                .env("PATH", &path),
        )
    };
    assert_eq!(commit().code, 0);
    sandbox.replace("index.ts", "\"app\"", "\"invoices\"");
    assert_has(&commit().stderr, "pulint approve");
    approve_all(&sandbox, &[]);
    assert_eq!(commit().code, 0);
}

#[test]
fn nothing_is_overwritten() {
    let sandbox = billing(MISSPELT);
    let own = [
        ("pulint.toml", "# mine\n"),
        (".git/hooks/pre-commit", "# mine\n"),
        (".github/workflows/pulint.yml", "# mine\n"),
    ];
    sandbox.write_all(&own);
    assert_eq!(sandbox.run(&["init", "--hook", "--workflow"]).code, 0);
    for (path, text) in own {
        assert_eq!(sandbox.read(path), text);
    }
    assert!(!sandbox.path("pulint-baseline.json").exists());
}

#[test]
fn only_what_is_needed_or_asked_for_is_written() {
    let sandbox = billing(DATABASE);
    assert!(!sandbox.run(&["init"]).stdout.contains("[y/N]"));
    assert_eq!(sandbox.git(&["status", "--porcelain"]), "?? pulint.toml\n");
    sandbox.git(&["config", "core.hooksPath", ".husky"]);
    assert_has(&sandbox.run(&["init", "--hook"]).stdout, "core.hooksPath");
    assert!(!sandbox.path(".git/hooks/pre-commit").exists());
    Sandbox::with(&[])
        .run(&["init"])
        .assert_refused("no Pulumi project or Terraform root");
}

#[test]
fn every_suggested_setting_is_valid() {
    let sandbox = billing(DATABASE);
    sandbox.run(&["init"]);
    let text = sandbox.read("pulint.toml");
    let settings: Vec<&str> = text
        .lines()
        .filter(|line| !line.ends_with(':'))
        .map(|line| line.trim_start_matches("# "))
        .collect();
    sandbox.write("pulint.toml", settings.join("\n"));
    sandbox.replace("index.ts", "\"app\"", "\"invoices\"");
    assert_eq!(approve_all(&sandbox, &[]).len(), 1);
}
