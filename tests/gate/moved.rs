use crate::support::Sandbox;
use crate::{assert_has, cure};

fn bucket(label: &str, body: &str) -> String {
    format!("resource \"aws_s3_bucket\" \"{label}\" {{\n  {body}\n}}\n")
}

fn moved(from: &str, to: &str) -> String {
    format!("\nmoved {{\n  from = {from}\n  to   = {to}\n}}\n")
}

fn call(label: &str) -> String {
    format!("module \"{label}\" {{\n  source = \"./store\"\n}}\n")
}

const COUNTED: &str = "count = length(local.names)\n  bucket = local.names[count.index]";
const NAMES: &str = "locals {\n  names = [\"a\", \"b\", \"c\"]\n}\n";

#[test]
fn each_kind_of_move_gets_its_blocks() {
    let named = |label| bucket(label, "bucket = \"a\"");
    let keyed = bucket("b", "for_each = toset(local.names)\n  bucket = each.key");
    let instances = [(0, "a"), (1, "b"), (2, "c")].map(|(index, key)| {
        moved(
            &format!("aws_s3_bucket.b[{index}]"),
            &format!("aws_s3_bucket.b[\"{key}\"]"),
        )
    });
    for (old, new, blocks) in [
        (
            named("old"),
            named("new"),
            moved("aws_s3_bucket.old", "aws_s3_bucket.new"),
        ),
        (
            bucket("old", "count = 3"),
            bucket("new", "count = 3"),
            moved("aws_s3_bucket.old", "aws_s3_bucket.new"),
        ),
        (
            named("data"),
            call("store"),
            moved("aws_s3_bucket.data", "module.store.aws_s3_bucket.data"),
        ),
        (call("old"), call("new"), moved("module.old", "module.new")),
        (
            NAMES.to_owned() + &bucket("b", COUNTED),
            NAMES.to_owned() + &keyed,
            instances.concat(),
        ),
    ] {
        let sandbox = Sandbox::committed(&[("main.tf", &old), ("store/main.tf", &named("data"))]);
        sandbox.write("main.tf", &new);
        assert_eq!(sandbox.run(&["check", "--diff", "--unsafe-fixes"]).code, 1);
        assert_eq!(cure(&sandbox), ["move"], "{new}");
        assert_eq!(sandbox.read("main.tf"), new + &blocks);
    }
}

#[test]
fn a_rename_inside_a_module_gets_one_block_there() {
    let sandbox = Sandbox::committed(&[
        ("main.tf", &(call("a") + &call("b"))),
        ("store/main.tf", &bucket("old", "")),
    ]);
    sandbox.write("store/main.tf", bucket("new", ""));
    assert_eq!(cure(&sandbox), ["move"]);
    assert_eq!(
        sandbox.read("store/main.tf"),
        bucket("new", "") + &moved("aws_s3_bucket.old", "aws_s3_bucket.new")
    );
}

#[test]
fn instances_that_are_alike_are_not_guessed_at() {
    let sandbox = Sandbox::committed(&[("main.tf", &bucket("b", "count = 2"))]);
    let keyed = bucket("b", "for_each = toset([\"0x\", \"1x\"])");
    sandbox.write("main.tf", &keyed);
    assert_eq!(cure(&sandbox), ["create", "delete"]);
    assert_eq!(sandbox.read("main.tf"), keyed);
}

#[test]
fn an_index_shift_is_cured_by_way_of_for_each() {
    let sandbox = Sandbox::committed(&[("main.tf", &(NAMES.to_owned() + &bucket("b", COUNTED)))]);
    sandbox.replace("main.tf", "\"a\", ", "");
    assert_has(
        sandbox.check(&["--select", "replacing-edit"])["findings"][0]["help"]
            .as_str()
            .unwrap(),
        "change `count` to `for_each`",
    );
    sandbox.replace(
        "main.tf",
        COUNTED,
        "for_each = toset(local.names)\n  bucket = each.key",
    );
    assert_eq!(cure(&sandbox), ["delete", "move"]);
    assert_has(
        &sandbox.read("main.tf"),
        &moved("aws_s3_bucket.b[1]", "aws_s3_bucket.b[\"b\"]"),
    );
    assert_eq!(sandbox.steps(&[])[0], ". delete aws_s3_bucket.b[0]");
}

#[test]
fn instances_move_into_a_module_with_one_block() {
    let counted = bucket("b", "count = 2\n  bucket = \"x${count.index}\"");
    let sandbox = Sandbox::committed(&[("main.tf", &counted)]);
    sandbox.write_all(&[("main.tf", &call("store")), ("store/main.tf", &counted)]);
    assert_eq!(cure(&sandbox), ["move"]);
    assert_eq!(
        sandbox.read("main.tf"),
        call("store") + &moved("aws_s3_bucket.b", "module.store.aws_s3_bucket.b")
    );
}
