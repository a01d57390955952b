//! Edits to Terraform modules.

use crate::support::{Sandbox, outline, unchecked};

/// The rule and message of each finding after one replacement in one file, then the unchecked reasons.
fn edited(files: &[(&str, &str)], file: &str, old: &str, new: &str) -> String {
    let sandbox = Sandbox::committed(files);
    sandbox.replace(file, old, new);
    let report = sandbox.check(&[]);
    let findings = report["findings"].as_array().unwrap().iter();
    let lines = findings.map(|found| {
        ["severity", "rule", "message", "help"]
            .map(|key| found[key].as_str().unwrap())
            .join(" ")
    });
    lines
        .chain(
            unchecked(&report)
                .iter()
                .map(|reason| format!("unchecked {reason}")),
        )
        .collect::<Vec<_>>()
        .join("\n")
}

fn queue(label: &str, body: &str) -> String {
    format!("resource \"aws_sqs_queue\" \"{label}\" {{\n{body}\n}}\n")
}

fn assert_has(said: &str, part: &str) {
    assert!(said.contains(part), "{said:?} lacks {part:?}");
}

#[test]
fn an_edit_counts_in_a_local_a_default_and_a_tfvars_file() {
    let main = queue(
        "jobs",
        "name = format(\"%s-%s\", local.names[\"jobs\"], \"${var.stage}\")",
    );
    let values = "locals {\n  names = merge({ a = 1 }, { for n in [\"jobs\"] : n => upper(n) })\n}\nvariable \"stage\" {\n  default = \"dev\"\n}\n";
    let files = [
        ("main.tf", &*main),
        ("values.tf", values),
        ("terraform.tfvars", "stage = \"prod\"\n"),
    ];
    let replaced = "warning replacing-edit changing `name` replaces aws_sqs_queue.jobs";
    assert_has(&edited(&files, "values.tf", "upper", "lower"), replaced);
    assert_has(
        &edited(&files, "terraform.tfvars", "prod", "live"),
        replaced,
    );
    assert_has(&edited(&files[..2], "values.tf", "dev", "test"), replaced);
    assert_eq!(edited(&files, "values.tf", "dev", "test"), "");
    assert_eq!(
        edited(&files, "main.tf", "\"${var.stage}\"", "( var.stage )"),
        ""
    );
}

#[test]
fn a_default_counts_only_where_nothing_overrides_it() {
    let module = queue("jobs", "name = var.name") + "variable \"name\" {\n  default = \"a\"\n}\n";
    let caller = "module \"m\" {\n  source = \"./child\"\n  name = \"given\"\n}\n";
    let called = [("child/main.tf", &*module), ("main.tf", caller)];
    assert_eq!(edited(&called, "child/main.tf", "\"a\"", "\"b\""), "");
    let said = edited(&called, "main.tf", "\"given\"", "\"b\"");
    assert!(said.contains("replac"), "{said}");

    let set = [("main.tf", &*module), ("prod.tfvars", "name = \"p\"\n")];
    assert_eq!(edited(&set, "main.tf", "\"a\"", "\"b\""), "");

    let other = queue("jobs", "name = \"o\"");
    let overridden = [("main.tf", &*module), ("override.tf", &other)];
    let said = edited(&overridden, "main.tf", "\"a\"", "\"b\"");
    assert!(said.starts_with("unchecked"), "{said}");
}

#[test]
fn a_sensitive_variable_is_not_shown() {
    let main = queue("jobs", "name = var.name")
        + "variable \"name\" {\n  default = \"hunter2\"\n  sensitive = true\n}\n";
    let said = edited(&[("main.tf", &main)], "main.tf", "hunter2", "hunter3");
    assert!(
        said.starts_with("unchecked") && !said.contains("hunter"),
        "{said}"
    );
}

#[test]
fn instances_pair_by_index_or_key() {
    let counted = queue(
        "jobs",
        "count = 2\nname = [\"a\", \"b\", \"c\"][count.index]",
    );
    assert_eq!(
        edited(&[("main.tf", &counted)], "main.tf", "= 2", "= 3"),
        ""
    );
    let said = edited(&[("main.tf", &counted)], "main.tf", "\"b\"", "\"x\"");
    assert!(
        said.contains("replaces aws_sqs_queue.jobs[1]") && !said.contains("jobs[0]"),
        "{said}"
    );
    let (old, new) = ("= 2\nname = [\"a\"", "= 0\nname = [\"x\"");
    let said = edited(&[("main.tf", &counted)], "main.tf", old, new);
    assert!(
        said.contains("deleted-resource") && !said.contains("replacing-edit"),
        "{said}"
    );
    assert_eq!(
        edited(
            &[("main.tf", &queue("jobs", "name = \"a\""))],
            "main.tf",
            "name",
            "count = 1\nname"
        ),
        ""
    );
    let keyed = queue(
        "jobs",
        "for_each = toset([\"a\", \"b\"])\nname = \"q-${each.key}\"",
    );
    assert_eq!(
        edited(
            &[("main.tf", &keyed)],
            "main.tf",
            "\"a\", \"b\"",
            "\"c\", \"b\", \"a\""
        ),
        ""
    );
    assert_has(
        &edited(&[("main.tf", &keyed)], "main.tf", "q-", "r-"),
        "replaces aws_sqs_queue.jobs[\"b\"]",
    );
}

#[test]
fn a_rename_needs_a_moved_block() {
    let main = queue("old", "name = \"a\"");
    let said = edited(&[("main.tf", &main)], "main.tf", "old", "new");
    assert_has(&said, "Terraform will make a new");
    assert_has(
        &said,
        "`from = aws_sqs_queue.old` and `to = aws_sqs_queue.new`",
    );
    let moved = "moved {\n  from = aws_sqs_queue.old\n  to = aws_sqs_queue.between\n}\nmoved {\n  from = aws_sqs_queue.between\n  to = aws_sqs_queue.new\n}\n";
    let files = [("main.tf", &*main), ("moved.tf", moved)];
    assert_eq!(edited(&files, "main.tf", "old", "new"), "");
    assert_has(
        &edited(
            &files,
            "main.tf",
            "old\" {\nname = \"a",
            "new\" {\nname = \"b",
        ),
        "replacing-edit",
    );
}

#[test]
fn an_ignored_edit_replaces_nothing() {
    for paths in ["[name]", "all"] {
        let main = queue(
            "jobs",
            &format!(
                "name = \"v1\"\nlifecycle {{\nignore_changes = {paths}\nprevent_destroy = true\n}}"
            ),
        );
        let said = edited(&[("main.tf", &main)], "main.tf", "v1", "v2");
        assert!(
            said.starts_with("info ignored-edit")
                && said.contains("`ignore_changes`")
                && !said.contains('\n'),
            "{said}"
        );
    }
}

#[test]
fn nested_and_dynamic_blocks_are_set_or_not() {
    let main = "resource \"aws_instance\" \"a\" {\ndynamic \"root_block_device\" {\nfor_each = var.disks\niterator = disk\ncontent {\niops = disk.value\n}\n}\ntimeouts {\ncreate = \"1h\"\n}\nlifecycle {\nignore_changes = [root_block_device[0].iops, timeouts.create,\ntimeouts.delete]\n}\n}\n";
    assert_eq!(
        Sandbox::with(&[("main.tf", main)]).findings(&[]),
        ["main.tf:14 info unset-ignore"]
    );
}

#[test]
fn fixes_use_terraforms_spelling() {
    let main = |paths: &str| {
        format!(
            "resource \"aws_instance\" \"a\" {{\n  lifecycle {{\n    ignore_changes = [{paths}]\n  }}\n}}\n"
        )
    };
    let sandbox = Sandbox::with(&[(
        "main.tf",
        &main(
            "arn, userData, \"amii\", root_block_device.iops, tags.a.b, tags.Name, tgas.Team, all",
        ),
    )]);
    sandbox.run(&["check", "--fix", "--unsafe-fixes"]);
    assert_eq!(
        sandbox.read("main.tf"),
        main(
            "user_data, \"ami\", root_block_device[0].iops, tags[\"a.b\"], tags[\"Name\"], tags[\"Team\"], all"
        )
    );
}

#[test]
fn a_supplied_schema_says_which_blocks_are_sets() {
    let block = |mode| {
        format!(
            r#"{{"nesting_mode":"{mode}","block":{{"attributes":{{"port":{{"type":"number","optional":true}}}}}}}}"#
        )
    };
    let schema = format!(
        r#"{{"format_version":"1.0","provider_schemas":{{"hashicorp/acme":{{"resource_schemas":{{"acme_gate":{{"block":{{"block_types":{{"rule":{},"step":{}}}}}}}}}}}}}}}"#,
        block("set"),
        block("list")
    );
    let main = "resource \"acme_gate\" \"g\" {\nrule {\nport = 1\n}\nstep {\nport = 1\n}\nlifecycle {\nignore_changes = [step[0].port,\nrule[0].port]\n}\n}\n";
    let sandbox = Sandbox::with(&[("main.tf", main), ("acme.json", &schema)]);
    assert_eq!(
        sandbox.findings(&["--schema", "acme.json"]),
        ["main.tf:10 error set-element-path"]
    );
}

#[test]
fn an_attribute_of_an_older_major_is_unchecked_while_the_constraint_allows_that_major() {
    let check = |version: &str| {
        let required = format!(
            "terraform {{\nrequired_providers {{\naws = {{ version = \"{version}\" }}\n}}\n}}\n"
        );
        let main = required
            + "resource \"aws_instance\" \"a\" {\nlifecycle {\nignore_changes = [cpu_core_count]\n}\n}\n";
        let report = Sandbox::with(&[("main.tf", &main)]).check(&[]);
        [outline(&report).join(""), unchecked(&report).join("")]
    };
    assert_eq!(check("~> 5.0"), ["main.tf:8 info unset-ignore", ""]);
    assert_eq!(check("~> 6.0"), ["main.tf:8 warning unknown-property", ""]);
    let [findings, unchecked] = check(">= 5.0");
    assert_eq!(findings, "");
    assert_has(&unchecked, "it fits hashicorp/aws 5.100.0 but not 6.46.0");
}

#[test]
fn create_before_destroy_passes_along_every_kind_of_dependency() {
    let user = |body: &str| {
        queue(
            "user",
            &format!("{body}\nlifecycle {{\ncreate_before_destroy = true\n}}"),
        )
    };
    let jobs = "resource \"aws_iam_role\" \"jobs\" {\nname = \"v1\"\n}\nlocals {\n  arn = \"${aws_iam_role.jobs.arn}/*\"\n}\n";
    let said = |body: &str| {
        edited(
            &[("main.tf", jobs), ("user.tf", &user(body))],
            "main.tf",
            "v1",
            "v2",
        )
    };
    assert_has(&said(""), "it is deleted before the new one is made");
    for body in [
        "depends_on = [aws_iam_role.jobs]",
        "policy = jsonencode([local.arn])",
    ] {
        assert_has(
            &said(body),
            "info replacing-edit changing `name` replaces aws_iam_role.jobs: a new one is made",
        );
    }
}

#[test]
fn a_quoted_false_does_not_prevent_destruction() {
    let main = queue(
        "jobs",
        "name = \"v1\"\nlifecycle {\nprevent_destroy = \"false\"\n}",
    );
    assert!(edited(&[("main.tf", &main)], "main.tf", "v1", "v2").starts_with("warning"));
}

#[test]
fn line_ends_and_the_layout_of_json_in_a_heredoc_replace_nothing() {
    let main = "resource \"aws_ecs_task_definition\" \"a\" {\ncontainer_definitions = <<E\n[{\"image\": \"${var.image}\", \"cpu\": 1}]\nE\n}\n";
    let files = [("main.tf", main)];
    assert_eq!(
        edited(&files, "main.tf", main, &main.replace('\n', "\r\n")),
        ""
    );
    assert_eq!(edited(&files, "main.tf", ", ", ",\n  "), "");
    assert_has(&edited(&files, "main.tf", "1}", "2}"), "replacing-edit");
}

#[test]
fn an_unknown_variable_changes_with_its_type_only_if_that_can_change_its_value() {
    let main = queue("jobs", "name = var.queue.name")
        + "variable \"queue\" {\n  type = object({ name = string, delay = number })\n}\n";
    let files = [("main.tf", &*main)];
    assert_eq!(
        edited(
            &files,
            "main.tf",
            "delay = number",
            "delay = number, fifo = bool"
        ),
        ""
    );
    assert_has(
        &edited(&files, "main.tf", "= string", "= optional(string, \"a\")"),
        "unchecked",
    );
}

/// `action address` for each step of the folder `.`, and `incomplete` if it is. `«old→new»` marks the edits.
fn planned(files: &[(&str, &str)]) -> Vec<String> {
    let plan = crate::edited(files)
        .run(&["plan", "--format", "json"])
        .json();
    let mut lines = Vec::new();
    for stack in plan["stacks"].as_array().unwrap() {
        for step in stack["steps"].as_array().unwrap() {
            lines.push(
                ["action", "name"]
                    .map(|key| step[key].as_str().unwrap())
                    .join(" "),
            );
        }
        lines.extend((stack["complete"] != true).then(|| "incomplete".to_owned()));
    }
    lines.sort();
    lines
}

fn planned_main(text: &str) -> Vec<String> {
    planned(&[("main.tf", text)])
}

fn pet(label: &str, body: &str) -> String {
    format!("resource \"random_pet\" \"{label}\" {{\n{body}\n}}\n")
}

fn moved(from: &str, to: &str) -> String {
    format!("moved {{\nfrom = {from}\nto = {to}\n}}\n")
}

#[test]
fn a_changed_module_call_leaves_the_stack_incomplete() {
    let call = |body: &str| format!("module \"m\" {{\nsource = \"acme/thing/aws\"\n{body}\n}}\n");
    let (kept, unknown) = (pet("kept", ""), ["incomplete", "unknown module.m"]);
    assert_eq!(planned_main(&call("size = «1→2»")), unknown);
    let provider = "provider \"aws\" {\nregion = \"«eu-west-1→us-east-1»\"\n}\n";
    assert_eq!(planned_main(&(call("") + provider)), unknown);
    assert_eq!(
        planned_main(&call("«→providers = { aws = aws.us }»")),
        unknown
    );
    assert_eq!(
        planned_main(&format!("{kept}«{}→»", call(""))),
        ["delete module.m", "incomplete"]
    );
    assert_eq!(
        planned_main(&format!("{}«→{kept}»", call(""))),
        ["create random_pet.kept"]
    );
}

#[test]
fn a_move_into_or_out_of_a_module_is_unknown() {
    let call = "module \"m\" {\nsource = \"acme/thing/aws\"\n}\n";
    let (outside, inside) = ("random_pet.a", "module.m.random_pet.a");
    let into = format!("{call}«{}→{}»", pet("a", ""), moved(outside, inside));
    assert_eq!(planned_main(&into), ["incomplete", "unknown random_pet.a"]);
    let out_of = format!("{call}«→{}{}»", pet("a", ""), moved(inside, outside));
    assert_eq!(
        planned_main(&out_of),
        ["incomplete", "unknown random_pet.a"]
    );
}

#[test]
fn the_tool_s_version_file_settles_what_the_two_do_differently() {
    let removed = format!("«{}→removed {{\nfrom = random_pet.a\n}}»", pet("a", ""));
    for (file, text, action) in [
        (".terraform-version", "1.9.0", "delete"),
        (".tool-versions", "nodejs 22\nopentofu 1.11.5", "forget"),
        (
            ".tool-versions",
            "terraform 1.9.0\nopentofu 1.11.5",
            "unknown",
        ),
    ] {
        let steps = planned(&[("main.tf", &removed), (file, text)]);
        assert_eq!(steps, [format!("{action} random_pet.a")]);
    }
    let counted = (
        "main.tf",
        "module \"m\" {\nsource = \"acme/thing/aws\"\n«→count = 1»\n}\n",
    );
    assert_eq!(
        planned(&[counted, (".opentofu-version", "1.11.5")]),
        ["move module.m[0]"]
    );
    assert_eq!(
        planned(&[counted, (".terraform-version", "1.9.0")]),
        ["create module.m[0]", "delete module.m", "incomplete"]
    );
}

#[test]
fn moves_in_a_circle_fail_and_a_rejected_move_without_instances_is_not_clean() {
    let circle = moved("random_pet.a", "random_pet.b") + &moved("random_pet.b", "random_pet.a");
    assert_eq!(
        planned_main(&format!("«{}→{circle}»", pet("a", ""))),
        ["fail random_pet.a"]
    );
    let declared = pet("a", "count = 0") + "«→" + &moved("random_pet.a", "random_pet.b") + "»";
    assert_eq!(planned_main(&declared), ["incomplete"]);
}

#[test]
fn an_alias_that_a_caller_gives_outlives_its_resources() {
    let settings = "terraform {\nrequired_providers {\nrandom = {\nsource = \"hashicorp/random\"\n\
        configuration_aliases = [random.other]\n}\n}\n}\n";
    let main = format!(
        "{settings}{}«{}→»",
        pet("kept", ""),
        pet("a", "provider = random.other")
    );
    assert_eq!(planned_main(&main), ["delete random_pet.a"]);
}

#[test]
fn a_trigger_whose_instance_is_not_known_may_fire() {
    let main = "variable \"n\" {}\n".to_owned()
        + &pet("a", "count = 2\nprefix = \"«x→y»\"")
        + &pet(
            "b",
            "count = var.n\nlifecycle {\nreplace_triggered_by = [random_pet.a[count.index]]\n}",
        );
    assert!(planned_main(&main).contains(&"unknown random_pet.b[…]".to_owned()));
}

#[test]
fn an_edit_to_a_count_that_is_not_known_is_unknown() {
    let main = "variable \"n\" {}\n".to_owned() + &pet("a", "count = var.n«→ - 1»");
    assert_eq!(planned_main(&main), ["unknown random_pet.a[…]"]);
}

#[test]
fn a_file_that_a_data_source_packs_reaches_what_uses_it() {
    let main = "data \"archive_file\" \"code\" {\nsource_dir = \"${path.module}/code\"\noutput_path = \"code.zip\"\n}\n"
        .to_owned()
        + &pet("a", "prefix = data.archive_file.code.output_md5");
    let with = |code, other| {
        planned(&[
            ("main.tf", &main),
            ("code/run.py", code),
            ("code.zip", other),
        ])
    };
    assert_eq!(with("«1→2»", "1"), ["unknown random_pet.a"]);
    assert_eq!(with("1", "«1→2»"), crate::NONE);
}

#[test]
fn a_function_does_not_show_a_secret_attribute() {
    let main = "resource \"aws_db_instance\" \"db\" {\npassword = \"«hunter2→hunter3»\"\n}\n"
        .to_owned()
        + &pet("a", "prefix = lower(\"x-${aws_db_instance.db.password}\")");
    let printed = crate::edited(&[("main.tf", &main)])
        .run(&["plan", "--format", "json"])
        .stdout;
    assert!(
        printed.contains("random_pet.a") && !printed.contains("hunter"),
        "{printed}"
    );
}

#[test]
fn a_result_that_would_be_huge_is_unknown() {
    let locals = "locals {\nline = format(\"%60000s\", \"a\")\nmany = range(1000)\n}\n";
    for value in [
        "replace(local.line, \" \", local.line)",
        "replace(local.line, \"/ /\", local.line)",
        "indent(99999999999, \"a\\nb\")",
        "format(\"%99999999999999999999s\", \"a\")",
        "length(setproduct(local.many, local.many, local.many, local.many))",
        "join(local.line, local.many)",
        "templatefile(\"self.tftpl\", {})",
    ] {
        let main = locals.to_owned() + &pet("a", &format!("prefix = «\"a\"→{value}»"));
        let template = "${templatefile(\"self.tftpl\", {})}${templatefile(\"self.tftpl\", {})}";
        let steps = planned(&[("main.tf", &main), ("self.tftpl", template)]);
        assert!(
            steps.contains(&"unknown random_pet.a".to_owned()),
            "{value}: {steps:?}"
        );
    }
}

#[test]
fn another_state_or_source_of_a_provider_leaves_the_stack_incomplete() {
    let with =
        |settings: &str| planned_main(&format!("terraform {{\n{settings}\n}}\n{}", pet("a", "")));
    for settings in [
        "backend \"s3\" {\nkey = \"«a→b»\"\n}",
        "cloud {\nworkspaces {\nname = \"«a→b»\"\n}\n}",
        "«→required_providers {\nrandom = { source = \"acme/random\" }\n}»",
    ] {
        assert!(
            with(settings).contains(&"incomplete".to_owned()),
            "{settings}"
        );
    }
    assert_eq!(
        with("backend \"s3\" {\nkey = \"a\"\n«→encrypt = true»\n}"),
        crate::NONE
    );
    assert_eq!(
        with("«→required_providers {\nrandom = { source = \"hashicorp/random\" }\n}»"),
        crate::NONE
    );
}

#[test]
fn a_file_that_a_pattern_or_a_module_s_argument_names_is_not_passed_over() {
    let found = "data \"kubectl_path_documents\" \"all\" {\npattern = \"./m/*.yaml\"\n}\n"
        .to_owned()
        + &pet("a", "prefix = data.kubectl_path_documents.all.documents[0]");
    let edited = ("m/a.yaml", "a: «1→2»");
    assert_eq!(
        planned(&[("main.tf", &found), edited]),
        ["unknown random_pet.a"]
    );
    let call = (
        "main.tf",
        "module \"m\" {\nsource = \"acme/thing/aws\"\ncode = \"./m\"\n}\n",
    );
    assert_eq!(planned(&[call, edited]), ["incomplete", "unknown module.m"]);
}

#[test]
fn another_name_of_a_protocol_is_no_certain_replacement() {
    let rule = |edit: &str| {
        planned_main(&format!(
            "resource \"aws_security_group_rule\" \"a\" {{\nprotocol = \"{edit}\"\n}}\n"
        ))
    };
    assert_eq!(rule("«-1→all»"), ["unknown aws_security_group_rule.a"]);
    assert_eq!(rule("«tcp→udp»"), ["replace aws_security_group_rule.a"]);
}
