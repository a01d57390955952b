//! What the findings about a whole plan say, and what they keep to themselves.

use crate::{assert_says, typescript};

#[test]
fn nothing_is_deleted_with_its_data_where_the_deployment_stops_first() {
    let sandbox = typescript(
        "«new aws.iam.Role('r', {}, { protect: true }); new aws.sqs.Queue('gone', {});→»
         new aws.ebs.Volume('v', { availabilityZone: '«a→b»' }); new aws.s3.Bucket('«a→b»', {});",
    );
    let report = sandbox.check(&[]);
    let findings = report["findings"].as_array().unwrap();
    let mut warnings = findings
        .iter()
        .filter(|finding| finding["severity"] == "warning");
    assert_eq!(warnings.clone().count(), 3, "{report:#}");
    assert!(warnings.all(|finding| {
        finding["message"]
            .as_str()
            .unwrap()
            .contains("first at Role \"r\"")
    }));
    assert!(!report.to_string().contains("with its data"));
}

#[test]
fn two_edits_that_replace_one_resource_are_one_finding() {
    let report =
        typescript("new aws.ebs.Volume('v', { availabilityZone: '«a→b»', kmsKeyId: '«c→d»' });")
            .check(&[]);
    assert_says(
        &report,
        &["warning replacing-edit: changing `availabilityZone`"],
    );
    assert!(
        report["findings"][0]["related"]
            .to_string()
            .contains("`kmsKeyId`")
    );
}

#[test]
fn a_rename_of_one_cloud_object_undoes_itself() {
    let report = typescript("new aws.sqs.QueuePolicy('«a→b»', { queueUrl: 'url', policy: '{}' });")
        .check(&[]);
    assert_says(&report, &["warning renamed-resource…the same object"]);
}

#[test]
fn an_import_is_no_alias() {
    let report =
        typescript("new aws.s3.Bucket('«a→b»', { bucket: 'logs' }, { «→import: 'logs'» });")
            .check(&[]);
    assert_says(
        &report,
        &["warning renamed-resource…still delete the old one"],
    );
}

#[test]
fn every_one_of_many_renames_is_reported() {
    let report =
        typescript("for (let i = 0; i < 250; i++) new aws.sqs.Queue(`«a→b»-${i}`, {});").check(&[]);
    assert_eq!(report["findings"].as_array().unwrap().len(), 250);
}

#[test]
fn a_plan_prints_no_value_that_is_secret_by_its_name() {
    let sandbox = typescript(
        "new aws.lambda.Function('f', { role: 'r', environment: { variables: { DB_PASSWORD: '«hush1→hush2»', MODE: '«on→off»' } } });
         new aws.sns.Topic('t', { displayName: '«hush3→hush4»' }, { additionalSecretOutputs: ['displayName'] });
         new k8s.core.v1.Pod('p', { spec: { containers: [{ name: 'c', env: [{ name: 'API_TOKEN', value: '«hush5→hush6»' }] }] } });
         new aws.sns.Topic('u', { displayName: «'hush7'→pulumi.secret('hush7')» });",
    );
    let plan = pulint::plan(&pulint::Options::new(&sandbox.root)).unwrap();
    let printed = serde_json::to_string(&plan).unwrap();
    assert!(
        printed.contains("\"off\"") && printed.contains("DB_PASSWORD"),
        "{printed}"
    );
    assert!(!printed.contains("hush"), "{printed}");
}

#[test]
fn one_removed_declaration_is_one_entry_however_often_it_ran() {
    let sandbox = typescript(
        "function service(name: string) {
           new aws.sns.Topic(name, {});
           «new aws.sqs.Queue(name, {});→»
         }
         service('cart');
         service('checkout');
         «new aws.s3.Bucket('apart', {});→»",
    );
    let text = sandbox.run(&["plan"]).stdout;
    assert_eq!(text.matches("\n  delete ").count(), 2, "{text}");
}
