//! Helpers for the schema tests.

use std::fs;
use std::path::{Path, PathBuf};

use pulint::catalog::{Catalog, CatalogOptions, Query, UserFolders};
use pulint::schema::{Found, ResourceSchema, Shape, TypeName};

/// A repository of its own, so that no look-up leaves it.
pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write(".git", "");
        for (path, text) in files {
            sandbox.write(path, text);
        }
        sandbox
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative).components().collect()
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn catalog(&self, options: &CatalogOptions) -> Catalog {
        let [cache, data, pulumi_home] =
            ["cache", "data", "home"].map(|name| Some(self.path(name)));
        Catalog::with_folders(
            options,
            UserFolders {
                cache,
                data,
                pulumi_home,
                virtual_env: None,
            },
        )
        .unwrap()
    }

    /// As a new run would find it.
    pub fn find(&self, name: &TypeName, folder: &str) -> Result<Found, String> {
        find(
            &self.catalog(&CatalogOptions::default()),
            name,
            &self.path(folder),
            None,
        )
    }
}

pub fn find(
    catalog: &Catalog,
    name: &TypeName,
    folder: &Path,
    version: Option<&str>,
) -> Result<Found, String> {
    catalog
        .find(&Query {
            name,
            folder,
            version,
        })
        .map_err(|missing| missing.to_string())
}

pub fn token(text: &str) -> TypeName {
    TypeName::Token(text.into())
}

pub fn class(package: &str, path: &str) -> TypeName {
    TypeName::Node {
        package: package.into(),
        class: path.split('.').map(str::to_owned).collect(),
    }
}

/// A shape in one line: `?` is any, `!` marks a secret, `^` a type that recurses, and a scalar is left blank.
pub fn outline(schema: &ResourceSchema, shape: &Shape) -> String {
    fn write(schema: &ResourceSchema, shape: &Shape, open: &[u32]) -> String {
        match shape {
            Shape::Scalar => String::new(),
            Shape::Any => "?".into(),
            Shape::List(item) => format!("[{}]", write(schema, item, open)),
            Shape::Map(item) => format!("<{}>", write(schema, item, open)),
            Shape::Union(all) => {
                format!(
                    "({})",
                    all.iter()
                        .map(|s| write(schema, s, open))
                        .collect::<Vec<_>>()
                        .join("|")
                )
            }
            Shape::Object(id) if open.contains(id) => "^".into(),
            Shape::Object(id) => {
                let open = [open, &[*id]].concat();
                let properties = schema
                    .object(*id)
                    .unwrap()
                    .properties
                    .iter()
                    .map(|property| {
                        let secret = if property.secret { "!" } else { "" };
                        format!(
                            "{}{secret}{}",
                            property.name,
                            write(schema, &property.shape, &open)
                        )
                    });
                format!("{{{}}}", properties.collect::<Vec<_>>().join(" "))
            }
        }
    }
    write(schema, shape, &[])
}

pub const SCHEMA: &str = r##"{
  "name": "acme", "version": "1.2.0",
  "meta": {"moduleFormat": "(.*)(?:/[^/]*)"},
  "language": {"nodejs": {"packageName": "@acme/cloud", "moduleToPackage": {"parts.acme.io": "parts"}}},
  "types": {
    "acme:parts/Kind:Kind": {"type": "string", "enum": [{"value": "spur"}]},
    "acme:parts/Tooth:Tooth": {"type": "object", "properties": {
      "depthMM": {"type": "integer", "replaceOnChanges": true, "willReplaceOnChanges": true},
      "next": {"$ref": "#/types/acme:parts%2FTooth:Tooth"}}}
  },
  "resources": {"acme:parts.acme.io/gear:Gear": {
    "aliases": [{"type": "acme:index/cog:Cog"}],
    "inputProperties": {
      "code": {"type": "string", "secret": true},
      "extra": {"$ref": "pulumi.json#/Any"},
      "kind": {"oneOf": [{"type": "string"}, {"$ref": "#/types/acme:parts/Kind:Kind"}]},
      "tags": {"type": "object", "additionalProperties": {"type": "string"}},
      "teeth": {"type": "array", "items": {"$ref": "#/types/acme:parts/Tooth:Tooth"}}},
    "properties": {
      "serial": {"type": "string"},
      "teeth": {"type": "array", "items": {"$ref": "#/types/acme:parts/Tooth:Tooth"}}}}}
}"##;

/// Every reader must give these for its spelling of the gear.
pub const INPUTS: &str = "{code! extra? kind tags<> teeth[{depthMM next^}]}";
pub const OUTPUTS: &str = "{serial teeth[{depthMM next^}]}";

pub const GEAR_SOURCE: &str = r#"
import * as pulumi from "@pulumi/pulumi";
/** A gear. Example: class Other extends pulumi.CustomResource { */
export class Gear extends pulumi.CustomResource {
    public static get(name: string, id: pulumi.Input<pulumi.ID>): Gear {
        return new Gear(name, undefined as any, { id: id });
    }
    public static readonly __pulumiType = 'acme:parts.acme.io/gear:Gear';
    declare public /*out*/ readonly serial: pulumi.Output<string>;
    public readonly teeth!: pulumi.Output<outputs.parts.Tooth[] | undefined>;
    constructor(name: string, args: GearArgs, opts?: pulumi.CustomResourceOptions)
    constructor(name: string, argsOrState?: GearArgs | GearState, opts?: pulumi.CustomResourceOptions) {
        resourceInputs["code"] = args?.code ? pulumi.secret(args.code) : undefined;
        const aliasOpts = { aliases: [{ type: "acme:index/cog:Cog" }] };
        const replaceOnChanges = { replaceOnChanges: ["teeth[*].depthMM"] };
        super(Gear.__pulumiType, name, resourceInputs, opts);
    }
}
export interface GearArgs {
    code?: pulumi.Input<string>;
    extra?: any;
    kind?: pulumi.Input<string | enums.parts.Kind>;
    tags?: pulumi.Input<{[key: string]: pulumi.Input<string>}>;
    teeth: pulumi.Input<pulumi.Input<inputs.parts.Tooth>[]>;
}
"#;

/// A generated SDK that holds only its TypeScript source.
pub fn write_node_sdk(sandbox: &Sandbox, folder: &str) {
    let manifest = r#"{"name": "@acme/cloud", "version": "1.2.0", "pulumi": {"resource": true, "name": "acme"}}"#;
    sandbox.write(&format!("{folder}/package.json"), manifest);
    sandbox.write(&format!("{folder}/index.ts"), "");
    sandbox.write(&format!("{folder}/parts/gear.ts"), GEAR_SOURCE);
    for side in ["input", "output"] {
        let tooth = format!(
            "export interface Tooth {{ \"depthMM\"?: number; next?: {side}s.parts.Tooth; }}"
        );
        sandbox.write(
            &format!("{folder}/types/{side}.ts"),
            format!("export namespace parts {{ {tooth} }}"),
        );
    }
}
