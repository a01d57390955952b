//! Generated programs, each written out in two random styles that mean the same.

use serde_json::{Value, json};

use crate::support::{Sandbox, unchecked};
use crate::{IMPORTS, NODE_PROJECT, NONE, said};

const SEEDS: u64 = 24;

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    fn shuffled<T>(&mut self, mut items: Vec<T>) -> Vec<T> {
        for last in 1..items.len() {
            items.swap(last, self.below(last + 1));
        }
        items
    }
}

/// The class, the token, the inputs and the options. Every `word` forces a replacement or is ignored.
fn resource(random: &mut Random, word: &str) -> (&'static str, &'static str, Value, Value) {
    let words: Vec<String> = (0..=random.below(3))
        .map(|nth| format!("{word}{nth}"))
        .collect();
    let protect = json!({"protect": random.below(2) == 0});
    match random.below(4) {
        0 => (
            "native.dynamodb.Table",
            "aws-native:dynamodb:Table",
            json!({"tableName": word, "tableClass": 5}),
            protect,
        ),
        1 => (
            "native.ec2.DhcpOptions",
            "aws-native:ec2:DhcpOptions",
            json!({"ntpServers": words}),
            protect,
        ),
        2 => {
            let spec = json!({"selector": {"matchLabels": {"app": word, "example.com/tier": "web"}}, "paused": true});
            (
                "k8s.apps.v1.Deployment",
                "kubernetes:apps/v1:Deployment",
                json!({"spec": spec}),
                protect,
            )
        }
        _ => {
            let disks: Vec<Value> = words
                .iter()
                .map(|id| json!({"size": 20, "storagePolicyId": id}))
                .collect();
            let options = json!({"ignoreChanges": ["disks[*].storagePolicyId"]});
            (
                "vsphere.VirtualMachine",
                "vsphere:VirtualMachine",
                json!({"disks": disks}),
                options,
            )
        }
    }
}

struct Writer {
    random: Random,
    is_yaml: bool,
    constants: Vec<String>,
}

impl Writer {
    /// Varies quotes, spacing, comments and the order of keys, and may move a value into a constant.
    fn value(&mut self, value: &Value, may_move: bool) -> String {
        let comment = if self.is_yaml {
            ", # note\n      "
        } else {
            ", // note\n"
        };
        let comma = [", ", ",\n      ", comment][self.random.below(3)];
        let text = match value {
            Value::String(text) => format!("{0}{text}{0}", ['"', '\''][self.random.below(2)]),
            Value::Array(items) => {
                format!(
                    "[{}]",
                    items
                        .iter()
                        .map(|item| self.value(item, may_move))
                        .collect::<Vec<_>>()
                        .join(comma)
                )
            }
            Value::Object(fields) => {
                let fields = fields
                    .iter()
                    .map(|(key, field)| format!("'{key}': {}", self.value(field, may_move)));
                let fields = fields.collect();
                format!("{{ {} }}", self.random.shuffled(fields).join(comma))
            }
            other => other.to_string(),
        };
        if !may_move || self.random.below(4) > 0 {
            return text;
        }
        let name = format!("c{}", self.constants.len());
        self.constants.push(if self.is_yaml {
            format!("  {name}: {text}\n")
        } else {
            format!("const {name} = {text};\n")
        });
        if self.is_yaml {
            format!("'${{{name}}}'")
        } else {
            name
        }
    }
}

/// The seed decides the meaning, and the style only the spelling.
fn program(seed: u64, style: u64, word: &str) -> (&'static str, String) {
    let (mut random, is_yaml) = (Random(seed), seed % 2 == 1);
    let mut writer = Writer {
        random: Random(seed * 31 + style),
        is_yaml,
        constants: Vec::new(),
    };
    let declare = |nth: usize| {
        let (class, token, inputs, options) = resource(&mut random, word);
        let (inputs, options) = (
            writer.value(&inputs, true),
            writer.value(&options, !is_yaml),
        );
        if is_yaml {
            format!(
                "  r{nth}:\n    type: {token}\n    properties: {inputs}\n    options: {options}\n"
            )
        } else {
            format!("new {class}('r{nth}', {inputs}, {options});\n")
        }
    };
    let resources = (0..6).map(declare).collect();
    let (resources, constants) = (
        writer.random.shuffled(resources).concat(),
        writer.constants.concat(),
    );
    if is_yaml {
        (
            "Pulumi.yaml",
            format!(
                "name: demo\nruntime: yaml\nvariables:\n  spare: 1\n{constants}resources:\n{resources}"
            ),
        )
    } else {
        ("index.ts", format!("{IMPORTS}{constants}{resources}"))
    }
}

#[test]
fn only_a_change_of_meaning_is_an_edit() {
    for seed in 0..SEEDS {
        let (file, original) = program(seed, 0, "old");
        let repository = Sandbox::committed(&[NODE_PROJECT, (file, &original)]);
        // A blank line makes git call the file changed, so that the two are really compared.
        for copy in [format!("{original}\n"), program(seed, 1, "old").1] {
            repository.write(file, &copy);
            let report = repository.check(&[]);
            assert_eq!(said(&report), NONE, "seed {seed}:\n{copy}");
            assert_eq!(unchecked(&report), NONE, "seed {seed}:\n{copy}");
        }
        repository.write(file, program(seed, 1, "new").1);
        assert!(said(&repository.check(&[])).len() >= 6, "seed {seed}");
    }
}
