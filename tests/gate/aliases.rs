use crate::support::Sandbox;
use crate::{assert_has, billing, cure};

const STORE: &str = "class Store extends pulumi.ComponentResource {
  constructor(name: string, args: {}, opts?: pulumi.ComponentResourceOptions) {
    super(\"acme:index:Store\", name, {}, opts);
    new aws.s3.Bucket(`${name}-data`, {}, { parent: this });
    new aws.s3.Bucket(`${name}-logs`, {}, { parent: this });
  }
}
const store = new Store(\"main\", {});
";

#[track_caller]
fn assert_cured(sandbox: &Sandbox, file: &str, [old, new, written]: [&str; 3]) {
    sandbox.replace(file, old, new);
    let edited = sandbox.read(file);
    sandbox.run(&["check", "--fix"]);
    assert_eq!(sandbox.read(file), edited, "a cure is unsafe");
    assert_eq!(cure(sandbox), ["move"], "{}", sandbox.read(file));
    assert_has(&sandbox.read(file), written);
}

#[test]
fn typescript_gets_an_alias_wherever_its_options_are() {
    for (program, written) in [
        (
            "new aws.s3.Bucket(\"old\");",
            "Bucket(\"new\", {}, { aliases: [{ name: \"old\" }] });",
        ),
        (
            "new aws.s3.Bucket(\"old\", {}, { protect: true });",
            "{ protect: true, aliases: [{ name: \"old\" }] }",
        ),
        (
            "new aws.s3.Bucket(\"old\", {}, { aliases: [{ name: \"first\" }] });",
            "[{ name: \"first\" }, { name: \"old\" }]",
        ),
        (
            "const o = {};\nnew aws.s3.Bucket(\"old\", {}, { ...o });",
            "pulumi.mergeOptions({ ...o }, { aliases: [{ name: \"old\" }] })",
        ),
        (
            "new aws.s3.Bucket(\"old\", {}, {\r\n  protect: true // why\r\n});",
            "  protect: true, // why\r\n  aliases: [{ name: \"old\" }]\r\n}",
        ),
        (
            "for (const n of [1, 2]) new aws.s3.Bucket(\"old\" + n + pulumi.getStack());",
            "name: \"old\" + n + pulumi.getStack()",
        ),
        (
            "const name = \"old\";\nnew aws.s3.Bucket(name);",
            "{ name: \"old\" }",
        ),
    ] {
        assert_cured(
            &billing(program),
            "index.ts",
            ["\"old\"", "\"new\"", written],
        );
    }
}

#[test]
fn typescript_gets_an_alias_for_a_parent_or_on_a_component() {
    let alone = format!("{STORE}new aws.sqs.Queue(\"jobs\", {{}}, {{}});\n");
    let adopted = alone.replace("{}, {});", "{}, { parent: store });");
    for (program, edit) in [
        (
            &*alone,
            [
                "{}, {});",
                "{}, { parent: store });",
                "aliases: [{ parent: pulumi.rootStackResource }]",
            ],
        ),
        (
            &*adopted,
            [
                "{ parent: store }",
                "{}",
                "{ aliases: [{ parent: store }] }",
            ],
        ),
        (
            STORE,
            [
                "\"main\"",
                "\"other\"",
                "new Store(\"other\", {}, { aliases: [{ name: \"main\" }] })",
            ],
        ),
        (
            STORE,
            [
                "index:Store",
                "index:Vault",
                "{ aliases: [{ type: \"acme:index:Store\" }] }",
            ],
        ),
    ] {
        assert_cured(&billing(program), "index.ts", edit);
    }
}

#[test]
fn resources_that_refer_to_each_other_are_cured_together() {
    let program = "const key = new aws.kms.Key(\"old-key\");\nnew aws.rds.Instance(\"old-db\", { kmsKeyId: key.arn, instanceClass: \"a\", engine: \"postgres\" });\n";
    assert_cured(
        &billing(program),
        "index.ts",
        ["old-", "new-", "{ name: \"old-db\" }"],
    );
}

#[test]
fn python_gets_an_alias() {
    let parent = "group = aws.sns.Topic(\"group\")\naws.s3.Bucket(\"data\")\n";
    for (program, edit) in [
        (
            "aws.s3.Bucket(\"old\")\n",
            [
                "old",
                "new",
                "import pulumi\nimport pulumi_aws as aws\naws.s3.Bucket(\"new\", opts=pulumi.ResourceOptions(aliases=[pulumi.Alias(name=\"old\")]))",
            ],
        ),
        (
            "import pulumi as p\naws.s3.Bucket(\n    \"old\",\n    opts=p.ResourceOptions(protect=True),\n)\n",
            [
                "old",
                "new",
                "protect=True, aliases=[p.Alias(name=\"old\")]",
            ],
        ),
        (
            "opts = None\naws.s3.Bucket(\"old\", opts)\n",
            [
                "old",
                "new",
                "pulumi.ResourceOptions.merge(opts, pulumi.ResourceOptions(aliases=",
            ],
        ),
        (
            &format!("import pulumi\n{parent}"),
            [
                "\"data\"",
                "\"data\", opts=pulumi.ResourceOptions(parent=group)",
                "Alias(parent=pulumi.ROOT_STACK_RESOURCE)",
            ],
        ),
    ] {
        let sandbox = Sandbox::committed(&[
            ("Pulumi.yaml", "name: a\nruntime: python\n"),
            (
                "__main__.py",
                &format!("import pulumi_aws as aws\n{program}"),
            ),
        ]);
        assert_cured(&sandbox, "__main__.py", edit);
    }
}

#[test]
fn yaml_gets_the_old_urn_of_each_stack() {
    let urn = |stack: &str| format!("\"urn:pulumi:{stack}::a::aws:s3/bucket:Bucket::old\"");
    let (dev, prod) = (urn("dev"), urn("prod"));
    for (rest, written) in [
        (
            "",
            format!("    options:\n      aliases:\n        - {dev}\n        - {prod}\n"),
        ),
        (
            "    options:\n      protect: true\n",
            format!("        - {prod}\n      protect: true\n"),
        ),
        (
            "    options: { protect: true }\n",
            format!("{{ protect: true, \"aliases\": [{dev}, {prod}] }}"),
        ),
    ] {
        let program =
            format!("name: a\nruntime: yaml\nresources:\n  old:\n    type: aws:s3:Bucket\n{rest}");
        let sandbox = Sandbox::committed(&[
            ("Pulumi.yaml", &program),
            ("Pulumi.dev.yaml", "config: {}"),
            ("Pulumi.prod.yaml", "config: {}"),
        ]);
        assert_cured(&sandbox, "Pulumi.yaml", ["  old:", "  new:", &written]);
    }
}

#[test]
fn nothing_is_written_for_a_guess_or_for_what_would_not_move() {
    for (program, edits) in [
        (
            "new aws.s3.Bucket(\"one\");\nnew aws.s3.Bucket(\"two\");",
            &[("one", "ones"), ("two", "twos")][..],
        ),
        (
            "for (const n of [\"one\", \"two\"]) new aws.s3.Bucket(n);",
            &[("one", "ones"), ("two", "twos")],
        ),
        (
            "new aws.rds.Instance(\"old\", { dbName: \"a\", engine: \"postgres\", instanceClass: \"c\" });",
            &[("old", "new"), ("\"a\"", "\"b\"")],
        ),
    ] {
        let sandbox = billing(program);
        for (old, new) in edits {
            sandbox.replace("index.ts", old, new);
        }
        let edited = sandbox.read("index.ts");
        assert_eq!(cure(&sandbox), ["create", "delete"]);
        assert_eq!(sandbox.read("index.ts"), edited);
        assert_has(
            sandbox.check(&[])["findings"][0]["help"].as_str().unwrap(),
            "aliases",
        );
    }
}

#[test]
fn no_alias_is_given_to_siblings_or_beside_options_that_are_passed_on() {
    let sandbox = billing("for (const name of [\"keep\", \"old\"]) new aws.s3.Bucket(name);");
    sandbox.replace("index.ts", "\"old\"", "\"new\"");
    assert_eq!(cure(&sandbox), ["create", "delete"]);

    let program = "import pulumi_aws as aws\ndef make(**rest):\n    aws.s3.Bucket(\"old\", **rest)\nmake(opts=None)\n";
    let sandbox = Sandbox::committed(&[
        ("Pulumi.yaml", "name: a\nruntime: python\n"),
        ("__main__.py", program),
    ]);
    sandbox.replace("__main__.py", "old", "new");
    assert_eq!(cure(&sandbox), ["create", "delete"]);
}

#[test]
fn two_claims_of_one_alias_fail_the_run() {
    let sandbox = billing("new aws.s3.Bucket(\"old\");");
    let claim = |name: &str| {
        format!("new aws.s3.Bucket(\"{name}\", {{}}, {{ aliases: [{{ name: \"old\" }}] }});\n")
    };
    sandbox.replace(
        "index.ts",
        "new aws.s3.Bucket(\"old\");",
        &(claim("a") + &claim("b")),
    );
    assert_eq!(sandbox.findings(&[]), ["index.ts:4 error renamed-resource"]);
}

fn compiled(runtime: &str, file: &str, program: &str) -> Sandbox {
    Sandbox::committed(&[
        (
            "Pulumi.yaml",
            &format!("name: billing\nruntime: {runtime}\n"),
        ),
        (file, program),
    ])
}

#[test]
fn go_gets_an_alias_beside_its_other_options() {
    for (options, written) in [
        (
            "",
            "nil, pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String(\"old\")}}))",
        ),
        (
            ", shared...",
            "append([]pulumi.ResourceOption{pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String(\"old\")}})}, shared...)...)",
        ),
    ] {
        let program = format!(
            "package main\nimport (\n\"github.com/pulumi/pulumi-aws/sdk/v7/go/aws/s3\"\n\"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\n)\n\
             var shared []pulumi.ResourceOption\n\
             func main() {{ pulumi.Run(func(ctx *pulumi.Context) error {{\n_, err := s3.NewBucket(ctx, \"old\", nil{options})\nreturn err\n}}) }}\n"
        );
        assert_cured(
            &compiled("go", "main.go", &program),
            "main.go",
            ["\"old\"", "\"new\"", written],
        );
    }
}

#[test]
fn c_sharp_gets_an_alias_wherever_its_options_are() {
    const ALIAS: &str = "new Pulumi.Alias { Name = \"old\" }";
    for (code, written) in [
        (
            "new Bucket(\"old\");",
            format!("\"new\", options: new() {{ Aliases = {{ {ALIAS} }} }})"),
        ),
        (
            "Bucket made = new(\"old\", new(), new() { Protect = true });",
            format!("Protect = true, Aliases = {{ {ALIAS} }} }}"),
        ),
        (
            "new Bucket(\"old\", null, new() { Aliases = { new Alias { Name = \"first\" } } });",
            format!("\"first\" }}, {ALIAS} }}"),
        ),
        (
            "var shared = new CustomResourceOptions();\nnew Bucket(\"old\", new(), shared);",
            format!(
                "Pulumi.CustomResourceOptions.Merge(shared, new() {{ Aliases = {{ {ALIAS} }} }})"
            ),
        ),
    ] {
        let program = format!(
            "using Pulumi;\nusing Pulumi.Aws.S3;\nreturn await Deployment.RunAsync(() => {{\n{code}\n}});\n"
        );
        assert_cured(
            &compiled("dotnet", "Program.cs", &program),
            "Program.cs",
            ["\"old\"", "\"new\"", &written],
        );
    }
}

#[test]
fn java_gets_an_alias_in_the_builder_of_its_options() {
    const ALIAS: &str = "com.pulumi.core.Alias.builder().name(\"old\").build()";
    for (rest, written) in [
        (
            "",
            format!(
                "null, com.pulumi.resources.CustomResourceOptions.builder().aliases({ALIAS}).build())"
            ),
        ),
        (
            ", null, CustomResourceOptions.builder().protect(true).build()",
            format!(".aliases({ALIAS}).protect(true)"),
        ),
    ] {
        let program = format!(
            "import com.pulumi.aws.s3.Bucket;\nimport com.pulumi.resources.CustomResourceOptions;\n\
             class App {{ public static void main(String[] args) {{ com.pulumi.Pulumi.run(ctx -> new Bucket(\"old\"{rest})); }} }}\n"
        );
        assert_cured(
            &compiled("java", "App.java", &program),
            "App.java",
            ["\"old\"", "\"new\"", &written],
        );
    }
}
