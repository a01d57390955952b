//! What a change to one resource does to those that take its outputs.

use crate::steps::{between, pulumi, steps, terraform};

fn python(code: &str) -> Vec<String> {
    let program = format!(
        "import pulumi\nimport pulumi_aws as aws\nimport pulumi_kubernetes as k8s\n{code}\n"
    );
    between(
        &[
            ("Pulumi.yaml", "name: demo\nruntime: python\n"),
            ("__main__.py", &program),
        ],
        None,
    )
}

const VOLUME: &str = "const v = new aws.ebs.Volume('v', { availabilityZone: '«a→b»', size: 8 });";

steps! {
    a_new_id_reaches_its_users_and_no_others: pulumi(&format!(
        "{VOLUME}
         new aws.ebs.Snapshot('direct', {{ volumeId: v.id }});
         new aws.sqs.Queue('joined', {{ name: pulumi.interpolate`q-${{v.id}}` }});
         new aws.sns.Topic('tagged', {{ tags: {{ volume: v.id }} }});
         new aws.sqs.Queue('apart', {{ name: process.env.NAME }}, {{ dependsOn: [v], parent: v }});"
    )) => [
        "Volume \"v\": Replace…",
        "Snapshot \"direct\": Replace…",
        "Queue \"joined\": Replace…",
        "Topic \"tagged\": Update",
        "Queue \"apart\": Same",
    ];
    an_id_that_goes_through_unread_code_may_change: pulumi(&format!(
        "import {{ shorten }} from 'names'; {VOLUME} new aws.sqs.Queue('q', {{ name: v.id.apply(id => shorten(id)) }});"
    )) => ["Volume \"v\": Replace…", "Queue \"q\": Unknown…`name`"];
    an_id_that_chooses_between_values_may_change_them: pulumi(&format!(
        "{VOLUME} new aws.sqs.Queue('q', {{ name: v.id.apply(id => id === 'vol-1' ? 'a' : 'b') }});"
    )) => ["Volume \"v\": Replace…", "Queue \"q\": Unknown…`name`"];
    an_output_that_repeats_an_unchanged_input_stays: pulumi(&format!(
        "{VOLUME} new aws.sqs.Queue('q', {{ name: pulumi.interpolate`q-${{v.size}}` }});"
    )) => ["Volume \"v\": Replace…", "Queue \"q\": Same"];
    an_output_that_no_fact_speaks_of_is_unknown: pulumi(&format!(
        "{VOLUME} new aws.sqs.Queue('q', {{ name: v.snapshotId }});"
    )) => ["Volume \"v\": Replace…", "Queue \"q\": Unknown…`name`"];
    an_ignored_input_stops_the_change: pulumi(&format!(
        "{VOLUME} const s = new aws.ebs.Snapshot('s', {{ volumeId: v.id }}, {{ ignoreChanges: ['volumeId'] }});
         new aws.sqs.Queue('q', {{ name: s.volumeId }});"
    )) => ["Volume \"v\": Replace…", "Snapshot \"s\": Same", "Queue \"q\": Same"];
    an_update_keeps_the_id: pulumi(
        "const q = new aws.sqs.Queue('q', { delaySeconds: «1→2» }); new aws.sns.Topic('t', { displayName: q.id });"
    ) => ["Queue \"q\": Update", "Topic \"t\": Same"];
    an_aliased_resource_keeps_its_outputs: pulumi(
        "const v = new aws.ebs.Volume('«a→b»', { availabilityZone: 'a' }, { aliases: [{ name: 'a' }] });
         new aws.sqs.Queue('q', { name: pulumi.interpolate`q-${v.id}` });"
    ) => ["Volume \"b\": Move from Volume \"a\"", "Queue \"q\": Same"];
    an_arn_that_is_made_of_a_fixed_name_follows_the_name: pulumi(
        "const kept = new aws.dynamodb.Table('kept', { name: 'kept', hashKey: '«a→b»' });
         const renamed = new aws.dynamodb.Table('renamed', { name: '«a→b»', hashKey: 'id' });
         new aws.sns.Topic('same', { displayName: kept.arn });
         new aws.sns.Topic('edited', { displayName: renamed.arn });"
    ) => ["Table \"kept\": Replace…", "Table \"renamed\": Replace…", "Topic \"same\": Same", "Topic \"edited\": Update"];
    a_literal_and_the_output_that_repeats_it_are_one_value: pulumi(
        "const b = new aws.s3.Bucket('b', { bucket: 'logs' });
         new aws.s3.BucketPolicy('p', { bucket: «'logs'→b.bucket», policy: '{}' });"
    ) => ["Bucket \"b\": Same", "BucketPolicy \"p\": Same"];
    python_names_outputs_in_its_own_way: python(
        "v = aws.ebs.Volume('v', availability_zone='«a→b»')\n\
         aws.ebs.Volume('w', availability_zone=v.availability_zone)"
    ) => ["Volume \"v\": Replace…", "Volume \"w\": Replace…"];
    a_label_does_not_change_a_namespace_s_name: python(
        "n = k8s.core.v1.Namespace('n', metadata={'name': 'web', 'labels': {'a': '«1→2»'}})\n\
         k8s.core.v1.ServiceAccount('s', metadata={'namespace': n.metadata['name']})"
    ) => ["Namespace \"n\": Update", "ServiceAccount \"s\": Same"];
    terraform_does_not_know_a_new_id_even_if_it_will_be_equal: terraform(
        "resource \"aws_iam_role\" \"r\" {; name = \"r\"; path = \"/«a→b»/\"; }; \
         resource \"random_pet\" \"by_id\" {; prefix = aws_iam_role.r.id; }; \
         resource \"random_pet\" \"by_name\" {; prefix = aws_iam_role.r.name; }"
    ) => ["aws_iam_role.r: Replace…", "random_pet.by_id: Replace…", "random_pet.by_name: Same"];
}

#[test]
fn outputs_that_double_at_each_step_end_quickly_and_never_look_the_same() {
    let mut code = "let last = new aws.sqs.Queue('q', { name: '«a→b»' });".to_owned();
    code += "for (let i = 0; i < 60; i++) last = new aws.sqs.Queue(`q${i}`, { name: pulumi.interpolate`${last.name}${last.name}` });";
    let steps = pulumi(&code);
    assert_eq!(steps.len(), 61);
    assert!(
        steps.iter().all(|step| !step.ends_with("Same")),
        "{steps:#?}"
    );
}
