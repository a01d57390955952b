//! Local module calls.

use super::{QUEUE, call, steps};
use crate::support::{Output, outline};
use crate::{NONE, assert_says, edited};

const EDITED_QUEUE: &str =
    "variable \"name\" {}\nresource \"aws_sqs_queue\" \"q\" {\nname = \"«→x-»${var.name}\"\n}\n";

#[test]
fn an_edit_to_a_module_plans_every_root_that_calls_it() {
    let live = call("m", "../modules/queue", "name = \"a\"");
    let off = call("m", "../modules/queue", "count = 0\nname = \"a\"");
    let files = [
        ("modules/queue/main.tf", EDITED_QUEUE),
        ("dev/main.tf", &live),
        ("off/main.tf", &off),
        ("prod/main.tf", &live),
    ];
    assert_eq!(
        steps(&files),
        [
            "dev replace module.m.aws_sqs_queue.q",
            "prod replace module.m.aws_sqs_queue.q"
        ]
    );
    assert_says(
        &edited(&files).check(&["modules/queue/main.tf"]),
        &["warning replacing-edit: in roots dev, prod, "],
    );
}

#[test]
fn a_run_inside_a_root_sees_a_module_outside() {
    let sandbox = edited(&[
        ("modules/queue/main.tf", EDITED_QUEUE),
        (
            "prod/main.tf",
            &call("m", "../modules/queue", "name = \"a\""),
        ),
    ]);
    let mut command = sandbox.pulint();
    command.current_dir(sandbox.path("prod"));
    let report = Output::of(command.args(["check", "--format", "json"])).json();
    assert_eq!(
        outline(&report),
        ["../modules/queue/main.tf:3 warning replacing-edit"]
    );
}

#[test]
fn a_default_counts_only_where_no_argument_overrides_it() {
    let module = QUEUE.replace("{}", "{\ndefault = \"«a→b»\"\n}");
    let main = call("given", "./queue", "name = \"g\"") + &call("plain", "./queue", "");
    assert_eq!(
        steps(&[("r/main.tf", &main), ("r/queue/main.tf", &module)]),
        ["r replace module.plain.aws_sqs_queue.q"]
    );
}

#[test]
fn two_calls_may_use_each_other_s_outputs() {
    let module = "variable \"seed\" {}\nvariable \"other\" {}\noutput \"name\" {\nvalue = var.seed\n}\n\
        resource \"aws_sqs_queue\" \"q\" {\nname = var.other\n}\n";
    let main = call("a", "./m", "seed = \"«1→2»\"\nother = module.b.name")
        + &call("b", "./m", "seed = \"3\"\nother = module.a.name");
    assert_eq!(
        steps(&[("r/main.tf", &main), ("r/m/main.tf", module)]),
        ["r replace module.b.aws_sqs_queue.q"]
    );
}

#[test]
fn a_resource_that_moves_into_a_module_needs_a_moved_block() {
    let main = |rest: &str| {
        let call = call("m", "./queue", "name = \"a\"");
        format!("«resource \"aws_sqs_queue\" \"q\" {{\nname = \"a\"\n}}\n→{call}{rest}»")
    };
    let with = |rest: &str| steps(&[("r/main.tf", &main(rest)), ("r/queue/main.tf", QUEUE)]);
    assert_eq!(
        with(""),
        [
            "r create module.m.aws_sqs_queue.q",
            "r delete aws_sqs_queue.q"
        ]
    );
    assert_eq!(
        with("moved {\nfrom = aws_sqs_queue.q\nto = module.m.aws_sqs_queue.q\n}\n"),
        ["r move module.m.aws_sqs_queue.q"]
    );
}

#[test]
fn a_module_s_folder_may_move() {
    let main = call("m", "./«old→new»", "name = \"a\"");
    let sandbox = edited(&[("main.tf", &main), ("old/main.tf", QUEUE)]);
    sandbox.git(&["mv", "old", "new"]);
    assert_eq!(sandbox.steps(&[]), NONE);
}

#[test]
fn an_argument_for_a_sensitive_variable_is_not_shown() {
    let module = QUEUE.replace("{}", "{\nsensitive = true\n}");
    let main = call("m", "./queue", "name = \"«hunter2→hunter3»\"");
    let sandbox = edited(&[("main.tf", &main), ("queue/main.tf", &module)]);
    for command in [["check", "--show-unchecked"], ["plan", "--all"]] {
        let printed = sandbox.run(&command).stdout;
        assert!(
            printed.contains("aws_sqs_queue.q") && !printed.contains("hunter"),
            "{printed}"
        );
    }
}

#[test]
fn a_root_stays_one_when_its_own_example_calls_it() {
    let main =
        QUEUE.replace("{}", "{\ndefault = \"«a→b»\"\n}") + "terraform {\nbackend \"s3\" {}\n}\n";
    let example = call("m", "../..", "name = \"z\"");
    let files = [("r/main.tf", &*main), ("r/examples/one/main.tf", &example)];
    assert_eq!(steps(&files), ["r replace aws_sqs_queue.q"]);
}

#[test]
fn a_caller_in_json_is_listed_when_its_module_is_edited() {
    let module = QUEUE.replace("var.name", "«var.name→upper(var.name)»");
    let caller = r#"{"module": {"m": {"source": "../q", "name": "a"}}}"#;
    let sandbox = edited(&[("r/main.tf.json", caller), ("q/main.tf", &module)]);
    super::assert_lists(&sandbox, "JSON");
}

#[test]
fn a_library_s_new_variable_has_its_default() {
    let module = "«→variable \"name\" {\ndefault = \"a\"\n}»\nresource \"aws_sqs_queue\" \"q\" {\nname = «\"a\"→var.name»\n}\n";
    assert_eq!(steps(&[("modules/q/main.tf", module)]), crate::NONE);
}

#[test]
fn a_module_in_a_submodule_that_is_not_checked_out_is_unknown_only_when_its_call_is_edited() {
    let list = (".gitmodules", "[submodule \"tools\"]\n\tpath = tools\n");
    let kept = call("m", "./tools/queue", "name = \"a\"") + "«→# a note»\n";
    assert_eq!(steps(&[list, ("main.tf", &kept)]), crate::NONE);
    let changed = call("m", "./tools/queue", "name = \"«a→b»\"");
    let found = steps(&[list, ("main.tf", &changed)]);
    assert!(
        found.iter().any(|step| step.ends_with("unknown module.m")),
        "{found:?}"
    );
}

#[test]
fn an_input_that_updates_in_place_is_an_update_at_most() {
    let queue = "variable \"delay\" {}\nresource \"aws_sqs_queue\" \"q\" {\ndelay_seconds = «1→var.delay»\n}\n";
    assert_eq!(
        steps(&[("r/main.tf", queue)]),
        ["r update? aws_sqs_queue.q"]
    );
}

#[test]
fn resources_of_two_providers_may_have_one_id() {
    let class = |label: &str| {
        format!(
            "provider \"kubernetes\" {{\nalias = \"{label}\"\n}}\nresource \"kubernetes_storage_class\" \"{label}\" {{\n\
         provider = kubernetes.{label}\nmetadata {{\nname = \"static\"\n}}\n}}\n"
        )
    };
    let user = "resource \"aws_sqs_queue\" \"q\" {\nname = kubernetes_storage_class.«a→b».id\n}\n";
    let main = class("a") + &class("b") + user;
    assert_eq!(
        steps(&[("r/main.tf", &main)]),
        ["r unknown aws_sqs_queue.q"]
    );
}
