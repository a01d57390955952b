//! The three readers and the table format, on one small provider.

use std::io::Write;

use pulint::catalog::read::{load, read_schema_json};
use pulint::schema::{ResourceSchema, Table};

use crate::support::{GEAR_SOURCE, INPUTS, OUTPUTS, SCHEMA, Sandbox, outline, write_node_sdk};

fn gear(table: &Table) -> ResourceSchema {
    let entry = table
        .entries()
        .find(|entry| entry.node_class == "parts.Gear")
        .unwrap();
    let gear = table.resource(&entry).unwrap();
    assert_eq!(gear.token, "acme:parts.acme.io/gear:Gear");
    assert_eq!(outline(&gear, &gear.inputs), INPUTS);
    assert_eq!(outline(&gear, &gear.outputs), OUTPUTS);
    assert_eq!(gear.aliases, ["acme:index/cog:Cog"]);
    assert_eq!(gear.replacement.injected, ["teeth[*].depthMM"]);
    gear
}

fn table_of(json: &[u8]) -> Table {
    Table::build(&read_schema_json(json).unwrap()).unwrap()
}

#[test]
fn a_schema_reads_alike_in_every_encoding() {
    let plain = table_of(SCHEMA.as_bytes());
    assert_eq!(gear(&plain).replacement.by_provider, ["teeth[*].depthMM"]);
    assert_eq!(plain.info().node_packages, ["@acme/cloud"]);
    assert!(
        plain
            .entries()
            .any(|entry| entry.token == "pulumi:providers:acme")
    );

    let marked = format!("\u{feff}{SCHEMA}");
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(SCHEMA.as_bytes()).unwrap();
    for bytes in [marked.into_bytes(), utf16, gzip.finish().unwrap()] {
        assert_eq!(table_of(&bytes).bytes(), plain.bytes());
    }
}

#[test]
fn other_files_are_refused_by_name() {
    let sandbox = Sandbox::with(&[]);
    for text in [
        "",
        "[1]",
        "{}",
        r#"{"name": "an-npm-package"}"#,
        &"[".repeat(10_000),
    ] {
        let error = load(&sandbox.write("odd.json", text))
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("odd.json: not a Pulumi package schema") && !error.contains('\n'),
            "{error}"
        );
    }
}

#[test]
fn a_python_sdk_reads_like_its_schema() {
    let getter = |name: &str, python: &str, annotation: &str| {
        format!(
            "    @property\n    @pulumi.getter{name}\n    def {python}(self) -> {annotation}:\n        pass\n"
        )
    };
    let tooth = |class: &str, next: &str| {
        let depth = getter("(name=\"depthMM\")", "depth_mm", "_builtins.int");
        format!(
            "class {class}:\n{depth}{}",
            getter("", "next", &format!("Optional['{next}']"))
        )
    };
    let resource = [
        "from . import outputs\nfrom .. import _enums as _root_enums\nclass GearArgs:\n",
        &getter("", "code", "Optional[pulumi.Input[str]]"),
        &getter("", "extra", "Optional[Any]"),
        &getter(
            "",
            "kind",
            "pulumi.Input[Optional[Union[str, '_root_enums.Kind']]]",
        ),
        &getter("", "tags", "pulumi.Input[Mapping[str, pulumi.Input[str]]]"),
        &getter(
            "",
            "teeth",
            "Sequence[pulumi.Input[Union['ToothArgs', 'ToothArgsDict']]]",
        ),
        r#"class Gear(pulumi.CustomResource):
    def _internal_init(__self__):
        """
class InAnExample:
        """
        __props__ = GearArgs.__new__(GearArgs)
        __props__.__dict__["code"] = None if code is None else pulumi.Output.secret(code)
        alias_opts = pulumi.ResourceOptions(aliases=[pulumi.Alias(type_="acme:index/cog:Cog")])
        replace_on_changes = pulumi.ResourceOptions(replace_on_changes=["teeth[*].depthMM"])
        super(Gear, __self__).__init__(
            'acme:parts.acme.io/gear:Gear',
            resource_name)
"#,
        &getter("", "serial", "pulumi.Output[str]"),
        &getter("", "teeth", "pulumi.Output[Sequence['outputs.Tooth']]"),
    ];
    let sandbox = Sandbox::with(&[
        (
            "sdk/pulumi_acme/pulumi-plugin.json",
            r#"{"name": "acme", "version": "1.2.0"}"#,
        ),
        ("sdk/pulumi_acme/_enums.py", "class Kind(str, Enum):\n"),
        (
            "sdk/pulumi_acme/parts_/_inputs.py",
            &tooth("ToothArgs", "ToothArgs"),
        ),
        (
            "sdk/pulumi_acme/parts_/outputs.py",
            &tooth("Tooth", "outputs.Tooth"),
        ),
        ("sdk/pulumi_acme/parts_/gear.py", &resource.concat()),
    ]);
    let table = load(&sandbox.path("sdk")).unwrap();
    let gear = gear(&table);
    let exceptions = gear
        .objects
        .iter()
        .flat_map(|object| &object.properties)
        .filter_map(|p| p.python_name.as_deref());
    assert_eq!(exceptions.collect::<Vec<_>>(), ["depth_mm"]);
    assert_eq!(table.info().python_package, "pulumi_acme");
    assert_eq!(table.entries().next().unwrap().python_class, "parts_.Gear");
}

#[test]
fn a_node_sdk_reads_like_its_schema() {
    let sandbox = Sandbox::with(&[]);
    write_node_sdk(&sandbox, "sdk");
    gear(&load(&sandbox.path("sdk")).unwrap());

    std::fs::rename(
        sandbox.path("sdk/parts/gear.ts"),
        sandbox.path("sdk/parts/gear.js"),
    )
    .unwrap();
    let declared = "export declare class Gear extends pulumi.CustomResource {
        static isInstance(obj: any): obj is Gear;
        readonly serial: pulumi.Output<string>;
        readonly teeth: pulumi.Output<outputs.parts.Tooth[]>;
        constructor(name: string, args?: GearArgs, opts?: pulumi.CustomResourceOptions);
    }";
    let arguments = &GEAR_SOURCE[GEAR_SOURCE.find("export interface").unwrap()..];
    sandbox.write("sdk/parts/gear.d.ts", format!("{declared}\n{arguments}"));
    gear(&load(&sandbox.path("sdk")).unwrap());
}

#[test]
fn a_node_sdk_that_is_cut_short_loses_no_input() {
    let sandbox = Sandbox::with(&[]);
    write_node_sdk(&sandbox, "sdk");
    for end in (0..GEAR_SOURCE.len()).step_by(7) {
        sandbox.write("sdk/parts/gear.ts", &GEAR_SOURCE[..end]);
        if let Ok(table) = load(&sandbox.path("sdk")) {
            let gear = table.resource(&table.entries().next().unwrap()).unwrap();
            assert!(
                ["?", INPUTS].contains(&outline(&gear, &gear.inputs).as_str()),
                "cut at {end}"
            );
        }
    }
}

#[test]
fn a_damaged_table_is_refused_or_reads_as_before() {
    let table = table_of(SCHEMA.as_bytes());
    for position in 0..table.bytes().len() {
        assert!(Table::open(table.bytes()[..position].to_vec()).is_err());
        for flip in [0x01, 0x80, 0xff] {
            let mut bytes = table.bytes().to_vec();
            bytes[position] ^= flip;
            if let Some(damaged) = Table::open(bytes)
                .ok()
                .filter(|damaged| damaged.verify().is_ok())
            {
                gear(&damaged);
            }
        }
    }
}

#[test]
fn types_that_branch_at_every_level_are_read_in_bounded_time() {
    let level = |n: usize| {
        let next = serde_json::json!({"$ref": format!("#/types/a:index:T{}", n + 1)});
        let leaf = serde_json::json!({"type": "string", "willReplaceOnChanges": true});
        (
            format!("a:index:T{n}"),
            serde_json::json!({"type": "object", "properties": {"a": leaf, "l": next, "r": next}}),
        )
    };
    let schema = serde_json::json!({
        "name": "a",
        "types": (0..500).map(level).collect::<serde_json::Map<_, _>>(),
        "resources": {"a:index:R": {"inputProperties": {"t": {"$ref": "#/types/a:index:T0"}}}},
    });
    let table = table_of(schema.to_string().as_bytes());
    let resource = table.resource(&table.entries().next().unwrap()).unwrap();
    assert_eq!(resource.replacement.by_provider[0], "t.a");
}
