//! An unknown value is the same in two versions only if all that it is made from is the same.

use crate::support::{Sandbox, unchecked};
use crate::{edited, said};

const SETTINGS: &str = "config:\n  demo:suffix: «v1→v2»\n";

/// `code` leaves the name of a bucket in `name`.
fn typescript(code: &str, others: &[(&str, &str)]) -> Sandbox {
    let program = format!(
        "import * as pulumi from '@pulumi/pulumi';\nimport * as aws from '@pulumi/aws';\n\
         import {{ pick, n, names }} from 'naming';\n{code}\n\
         new aws.s3.Bucket('records', {{ bucket: name }});\n"
    );
    let project = ("Pulumi.yaml", "name: demo\nruntime: nodejs\n");
    edited(&[&[project, ("index.ts", &program)], others].concat())
}

fn python(code: &str) -> Sandbox {
    let program = format!(
        "import pulumi_aws as aws\nfrom naming import pick, n, names\n{code}\n\
         aws.s3.Bucket('records', bucket=name)\n"
    );
    edited(&[
        ("Pulumi.yaml", "name: demo\nruntime: python\n"),
        ("__main__.py", &program),
    ])
}

fn terraform(name: &str) -> Sandbox {
    let module = format!(
        "variable \"n\" {{}}\nresource \"aws_s3_bucket\" \"records\" {{\n  bucket = {name}\n}}\n"
    );
    edited(&[("main.tf", &module)])
}

/// The rows for which the report is not as `is_listed` says.
fn wrong<'a>(rows: &[&'a str], is_listed: bool, sandbox: impl Fn(&str) -> Sandbox) -> Vec<&'a str> {
    let mut wrong = Vec::new();
    for row in rows {
        let report = sandbox(row).check(&[]);
        let reasons = unchecked(&report);
        let is_right = if is_listed {
            reasons
                .iter()
                .any(|reason| reason.contains("an edit to `bucket`"))
        } else {
            reasons.is_empty()
        };
        if !is_right || !said(&report).is_empty() {
            wrong.push(*row);
        }
    }
    wrong
}

#[test]
fn a_typescript_edit_that_is_not_followed_is_listed() {
    let long = format!(
        "const name = pick(s => {{ {} return '«a→b»'; }});",
        "if (s.team === 'billing') return 'x';".repeat(40)
    );
    let rows = [
        &long,
        "const name = pick(s => s + 'a«→ »b');",
        "const name = pick(s => «(s.a + 1) * 2→s.a + 1 * 2»);",
        "const name = pick((«a, b→b, a») => a + b);",
        "const v = '«a→b»'; const name = pick(s => s + v);",
        "const v = '«a→b»'; const f = () => v; const name = pick({ by: [s => f()] });",
        "const c = { v: '«a→b»', get() { return this.v; } }; const name = pick([() => c.get()]);",
        "const v = '«a→b»'; class A { get() { return v; } } const name = pick(A);",
        "class A { get() { return '«a→b»'; } } const name = pick(new A());",
        "class A { v = '«a→b»'; make() { return pick(() => this.v); } } const name = new A().make();",
        "function* all() { yield '«a→b»'; } const name = [...all()][0];",
        "function f(x) { return x.more ? f(x.more) + '«a→b»' : ''; } const name = f(n);",
        "const name = n.replace(/«(a|b)c→a|(bc)»/, '');",
        "const name = n.replace(/a«→ »b/, '');",
        "const name = `x${n «**→<<» 2}`;",
        "const name = `x${n «&→|» 2}`;",
        "const name = `x${«+→~»n}`;",
        "let m = n; m «>>=→>>>=» 1; const name = `x${m}`;",
        "const name = n «==→===» 1 ? 'a' : 'b';",
        "const name = String.raw`«\\x41→A»`;",
        "const name = n.a ? 'a' : n.«b→c» ? 'b' : 'c';",
        "const name = names.filter(s => s.«a→b»).map(s => s.id)[0];",
        "const c = { v: 'a' }; pick(c, «1→2»); const name = c.v;",
        "const c = { v: 'a' }; pick(c); pick(c, «1→2»); const name = c.v;",
        "const c = ['a']; pick(c); pick(c, «1→2»); const name = c[0];",
        "let name = 'a'; for (let i = 0; i < n.«a→b»; i++) name += 'a';",
        "let name = 'a'; for (let i = 0; i < n; i += «1→2») name += 'a';",
        "let name = 'a'; for (const s of n.«a→b») name += 'a';",
        "let name; try { pick('«a→b»'); name = 'a'; } catch { name = 'b'; }",
        "const name = names.«a→b».map(s => 'a').join('');",
        "const name = pick(«→async »() => n);",
        "let name = 'a'; pick('«a→b»', s => { name = s; });",
        "const name = ['a', 'B'].sort((a, b) => «a.localeCompare(b)→b.localeCompare(a)»)[0];",
        "const name = ['a', 'b'].slice(n.«a→b»)[0];",
        "const h = pick('md5'); h.update('«a→b»'); const name = h.digest('hex');",
        "const h = pick('md5'); h.update('a').update('«a→b»'); const name = h.digest('hex');",
        "const m = new WeakMap(); m.set(aws, '«a→b»'); const name = m.get(aws);",
        "const c = pick(); c.name = '«a→b»'; const name = c.name;",
        "const c = pick(); c.inner.name = '«a→b»'; const name = pick(c);",
        "const c = pick(); Object.assign(c, { name: '«a→b»' }); const name = c.name;",
        "const l = n.split('-'); l.«pop→shift»(); const name = l.join('-');",
        "process.env.A = '«a→b»'; const name = process.env.A;",
        "function f() { if (n.a) { if (n.«b→c») return 'a'; } return 'b'; } const name = f();",
    ];
    assert_eq!(wrong(&rows, true, |code| typescript(code, &[])), [""; 0]);
}

#[test]
fn a_callback_depends_on_what_it_imports_and_on_settings() {
    let rows = [
        "import { v } from './values'; const name = pick([() => v]);",
        "import * as values from './values'; const name = pick([() => values.v]);",
        "import * as values from './values'; const name = pick(values);",
        "const name = pick([() => require('./values').v]);",
        "const name = pick(() => new pulumi.Config().require('suffix'));",
        "const name = pick(new pulumi.Config());",
        "const config = new pulumi.Config(); const name = pick([() => config.require('suffix')]);",
    ];
    let others = [
        ("values.ts", "export const v = '«a→b»';\n"),
        ("Pulumi.prod.yaml", SETTINGS),
    ];
    assert_eq!(
        wrong(&rows, true, |code| typescript(code, &others)),
        [""; 0]
    );
}

#[test]
fn a_python_edit_that_is_not_followed_is_listed() {
    let rows = [
        "v = '«a→b»'\nname = pick(lambda s: s + v)",
        "v = '«a→b»'\ndef f(s):\n    return v\nname = pick({'by': f})",
        "def f(s):\n    if s:\n        s = 1\n    «→    »return s\nname = pick(f)",
        "class A:\n    def __init__(self):\n        self.v = '«a→b»'\n    def get(self):\n        return self.v\nname = pick(A().get)",
        "name = f'x{n «//→%» 2}'",
        "name = f'x{n «**→<<» 2}'",
        "name = 'a' if 1 «<→<=» n < 3 else 'b'",
        "name = 'a' if n «is→==» names else 'b'",
        "width = «3→4»\nname = f'x{n:0{width}}'",
        "step = «2→3»\nname = n[0:8:step]",
        "name = n[0, «1→2»]",
        "d = {'a': 1, 'b': 2, 'c': 3}\ndel d['a'], d['«b→c»']\nname = pick(d)",
        "l = ['a', 'b']\nl[-1] = '«a→b»'\nname = l[1]",
        "l = ['a', 'b']\nl[0:1] = ['«a→b»']\nname = l[0]",
        "l = ['a', 'b']\nl[:] = ['«a→b»']\nname = '-'.join(l)",
        "l = ['a', 'b']\nl[«0→1»:] = ['c']\nname = '-'.join(l)",
        "l = ['a', 'b', 'c']\ndel l[-«1→2»]\nname = '-'.join(l)",
        "l = ['a', 'b', 'c']\ndel l[«1→2»:]\nname = '-'.join(l)",
        "k = '«a→b»'\ntry:\n    pick(k)\n    name = 'a'\nexcept KeyError:\n    name = 'b'",
        "k = '«a→b»'\nname = pick(lambda k=k: k)",
        "name = f'v{«1→1.0»}'",
        "name = '\\N{DIGIT «ONE→TWO»}'",
        "name = sorted(['a', 'é'], reverse=«True→False»)[0]",
        "name = '-'.join(«sorted→list»(names))",
        "*others, name = ['a', '«b→c»']",
        "@pick('«a→b»')\ndef f():\n    return 'a'\nname = f()",
        "c = pick()\nc['name'] = '«a→b»'\nname = c['name']",
        "c = pick()\nc['names'].append('«a→b»')\nname = pick(c)",
        "name = pick(«12345678901234567890→12345678901234567891»)",
        "values = names.«a→b»\nfor name in values:\n    pass",
        "limit = «1→2»\nname = 'a'\nmatch n:\n    case 1 if names > limit:\n        name = 'b'",
    ];
    assert_eq!(wrong(&rows, true, python), [""; 0]);
}

#[test]
fn a_terraform_edit_that_is_not_followed_is_listed() {
    let rows = [
        "var.n.a ? \"a\" : var.n.«b→c» ? \"b\" : \"c\"",
        "one([for s in var.n : s.id if s.«a→b»])",
        "\"x${«(var.n + 1) * 2→var.n + 1 * 2»}\"",
    ];
    assert_eq!(wrong(&rows, true, terraform), [""; 0]);
}

#[test]
fn a_value_too_large_to_compare_is_listed() {
    let row = format!("const name = pick([{}'«a→b»']);", "0,".repeat(25_000));
    assert!(wrong(&[&row], true, |code| typescript(code, &[])).is_empty());
}

#[test]
fn layout_and_values_that_code_does_not_read_are_no_edit() {
    let rows = [
        "const name = pick(«(s) => s + \"a\"→s => { /* the same */ return s + 'a'; }»);",
        "const name = pick(s => «(s.a * 2) + 1→s.a * 2 + 1»);",
        "const name = pick(«s => s.team→site => site.team»);",
        "const s = '«a→b»'; const name = pick(s => s.team);",
        "const c = pick(); console.log(c, '«a→b»'); c.forEach(s => s + «1→2»); const name = c.name;",
        "const c = { v: 'a', other: «1→2» }; const name = pick(() => c.v);",
        "const other = «1→2»; const f = () => g(), g = () => f(); const name = pick([f]);",
        "«→for (const s of names) console.log(s);» const all = []; for (const s of n) all.push(s); const name = n.a ? 'a' : 'b';",
    ];
    assert_eq!(wrong(&rows, false, |code| typescript(code, &[])), [""; 0]);
    let rows = [
        "def f(s):\n    «→'''Picks.'''\n    »return s\nname = pick(f)",
        "name = '«\\141→a»'",
        "name = f\"{«n['a']→n[ 'a' ]»:>5}\"",
        "name = pick(«lambda s: s + 'a'→lambda s: (s + \"a\")»)",
        "other = «1→2»\ndef f(s):\n    «→# the same\n    »return s\nname = pick(f)",
    ];
    assert_eq!(wrong(&rows, false, python), [""; 0]);
}

#[test]
fn a_string_that_did_not_decode_is_unknown() {
    for (file, program) in [
        (
            "index.ts",
            "new aws.s3.Bucket('records', { bucket: 'caf?' });",
        ),
        (
            "__main__.py",
            "import pulumi_aws as aws\naws.s3.Bucket('records', bucket=f'caf?')",
        ),
        (
            "main.tf",
            "resource \"aws_s3_bucket\" \"records\" {\n  bucket = \"caf?\"\n}\n",
        ),
        (
            "Pulumi.yaml",
            "name: a\nruntime: yaml\nresources:\n  records:\n    type: aws:s3:Bucket\n    properties:\n      bucket: caf?\n",
        ),
    ] {
        let (start, end) = program.split_once('?').unwrap();
        // The same letter in another encoding, and another letter that decodes alike.
        for new in ["é".as_bytes(), b"\xe8"] {
            let sandbox = Sandbox::committed(&[]);
            sandbox.write(file, [start.as_bytes(), b"\xe9", end.as_bytes()].concat());
            sandbox.commit();
            sandbox.write(file, [start.as_bytes(), new, end.as_bytes()].concat());
            let report = sandbox.check(&[]);
            assert_eq!(said(&report), [""; 0], "{file}");
            assert!(
                unchecked(&report)[0].contains("an edit to `bucket`"),
                "{file}"
            );
        }
    }
}

#[test]
fn an_edit_to_the_condition_between_two_declarations_is_listed() {
    let declare = |bucket: &str| format!("new aws.s3.Bucket('records', {{ bucket: '{bucket}' }});");
    for (test, is_listed) in [
        ("«===→!==» 'prod'", true),
        ("=== 'prod' /* «a→b» */", false),
    ] {
        let report = crate::typescript(&format!(
            "if (process.env.E {test}) {} else {}",
            declare("a"),
            declare("b")
        ))
        .check(&[]);
        assert_eq!(!unchecked(&report).is_empty(), is_listed, "{report}");
    }
}
