//! Types whose token is not in a schema: a class is one type however it is imported.

use pulint::Base;
use serde_json::json;

use crate::NODE_PROJECT;
use crate::steps::{assert_steps, between, planned, pulumi, steps};
use crate::support::Sandbox;

const OCI: &str = "import * as oci from '@pulumi/oci';";

steps! {
    a_class_is_one_type_however_it_is_imported: pulumi(&format!(
        "{OCI} import {{ Bucket }} from '@pulumi/oci/objectstorage/bucket';
         const b = new «oci.objectstorage.Bucket→Bucket»('b', {{}}); new aws.sqs.Queue('q', {{}}, {{ parent: b }});"
    )) => ["Bucket \"b\": Same", "Queue \"q\": Move…"];
    so_it_is_in_python: between(&[
        ("Pulumi.yaml", "name: demo\nruntime: python\n"),
        ("__main__.py", "from pulumi_oci.objectstorage«→.bucket» import Bucket\nBucket('b', name='b')\n"),
    ], None) => ["Bucket \"b\": Same"];
    another_class_is_another_type: pulumi(&format!("{OCI} new oci.core.«Volume→Image»('b', {{}});"))
        => ["Image \"b\": Create", "Volume \"b\": Delete"];
    a_class_of_another_module_may_be_either: pulumi(&format!("{OCI} new oci.«core→dataflow».Instance('b', {{}});"))
        => ["Instance \"b\": Unknown…schema", "Instance \"b\": Unknown…schema"];
    a_parent_s_written_type_is_no_guess: pulumi(&format!(
        "{OCI} const c = new pulumi.ComponentResource('a:«→index:»C', 'c'); new oci.core.Volume('b', {{}}, {{ parent: c }});"
    )) => ["C \"c\": Create", "Volume \"b\": Create", "C \"c\": Delete", "Volume \"b\": Delete"];
    an_alias_has_the_real_token: pulumi(&format!(
        "{OCI} new oci.objectstorage.Bucket('«a→b»', {{}}, {{ aliases: [{{ name: 'a', type: 'oci:ObjectStorage/bucket:Bucket' }}] }});"
    )) => ["Bucket \"b\": Move from Bucket \"a\""];
    a_custom_resource_is_of_its_kind: pulumi(
        "new k8s.apiextensions.CustomResource('n', { apiVersion: 'e.io/v1', kind: 'Kept' });
         new k8s.apiextensions.CustomResource('n', { apiVersion: 'e.io/v1', kind: '«Old→New»' });"
    ) => ["Kept \"n\": Same", "New \"n\": Create", "Old \"n\": Delete"];
    a_kind_that_is_not_known_may_be_any: pulumi(
        "new k8s.apiextensions.CustomResource('n', { apiVersion: 'e.io/v1', kind: «'Old'→process.env.KIND» });"
    ) => ["CustomResource \"n\": Unknown…schema", "Old \"n\": Unknown…schema"];
}

#[test]
fn a_state_has_the_real_token() {
    let bucket = json!({"urn": "urn:pulumi:dev::demo::oci:ObjectStorage/bucket:Bucket::b", "id": "b", "inputs": {}});
    let state = json!({"version": 3, "deployment": {"resources": [bucket]}});
    let sandbox = Sandbox::with(&[
        ("after/Pulumi.yaml", NODE_PROJECT.1),
        (
            "after/index.ts",
            &format!("{OCI} new oci.objectstorage.Bucket('b', {{}});"),
        ),
        ("state.json", &state.to_string()),
    ]);
    assert_steps(
        &planned(&sandbox, Base::State("state.json".into()), None),
        &["Bucket \"b\": Same"],
    );
}
