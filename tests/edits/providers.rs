//! What an edit to a provider does to its resources, by provider and release.

use crate::steps::{between, steps, terraform};
use crate::{IMPORTS, NODE_PROJECT};

fn stack(aws: &str, settings: &str, code: &str) -> Vec<String> {
    let manifest = format!(r#"{{"dependencies": {{"@pulumi/aws": "{aws}"}}}}"#);
    let files = [
        NODE_PROJECT,
        ("package.json", &manifest),
        ("Pulumi.prod.yaml", &format!("config:\n  {settings}\n")),
        ("index.ts", &format!("{IMPORTS}{code}\n")),
    ];
    between(&files, None)
}

fn root(aws: &str, provider: &str) -> Vec<String> {
    terraform(&format!(
        "terraform {{; required_providers {{; aws = {{; source = \"hashicorp/aws\"; version = \"~> {aws}\"; }}; }}; }}; \
         provider \"aws\" {{; {provider}; }}; resource \"aws_sqs_queue\" \"q\" {{}}; resource \"aws_iam_user\" \"u\" {{; name = \"u\"; }}"
    ))
}

const REGION: &str = "aws:region: «eu-west-1→eu-north-1»";
const QUEUE: &str = "new aws.sqs.Queue('q', {});";

steps! {
    aws_5_leaves_its_resources_behind: stack("5.43.0", REGION, QUEUE) => ["Queue \"q\": Unknown…another place"];
    aws_5_has_the_inputs_that_6_dropped: stack("5.43.0", "aws:region: eu-west-1", "new aws.rds.Instance('d', { name: '«a→b»' });")
        => ["Instance \"d\": Replace…"];
    taking_away_an_input_that_the_release_lacks_replaces_nothing: stack(
        "6.0.2", "aws:region: eu-west-1", "new aws.ec2.Vpc('v', { «enableClassiclink: false→» });"
    ) => ["Vpc \"v\": Update"];
    the_release_that_was_deployed_may_have_had_the_input: stack(
        "«6.50.0→7.1.0»", "aws:region: eu-west-1", "new aws.ec2.Instance('i', { «cpuCoreCount: 2→» });"
    ) => ["Instance \"i\": Unknown…"];
    a_release_after_the_table_may_have_the_input: stack(
        "7.999.0", "aws:region: eu-west-1", "new aws.ec2.Vpc('v', { «novelty: false→» });"
    ) => ["Vpc \"v\": Unknown…"];
    aws_6_replaces_its_resources: stack("^6.0.0", REGION, QUEUE) => ["Queue \"q\": Replace(CreateFirst)"];
    aws_7_spares_a_resource_with_its_own_region: stack(
        "7.20.0", REGION, "new aws.sqs.Queue('q', {}); new aws.sqs.Queue('own', { region: 'us-east-1' });"
    ) => ["Queue \"q\": Unknown…another place", "Queue \"own\": Same"];
    a_global_name_collides_in_the_new_region: stack(
        "^6.0.0", REGION, "new aws.iam.User('u', { name: 'u' }); new aws.dynamodb.Table('t', { name: 't' });"
    ) => ["User \"u\": Fail(NameTaken)", "Table \"t\": Replace(CreateFirst)"];
    a_region_that_was_not_set_may_have_been_the_same: stack("^6.0.0", "«aws:maxRetries: 1→aws:region: eu-west-1»", QUEUE)
        => ["Queue \"q\": Unknown…another place"];
    another_profile_may_be_another_account: stack("^6.0.0", "aws:profile: «a→b»", QUEUE) => ["Queue \"q\": Unknown…another place"];
    retries_change_nothing: stack("^6.0.0", "aws:maxRetries: «1→2»", QUEUE) => ["Queue \"q\": Same"];
    children_take_their_parent_s_provider: stack(
        "^6.0.0",
        "aws:region: eu-west-1",
        "const p = new aws.Provider('p', { region: '«us-east-1→us-east-2»' });
         const c = new pulumi.ComponentResource('a:b:C', 'c', {}, { providers: [p] });
         new aws.sqs.Queue('child', {}, { parent: c }); new aws.sqs.Queue('apart', {});"
    ) => ["aws \"p\": Replace…", "C \"c\": Same", "Queue \"child\": Replace…", "Queue \"apart\": Same"];
    a_packaged_component_may_move_with_the_region: stack(
        "^6.0.0", REGION, "import * as awsx from '@pulumi/awsx'; new awsx.ec2.Vpc('v', {});"
    ) => ["Vpc \"v\": Unknown…another place"];
    a_provider_that_is_not_known_may_be_the_default_one: stack(
        "^6.0.0", REGION, "import { options } from 'acme'; new aws.sqs.Queue('q', {}, { provider: options.provider });"
    ) => ["Queue \"q\": Unknown…which provider"];
    terraform_s_aws_5_makes_regional_resources_again: root("5.0", "region = \"«a→b»\"")
        => ["aws_sqs_queue.q: Create", "aws_iam_user.u: Same"];
    another_role_of_one_account_changes_nothing: root("6.0", "assume_role {; role_arn = \"arn:aws:iam::1:role/«a→b»\"; }")
        => ["aws_sqs_queue.q: Same", "aws_iam_user.u: Same"];
    another_account_strands_everything: root("6.0", "assume_role {; role_arn = \"arn:aws:iam::«1→2»:role/a\"; }")
        => ["aws_sqs_queue.q: Unknown…another place", "aws_iam_user.u: Unknown…another place"];
    default_tags_update: root("6.0", "default_tags {; tags = { Team = \"«a→b»\" }; }")
        => ["aws_sqs_queue.q: Update", "aws_iam_user.u: Update"];
}
