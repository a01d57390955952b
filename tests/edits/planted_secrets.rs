//! Plants a secret in generated programs, and searches everything that pulint prints for it.

use rayon::prelude::*;

use crate::{IMPORTS, NODE_PROJECT, edited};

const SEEDS: u64 = 60;
const RUNS: [&str; 10] = [
    "check --show-unchecked",
    "check --show-unchecked --format concise",
    "check --format json",
    "check --format sarif",
    "check --format github",
    "check --format gitlab",
    "check --diff --unsafe-fixes",
    "plan",
    "plan --all",
    "plan --format json",
];

/// `SECRET` stands for the text, `VALUE` for an expression, and `s` is the name that holds the secret.
struct Language {
    file: &'static str,
    project: &'static str,
    preamble: &'static str,
    /// Code, and a further file.
    sources: &'static [(&'static str, (&'static str, &'static str))],
    derivations: &'static [&'static str],
    uses: &'static [&'static str],
    separators: &'static [&'static str],
}

const NO_FILE: (&str, &str) = ("notes", "");
const STACK: &str = "Pulumi.dev.yaml";

const LANGUAGES: [Language; 4] = [
    Language {
        file: "index.ts",
        project: NODE_PROJECT.1,
        preamble: IMPORTS,
        sources: &[
            ("const s = pulumi.secret('SECRET');", NO_FILE),
            (
                "const s = 'SECRET'; new aws.rds.Instance('d', { password: s });",
                NO_FILE,
            ),
            (
                "const s = new pulumi.Config().requireSecret('k');",
                (STACK, "config:\n  demo:k: SECRET\n"),
            ),
            (
                "const s = new pulumi.Config().require('k');",
                (STACK, "config:\n  demo:k: { secure: SECRET }\n"),
            ),
            (
                "const s = new pulumi.Config().require('apiToken');",
                (STACK, "config:\n  demo:apiToken: SECRET\n"),
            ),
            (
                "const s = 'SECRET'; new aws.ssm.Parameter('p', { description: s }, { additionalSecretOutputs: ['description'] });",
                NO_FILE,
            ),
        ],
        derivations: &[
            "s",
            "`«a→b»-${s}`",
            "pulumi.interpolate`«a→b»-${s}`",
            "JSON.stringify({ s, v: '«a→b»' })",
        ],
        uses: &[
            "new aws.sqs.Queue('q', { name: VALUE, fifoQueue: «true→false» }, { ignoreChanges: ['arn'] });",
            "new aws.sqs.Queue('«q→r»', { tags: { a: VALUE } });",
            "new aws.sqs.Queue('q', { name: VALUE, delaySeconds: «1→2» }, { ignoreChanges: ['name'] });",
            "«new aws.sqs.Queue('q', { name: s });→»",
        ],
        separators: &[" ", "\n"],
    },
    Language {
        file: "__main__.py",
        project: "name: demo\nruntime: python\n",
        preamble: "import pulumi, pulumi_aws as aws\n",
        sources: &[
            ("s = pulumi.Output.secret('SECRET')", NO_FILE),
            ("s = 'SECRET'; aws.rds.Instance('d', password=s)", NO_FILE),
            (
                "s = pulumi.Config().require_secret('k')",
                (STACK, "config:\n  demo:k: SECRET\n"),
            ),
            (
                "s = pulumi.Config().require('db_password')",
                (STACK, "config:\n  demo:db_password: SECRET\n"),
            ),
        ],
        derivations: &["s", "f'«a→b»-{s}'", "pulumi.Output.concat('«a→b»', s)"],
        uses: &[
            "aws.sqs.Queue('q', name=VALUE, fifo_queue=«True→False», opts=pulumi.ResourceOptions(ignore_changes=['arn']))",
            "aws.sqs.Queue('«q→r»', tags={'a': VALUE})",
        ],
        separators: &["; ", "\n"],
    },
    Language {
        file: "main.tf",
        project: "",
        preamble: "provider \"aws\" {}\n",
        sources: &[
            (
                "variable \"k\" {\nsensitive = true\ndefault = \"SECRET\"\n}\nlocals { s = var.k }",
                NO_FILE,
            ),
            (
                "variable \"k\" { sensitive = true }\nlocals { s = var.k }",
                ("terraform.tfvars", "k = \"SECRET\"\n"),
            ),
            (
                "variable \"db_password\" {}\nlocals { s = var.db_password }",
                ("terraform.tfvars", "db_password = \"SECRET\"\n"),
            ),
            ("locals { s = sensitive(\"SECRET\") }", NO_FILE),
            (
                "locals { s = \"SECRET\" }\nresource \"aws_db_instance\" \"d\" { password = local.s }",
                NO_FILE,
            ),
        ],
        derivations: &[
            "local.s",
            "\"«a→b»-${local.s}\"",
            "join(\"«a→b»\", [local.s, \"x\"])",
            "jsonencode({ s = local.s, v = \"«a→b»\" })",
        ],
        uses: &[
            "resource \"aws_sqs_queue\" \"q\" {\nname = VALUE\nfifo_queue = «true→false»\nlifecycle { ignore_changes = [arn] }\n}",
            "resource \"aws_sqs_queue\" \"«q→r»\" { name = VALUE }",
        ],
        separators: &["\n"],
    },
    Language {
        file: "Pulumi.yaml",
        project: "",
        preamble: "name: demo\nruntime: yaml\n",
        sources: &[
            ("variables: { s: { 'fn::secret': SECRET } }", NO_FILE),
            (
                "config: { s: { type: string, secret: true, default: SECRET } }",
                (STACK, "config: {}\n"),
            ),
            (
                "config: { s: { type: string, secret: true } }",
                (STACK, "config:\n  demo:s: SECRET\n"),
            ),
        ],
        derivations: &["'${s}'", "'«a→b»-${s}'"],
        uses: &[
            "resources:\n  q: { type: 'aws:sqs:Queue', properties: { name: VALUE, fifoQueue: «true→false» }, options: { ignoreChanges: [arn] } }",
        ],
        separators: &["\n"],
    },
];

/// What shows the secret, for one seed.
fn leaks(seed: u64) -> Vec<String> {
    let mut state = seed;
    let mut below = |limit: usize| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % limit
    };
    let language = &LANGUAGES[seed as usize % LANGUAGES.len()];
    let secret = ["hush-41-kiwi", "«hush-41-kiwi→hush-42-plum»"][below(2)];
    let (source, (other, other_text)) = language.sources[below(language.sources.len())];
    let value = language.derivations[below(language.derivations.len())];
    let used = language.uses[below(language.uses.len())].replace("VALUE", value);
    let separator = language.separators[below(language.separators.len())];
    let program =
        format!("{}{source}{separator}{used}\n", language.preamble).replace("SECRET", secret);
    let other_text = other_text.replace("SECRET", secret);
    let levels = "[rules]\nreplacing-edit = \"error\"\nignored-edit = \"error\"\nrenamed-resource = \"error\"\ncomputed-ignore = \"error\"\n";
    let mut files = vec![
        (language.file, &*program),
        (other, &other_text),
        ("pulint.toml", levels),
    ];
    if !language.project.is_empty() {
        files.push(("Pulumi.yaml", language.project));
    }
    let sandbox = edited(&files);
    assert!(!sandbox.steps(&[]).is_empty(), "{program}");
    let mut leaks = Vec::new();
    for run in RUNS {
        let output = sandbox.run(&run.split(' ').collect::<Vec<_>>());
        assert!(output.code < 2, "{run}: {}", output.stderr);
        if let Some(line) = (output.stdout + &output.stderr)
            .lines()
            .find(|line| line.contains("hush"))
        {
            leaks.push(format!("seed {seed}, {source}, `{run}`: {line}"));
        }
    }
    leaks
}

#[test]
fn no_format_shows_a_planted_secret() {
    let leaks: Vec<String> = (0..SEEDS).into_par_iter().flat_map(leaks).collect();
    assert!(leaks.is_empty(), "{}", leaks.join("\n"));
}
