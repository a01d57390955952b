//! Which earlier resource a new one is: names, parents and aliases.

use crate::{NONE, assert_unchecked, cases, support::Sandbox, typescript, yaml};

fn store(rest: &str) -> Sandbox {
    typescript(&format!(
        "class Store extends pulumi.ComponentResource {{ constructor(name: string, key: string, opts?: any) {{\n\
         super('demo:index:Store', name, {{}}, opts);\n\
         new native.dynamodb.Table(`${{name}}-table`, {{ tableName: key }}, {{ parent: this }}); }} }}\n{rest}"
    ))
}

const RENAMED: [&str; 1] = ["warning renamed-resource"];
const REPLACED: [&str; 1] = ["warning replacing-edit"];

cases! {
    renamed: typescript("new aws.s3.Bucket('«a→b»');"), [] => ["warning renamed-resource: Bucket \"b\" was named \"a\""];
    renamed_without_data: typescript("new aws.iam.Role('«a→b»', { assumeRolePolicy: 'p' });"), [] => ["info renamed-resource"];
    added: typescript("new aws.s3.Bucket('a'); «→new aws.s3.Bucket('b');»"), [] => NONE;
    variable_renamed: typescript("const «a→b» = new aws.s3.Bucket('a');"), [] => NONE;
    an_alias_keeps_edits_in_sight: typescript("new native.dynamodb.Table('«a→b»', { tableName: '«a→b»' }«→, { aliases: [{ name: 'a' }] }»);"), [] => REPLACED;
    alias_as_a_urn: typescript("new aws.s3.Bucket('«a→b»', {}«→, { aliases: ['urn:pulumi:dev::demo::aws:s3/bucket:Bucket::a'] }»);"), [] => NONE;
    alias_of_another_name: typescript("new aws.s3.Bucket('«a→b»', {}«→, { aliases: [{ name: 'c' }] }»);"), [] => RENAMED;
    alias_of_the_sdk: typescript("new aws.s3.«BucketV2→Bucket»('a', { bucket: '«a→b»' }, { ignoreChanges: ['bucket'] });"), [] => ["info ignored-edit"];
    loop_entry_edited: typescript("for (const [n, k] of [['x', 'a'], ['y', '«a→b»']]) new native.dynamodb.Table(`t-${n}`, { tableName: k });"), [] => ["warning replacing-edit…\"t-y\""];
    loop_reordered: typescript("[«'x', 'y'→'y', 'x'»].forEach(n => new native.dynamodb.Table(n, { tableName: n }));"), [] => NONE;
    loop_named_by_position: typescript("[«'x', →»'y'].map((k, i) => new native.dynamodb.Table(`t${i}`, { tableName: k }));"), [] => ["warning replacing-edit…\"t0\""];
    name_with_an_unknown_part: typescript("new native.dynamodb.Table(`${pulumi.getStack()}-t`, { tableName: '«a→b»' });"), [] => REPLACED;
    component_argument: store("new Store('x', 'a'); new Store('y', '«a→b»');"), [] => ["warning replacing-edit…\"y-table\""];
    component_renamed: store("new Store('«x→y»', 'a');"), [] => RENAMED;
    children_follow_an_alias: store("new Store('«x→y»', 'a'«→, { aliases: [{ name: 'x' }] }»);"), [] => NONE;
    children_inherit_protect: store("new Store('x', '«a→b»', { protect: true });"), [] => ["error replacing-edit"];
    moved_into_a_component: store("«new native.dynamodb.Table('x-table', { tableName: 'a' })→new Store('x', 'a')»;"), [] => ["warning renamed-resource…has a new parent"];
    moved_with_an_alias: store("const s = new Store('x', 'a'); new aws.s3.Bucket('b', {}«→, { parent: s, aliases: [{ parent: pulumi.rootStackResource }] }»);"), [] => NONE;
    yaml_key_renamed: yaml("resources:\n  «a→b»: { type: 'aws:s3:Bucket' }"), [] => RENAMED;
    yaml_name_kept: yaml("resources:\n  «a→b»: { type: 'aws:s3:Bucket'«→, name: a» }"), [] => NONE;
    yaml_alias: yaml("resources:\n  «a→b»: { type: 'aws:s3:Bucket'«→, options: { aliases: [{ name: a }] }» }"), [] => NONE;
    yaml_type_spelt_out: yaml("resources:\n  t: { type: 'aws:s3«→/bucket»:Bucket', properties: { bucket: «a→b» }, options: { ignoreChanges: [bucket] } }"), [] => ["info ignored-edit"];
}

#[test]
fn what_is_ambiguous_is_listed() {
    for (code, reason) in [
        (
            "new aws.s3.Bucket(«'a'→process.env.NAME»);",
            "not known well enough",
        ),
        (
            "new native.dynamodb.Table(«'a'→process.env.NAME», { tableName: '«a→b»' });",
            "not known well enough",
        ),
        (
            "new aws.s3.Bucket('«a→b»', {}«→, { aliases: lookUp() }»);",
            "an alias or import that is not known",
        ),
        (
            "if (process.env.A) new native.dynamodb.Table('t', { tableName: '«a→b»' });\n\
             else new native.dynamodb.Table('t', { tableName: 'c' });",
            "share its type and name",
        ),
    ] {
        assert_unchecked(&typescript(code).check(&[]), reason);
    }
}

#[test]
fn a_stray_byte_in_a_comment_renames_nothing() {
    let sandbox = typescript("new aws.s3.Bucket('données', { bucket: 'données' });");
    let program = sandbox.read("index.ts");
    sandbox.write("index.ts", [program.as_bytes(), b"// caf\xe9\n"].concat());
    crate::assert_says(&sandbox.check(&[]), &NONE);
}
