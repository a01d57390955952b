//! What an evaluation from the entry point runs, and when the code that it passes over leaves a stack incomplete.

use serde_json::Value;

use crate::plan_cases::versions;
use crate::support::Sandbox;

/// The plan that is expected, the entry point, and the other files.
type Row<'a> = (&'a str, &'a str, &'a [(&'a str, &'a str)]);

pub const NODE: [&str; 3] = [
    "nodejs",
    "index.ts",
    "import * as pulumi from '@pulumi/pulumi';\nimport * as aws from '@pulumi/aws';\n\
     import { build, Site } from 'acme';\nconst E = process.env, all = E.ALL.split(',');\n\
     function b(name, bucket?) { return new aws.s3.Bucket(name, { bucket }); }\n",
];
pub const PYTHON: [&str; 3] = [
    "python",
    "__main__.py",
    "import os, sys, pulumi, pulumi_aws as aws\nfrom acme import build, Site\n\
     E = os.environ\nall = E['ALL'].split(',')\n\
     def b(name, bucket=None):\n  return aws.s3.Bucket(name, bucket=bucket)\n",
];
const NODE_LOGS: &str =
    "import * as aws from '@pulumi/aws';\nnew aws.s3.Bucket('logs', {});\nexport const v = 1;\n";
const PYTHON_LOGS: &str = "import pulumi_aws as aws\naws.s3.Bucket('logs')\nv = 1\n";

/// Each step's action and name, sorted, and `gap` if the stack is incomplete.
fn outline(stack: &Value) -> String {
    let mut parts = Vec::new();
    for step in stack["steps"].as_array().unwrap() {
        let [action, name] = ["action", "name"].map(|key| step[key].as_str().unwrap_or_default());
        parts.push(format!("{action} {name}"));
    }
    parts.sort();
    parts.dedup();
    if stack["complete"] == false {
        parts.push("gap".to_owned());
    }
    parts.join(", ")
}

/// `unseen` is met by any unknown step or gap, and `changed` by any step or gap.
#[track_caller]
pub fn assert_plans([runtime, entry, head]: [&str; 3], rows: &[Row<'_>]) {
    let sandbox = Sandbox::with(&[]);
    for (index, (_, code, others)) in rows.iter().enumerate() {
        let project = format!("name: p{index}\nruntime: {runtime}\n");
        let code = format!("{head}{code}\n");
        for (name, text) in [("Pulumi.yaml", &*project), (entry, &*code)]
            .iter()
            .chain(*others)
        {
            let text = text.replace("PROJECT", &format!("p{index}"));
            for (side, text) in ["before", "after"].iter().zip(versions(&text)) {
                sandbox.write(&format!("{side}/p{index}/{name}"), text);
            }
        }
    }
    let flags = ["plan", "after", "--base-dir", "before", "--format", "json"];
    let report = sandbox.run(&flags).json();
    let stacks = report["stacks"].as_array().unwrap();
    let mut wrong = Vec::new();
    for (index, (expected, code, _)) in rows.iter().enumerate() {
        let project = format!("p{index}");
        let stack = stacks
            .iter()
            .find(|stack| stack["project"] == *project)
            .unwrap();
        let found = outline(stack);
        let is_met = match *expected {
            "unseen" => found.contains("unknown") || found.contains("gap"),
            "changed" => !found.is_empty(),
            exact => found == exact,
        };
        if !is_met {
            let reasons = &stack["unchecked"];
            wrong.push(format!(
                "{code}\n  gives [{found}], not [{expected}]: {reasons}"
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[rustfmt::skip]
fn typescript_runs_what_its_entry_point_runs() {
    let logs = &[("logs.ts", NODE_LOGS)];
    let kept = &[logs[0], ("tsconfig.json", r#"{"compilerOptions": {"verbatimModuleSyntax": true}}"#)];
    assert_plans(NODE, &[
        ("delete logs", "«import './logs';→»", logs),
        ("delete logs", "«export * from './logs';→»", logs),
        ("delete logs", "«require('./logs');→»", logs),
        ("delete logs", "«import('./logs');→»", logs),
        ("delete logs", "const file = '«logs→none»'; require(`./${file}`);", &[logs[0], ("none.ts", "")]),
        ("delete logs", "import { v } from './logs'; «export const w = v;→»", logs),
        ("", "import { v } from './logs'; «export const w = v;→»", kept),
        ("", "«import type { T } from './logs';→»", logs),
        ("unknown logs", "if (E.«A→B») require('./logs');", logs),
        ("", "if (E.«A→B») require('./logs'); import './logs';", logs),
        ("gap", "require(E.FILE); // «a→b»", logs),
        ("delete a", "export = async () => { «b('a');→» };", &[]),
        ("delete a", "module.exports = async () => { «b('a');→» };", &[]),
        ("delete a", "export default async function () { «b('a');→» }", &[]),
        ("delete a", "aws.getRegion().then(region => { «b('a');→» });", &[]),
        ("", "export function unused() { «b('a');→» }", &[]),
    ]);
}

#[test]
#[rustfmt::skip]
fn python_runs_what_its_entry_point_runs() {
    let logs = &[("logs.py", PYTHON_LOGS)];
    let package = &[("store/__init__.py", PYTHON_LOGS), ("store/names.py", "v = 1\n")];
    let far = ("libs/far/src/far.py", "import pulumi_aws as aws\n«aws.s3.Bucket('logs')→»\n");
    let settings = &[("prod.py", "name = 'a'\n"), ("dev.py", "name = '«a→b»'\n")];
    assert_plans(PYTHON, &[
        ("delete logs", "«import logs→»", logs),
        ("delete logs", "«from logs import *→»", logs),
        ("delete logs", "«from store.names import v→»", package),
        ("delete logs", "def f():\n  import logs\n«f()→»", logs),
        ("delete logs", "import importlib\n«importlib.import_module('logs')→»", logs),
        ("", "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n  «import logs→pass»", logs),
        ("delete a", "if __name__ == '__main__':\n  «b('a')→pass»", &[]),
        ("", "import tool", &[("tool.py", "import pulumi_aws as aws\nif __name__ == '__main__':\n  «aws.s3.Bucket('a')→pass»\n")]),
        ("delete logs", "import far", &[far, ("requirements.txt", "pulumi\n-e ./libs/far\n")]),
        ("delete logs", "import far", &[far, ("pyproject.toml", "[tool.uv.workspace]\nmembers = ['libs/*']\n")]),
        ("delete logs", "import far", &[far, ("pyproject.toml", "[tool.poetry.dependencies]\nfar = { path = 'libs/far' }\n")]),
        ("delete logs", "home = os.path.join(os.path.dirname(__file__), 'libs', 'far/src')\nsys.path.insert(0, home)\nimport far", &[far]),
        ("replace a", "if 1 > 2:\n  from prod import name\nelse:\n  from dev import name\nb('a', name)", settings),
    ]);
}

#[test]
#[rustfmt::skip]
fn an_unread_call_is_a_gap_only_if_it_differs() {
    let settings = &[("Pulumi.prod.yaml", "config:\n  PROJECT:size: «s→m»\n  PROJECT:zone: a\n")];
    let sized = "const c = new pulumi.Config(); b('a', c.require('size'));";
    let zoned = format!("{sized} build(() => c.require('zone'));");
    let whole = format!("{sized} build(c);");
    assert_plans(NODE, &[
        ("delete a", "build({ size: 1 }); new Site('s'); «b('a');→»", &[]),
        ("gap", "build({ size: «1→2» });", &[]),
        ("gap", "new Site('s').add('«a→b»');", &[]),
        ("gap", "if (E.«A→B») build();", &[]),
        ("gap", "build(); «build();→»", &[]),
        ("gap", "«import 'acme/policies';→»", &[]),
        ("gap", "const size = «1→2»; build({ make: () => size });", &[]),
        ("gap", "b('a').onObjectCreated('«a→b»', E.HANDLER);", &[]),
        ("gap", "b('a').arn.apply(build); pulumi.output('«a→b»').apply(build);", &[]),
        ("gap", "pulumi.all({ size: «1→2» }).apply(build);", &[]),
        ("delete a, gap", "«build(); b('a');→»", &[]),
        ("unknown a, gap", "«b('a');→build('a');»", &[]),
        ("create a, gap", "«→build(); b('a');»", &[]),
        ("unknown a, gap", "«build('a');→b('a');»", &[]),
        ("", "console.log('«a→b»'); pulumi.log.info('«a→b»'); aws.ec2.getAmi({ owners: ['«a→b»'] });", &[]),
        ("", "export const v = E.A.replace('«a→b»', '') + b('a').arn.apply(arn => arn.slice(«1→2»));", &[]),
        ("gap", "build();", &[("package.json", r#"{"dependencies": {"acme": "«1→2».0.0"}}"#)]),
        ("", "build();", &[("package.json", r#"{"dependencies": {"acme": "1.0.0", "other": "«1→2».0.0"}}"#)]),
        ("gap", "build();", settings),
        ("replace a", &zoned, settings),
        ("replace a, gap", &whole, settings),
        ("gap", "build({ from: './sites.txt' });", &[("sites.txt", "«a→b»\n")]),
        ("gap", "build([() => aws.config.region]);", &[("Pulumi.prod.yaml", "config:\n  aws:region: «a→b»\n")]),
        ("delete a, gap", "import { f } from './gone'; f(); «b('a');→»", &[]),
    ]);
    assert_plans(PYTHON, &[
        ("delete a", "Site('s', size=1)\n«b('a')→»", &[]),
        ("gap", "Site('s', size=«1→2»)", &[]),
        ("gap", "class Own(Site):\n  def go(self):\n    super().add('«a→b»')\nOwn().go()", &[]),
        ("gap", "getattr(aws.s3, E['KIND'])('«a→b»')", &[]),
        ("gap", "if E['A']:\n  «pass→sys.exit(0)»\nb('a')", &[]),
        ("gap", "build()", &[("requirements.txt", "acme==«1→2».0\n")]),
        ("", "import logging, boto3\nlogging.getLogger('x').info('«a→b»')\nboto3.client('s3').list_buckets(Max=«1→2»)", &[]),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_condition_is_the_same_when_the_same_things_decide_it() {
    assert_plans(NODE, &[
        ("unknown a", "if (E.«A→B») b('a');", &[]),
        ("", "«→if (E.B) console.log(1); for (const s of all) console.log(s);» if (E.A) b('a');", &[]),
        ("replace a", "if (!E.«A→B») throw new Error(); b('a', '«a→b»');", &[]),
        ("replace a", "if (E.«A→B») b('a', '«a→b»'); else process.exit(1);", &[]),
        ("replace a", "let n; try { n = '«a→b»'; build(); } catch (e) { throw e; } b('a', n);", &[]),
        ("gap", "function main() { «→throw new Error();» b('a'); } main();", &[]),
        ("unseen", "for (const s of all) { b(s); if (s === '«a→b»') break; }", &[]),
        ("unseen", "for (const s of all) { b(s); if (E.A) «break→continue»; }", &[]),
        ("unseen", "let i = 0; for (const s of all) { b(`r${i}`); i += «1→2»; }", &[]),
        ("unseen", "let i = 0; all.forEach(s => { b(`r${i}`); i += «1→2»; });", &[]),
        ("unseen", "let first = true; for (const s of all) { if (!first) b(s, '«a→b»' + s); first = false; }", &[]),
        ("unseen", "const seen = []; for (const s of all) { if (!seen.includes(s)) b(s); seen.push(s + '«a→b»'); }", &[]),
        ("unseen", "for (let i = 0; i < E.N && i < «3→4»; i++) b(`r${i}`);", &[]),
        ("replace a", "for (;;) { if (build()) break; } do {} while (build()); b('a', '«a→b»');", &[]),
        ("create r2", "let i = 0; do { b(`r${i}`); } while (++i < «2→3»);", &[]),
        ("delete r2999", "function main() { for (let i = 0; i < «3000→2999»; i++) b(`r${i}`); } main();", &[]),
        ("unknown a, gap", "function main() { «→Array.from({ length: 1e9 });» b('a'); } main();", &[]),
    ]);
    assert_plans(PYTHON, &[
        ("replace a", "while True:\n  if build():\n    break\nb('a', '«a→b»')", &[]),
        ("replace a", "assert E['«A→B»']\nif not E['«A→B»']:\n  sys.exit('unset')\nb('a', '«a→b»')", &[]),
        ("", "for s in all:\n  note = '«a→b»'\n  print(note)\n  b(s)", &[]),
        ("unseen", "limit = «1→2»\nfor s in all:\n  if len(s) > limit:\n    break\nelse:\n  b('a')", &[]),
        ("replace a", "for name in ['a', 'b', 'c']:\n  if name == '«a→b»':\n    break\nb('a', name)", &[]),
    ]);
}

#[test]
#[rustfmt::skip]
fn no_part_of_a_language_hides_an_edit() {
    assert_plans(NODE, &[
        ("unseen", "let v = 'a'; b('a', build(() => v)); v = '«a→b»';", &[]),
        ("unseen", "let v = 'a'; b('b', b('a').arn.apply(arn => arn + v)); v = '«a→b»';", &[]),
        ("unseen", "b('a', require('js-yaml').dump({ «x: E.A, y: 1→y: 1, x: E.A» }));", &[]),
        ("unseen", "@build('«a→b»') class A { name = 'a'; } b('a', new A().name);", &[]),
        ("unseen", "@build('«a→b»') export class A {}", &[]),
        ("unseen", "class A { @build('«a→b»') get() { return 'a'; } } b('a', new A().get());", &[]),
        ("unseen", "b('a', `${«await →»build()}`);", &[]),
        ("unseen", "function tag() { b('«a→b»'); } tag`x`;", &[]),
        ("replace a", "function f() { return arguments[0]; } b('a', f('«a→b»'));", &[]),
        ("replace a", "class A { set v(v) { this.w = v + '«a→b»'; } } const a = new A(); a.v = 'a'; b('a', a.w);", &[]),
    ]);
    assert_plans(PYTHON, &[
        ("unseen", "try:\n  build()\n  b('a')\nexcept «KeyError→OSError» as error:\n  b('b')", &[]),
        ("unseen", "b('a', build(«(1, 2)→[1, 2]»))", &[]),
        ("unseen", "b('a', build(«{1, 2}→[1, 2]»))", &[]),
        ("unseen", "b('a', build(«b→»'a'))", &[]),
        ("unseen", "@build('«a→b»')\nclass A:\n  name = 'a'\nb('a', A().name)", &[]),
        ("unseen", "@build\ndef never_called():\n  b('«a→b»')", &[]),
        ("unseen", "class A:\n  pass\nclass B:\n  def go(self):\n    b('«a→b»')\nclass C(A, B):\n  pass\nC().go()", &[]),
        ("unseen", "from «acme→other» import *\nb('a', pick())", &[]),
        ("unseen", "import random\nrandom.seed(«1→2»)\nb('a', str(random.randint(0, 9)))", &[]),
        ("unseen", "os.environ['A'] = '«a→b»'\nb('a', os.getenv('A'))", &[]),
        ("replace a", "class A:\n  @property\n  def v(self):\n    return self.w\n  @v.setter\n  def v(self, v):\n    self.w = v + '«a→b»'\na = A()\na.v = 'a'\nb('a', a.v)", &[]),
        ("", "aws.ec2.VpcDhcpOptions('a', ntp_servers=«('a', 'b')→['a', 'b']»)", &[]),
    ]);
}

#[test]
#[rustfmt::skip]
fn code_in_a_try_is_as_certain_as_what_may_throw_before_it() {
    assert_plans(NODE, &[
        ("replace a", "try { console.log('«a→b»'); b('a', '«a→b»'); } catch (e) { console.error(e); }", &[]),
        ("delete c", "try { b('a'); «b('c');→» } catch (e) { console.error(e); }", &[]),
        ("unknown c", "try { JSON.parse(E.A); b('a'); b('c', '«a→b»'); } catch (e) { console.error(e); }", &[]),
        ("unknown c", "try { b('a'); JSON.parse(E.«A→B»); b('c'); } catch (e) { console.error(e); }", &[]),
        ("unknown a", "try { if (E.«A→B») throw new Error(); b('a'); } catch (e) { console.error(e); }", &[]),
    ]);
    assert_plans(PYTHON, &[
        ("replace a", "try:\n  import pulumi_aws as p\nexcept ImportError:\n  p = None\np.s3.Bucket('a', bucket='«a→b»')", &[]),
        ("unknown a", "d = {'«k→j»': 1}\ntry:\n  d['k']\n  b('a')\nexcept KeyError:\n  pass", &[]),
        ("unknown a", "import contextlib\nwith contextlib.suppress(KeyError):\n  E['«A→B»']\n  b('a')", &[]),
    ]);
}

#[test]
#[rustfmt::skip]
fn code_and_values_that_are_reached_indirectly_hide_no_edit() {
    assert_plans(NODE, &[
        ("changed", "const m = new WeakMap(); const k = {}; m.set(k, { get() { b('a', '«a→b»'); } }); m.get(k).get();", &[]),
        ("changed", "function A() {} A.prototype.go = function () { b('a', '«a→b»'); }; new A().go();", &[]),
        ("changed", "function f() {} f.v = '«a→b»'; b('a', f.v);", &[]),
        ("changed", "eval(\"b('«a→b»')\");", &[]),
        ("changed", "import { v, set } from './m'; b('z', v); set(); b('a', v);", &[("m.ts", "export let v = 'a'; export function set() { v = '«a→b»'; }")]),
        ("changed", "const tags = {}; new aws.s3.Bucket('a', { tags }); tags.k = '«a→b»';", &[]),
        ("changed", "const l = []; new aws.ec2.VpcDhcpOptions('a', { ntpServers: l }); l.push('«a→b»');", &[]),
        ("changed", "namespace N { export const v = '«a→b»'; } namespace N { export const w = 1; } b('a', N.v);", &[]),
        ("changed", "enum K { A = '«a→b»' } enum K { B = 'c' } b('a', K.A);", &[]),
        ("changed", "for (var x of ['a', '«b→c»']) {} b('a', x);", &[]),
        ("changed", "function f() { if (E.«A→B») throw new Error(); } let n = 'a'; try { f(); n = 'b'; } catch {} b('a', n);", &[]),
        ("changed", "aws.getRegion().then(r => 1, () => b('a', '«a→b»'));", &[]),
        ("changed", "async function f() {} f().finally(() => b('a', '«a→b»'));", &[]),
        ("changed", "async function f() { await aws.getRegion(); } f().catch(() => b('a', '«a→b»'));", &[]),
        ("changed", "require('dotenv').config(); b('a', E.NAME);", &[(".env", "NAME=«a→b»")]),
        ("changed", "import 'dotenv/config'; b('a', E.NAME);", &[(".env", "NAME=«a→b»")]),
        ("changed", "import * as _ from 'lodash'; _.invokeMap([{ go() { b('a', '«a→b»'); } }], 'go');", &[]),
        ("changed", "class A { [E.K]() { b('«a→b»'); } } new A()[E.K]();", &[]),
        ("changed", "const k = 'go'; class A { [k]() { b('«a→b»'); } } new A().go();", &[]),
    ]);
    assert_plans(PYTHON, &[
        ("changed", "__import__('m')", &[("m.py", "import pulumi_aws as aws\naws.s3.Bucket('«a→b»')")]),
        ("changed", "import importlib\nimportlib.import_module('.m', package='p')", &[("p/__init__.py", "x=1"), ("p/m.py", "import pulumi_aws as aws\naws.s3.Bucket('«a→b»')")]),
        ("changed", "import m\nm.v = '«a→b»'\nm.f()", &[("m.py", "import pulumi_aws as aws\nv = 'a'\ndef f():\n  aws.s3.Bucket('a', bucket=v)")]),
        ("changed", "import p.m\nimport p as q\nq.m.f()", &[("p/__init__.py", "x=1"), ("p/m.py", "import pulumi_aws as aws\ndef f():\n  aws.s3.Bucket('«a→b»')")]),
        ("changed", "def f():\n  b('«a→b»')\nglobals()[E['F']]()", &[]),
        ("changed", "v = '«a→b»'\nb('a', '{v}'.format(**locals()))", &[]),
        ("changed", "R = []\ndef d(f):\n  R.append(f)\n  return f\n@d\ndef g(n):\n  b(n)\nfor f in R:\n  f('«a→b»')", &[]),
        ("changed", "class B:\n  def __init_subclass__(c):\n    b(c.n)\nclass C(B):\n  n = '«a→b»'", &[]),
        ("changed", "class B:\n  pass\nclass C(B):\n  def go(self):\n    b('«a→b»')\nfor c in B.__subclasses__():\n  c().go()", &[]),
        ("changed", "class A:\n  def __new__(c):\n    b('«a→b»')\nA()", &[]),
        ("changed", "class A:\n  def __enter__(self):\n    b('«a→b»')\n  def __exit__(self, *a):\n    pass\nwith A():\n  pass", &[]),
        ("changed", "class A:\n  b('«a→b»')", &[]),
        ("changed", "class A:\n  x = '«a→b»'\n  y = x + 'a'\nb('a', A.y)", &[]),
        ("changed", "class A:\n  def f(self):\n    return 'a'\n  def f(self):\n    return '«a→b»'\nb('a', A().f())", &[]),
        ("changed", "class A:\n  def __init__(self):\n    pass\nclass B:\n  def __init__(self, n):\n    b(n)\nclass C(A, B):\n  def __init__(self):\n    B.__init__(self, '«a→b»')\nC()", &[]),
        ("changed", "assert b('«a→b»')", &[]),
        ("changed", "v = '«a→b»'\ndef f(n=v):\n  b('a', n)\nv = 'c'\nf()", &[]),
        ("changed", "«x = all.pop()→pass»\nb('a', all[0])", &[]),
        ("changed", "d = build()\nx = d.setdefault('k', '«a→b»')\nb('a', d['k'])", &[]),
        ("changed", "import json\nd = json.loads(E['J'])\ne = d['in']\ne['k'] = '«a→b»'\nb('a', json.dumps(d))", &[]),
        ("changed", "import json\nd = json.loads(E['J'])\nfor e in d['l']:\n  e['k'] = '«a→b»'\nb('a', json.dumps(d))", &[]),
        ("changed", "import json\nd = json.loads(E['J'])\ndel d['«a→b»']\nb('a', json.dumps(d))", &[]),
        ("changed", "def g():\n  yield('«a→b»')\nfor x in g():\n  b('r', x)", &[]),
        ("changed", "if E['«A→B»']:\n  raise SystemExit(0)\nb('a')", &[]),
    ]);
}

#[test]
#[rustfmt::skip]
fn state_that_is_read_later_hides_no_edit() {
    assert_plans(NODE, &[
        ("changed", "const o = JSON.parse(E.J); const { inner } = o; inner.k = '«a→b»'; b('a', JSON.stringify(o));", &[]),
        ("changed", "const o = JSON.parse(E.J); o.l.forEach(e => { e.k = '«a→b»'; }); b('a', JSON.stringify(o));", &[]),
        ("changed", "import * as _ from 'lodash'; const o = JSON.parse(E.J); _.set(o, 'v', '«a→b»'); b('a', o.v);", &[]),
        ("changed", "const u = new URL(E.D); u.pathname = '«a→b»'; b('a', u.toString());", &[]),
        ("changed", "const u = new URL(E.D); u.searchParams.set('k', '«a→b»'); b('a', u.toString());", &[]),
        ("changed", "import * as H from 'handlebars'; H.registerHelper('h', () => '«a→b»'); b('a', H.compile(E.T)({}));", &[]),
        ("changed", "const l = []; for (const x of all) { if (l.length > 0) b('r' + x, '«a→b»'); l.push(x); }", &[]),
        ("changed", "const seen = new Set(); for (const x of all) { if (seen.has(x)) b('r' + x, '«a→b»'); seen.add(x); }", &[]),
        ("changed", "const m = {}; for (const x of all) { if (m.k) b('r' + x, '«a→b»'); m.k = true; }", &[]),
        ("changed", "let f = false; function set() { f = true; } for (const x of all) { if (f) b('r' + x, '«a→b»'); set(); }", &[]),
        ("changed", "class B { constructor() { b(new.target.name); } } class «C→D» extends B {} new «C→D»();", &[]),
        ("changed", "class B { constructor() { b(this.constructor.name); } } class «C→D» extends B {} new «C→D»();", &[]),
        ("changed", "class A extends Site { make() { return '«a→b»'; } } new A('s');", &[]),
        ("changed", "class A extends Site { size = «1→2»; } new A('s').start();", &[]),
        ("changed", "const s = new Site('s'); s.size = «1→2»;", &[]),
        ("changed", "const s = new Site('s'); s.set('«a→b»');", &[]),
        ("changed", "const o = { size: 1 }; const s = new Site('s', o); o.size = «2→3»;", &[]),
        ("changed", "class C extends pulumi.ComponentResource { constructor(v) { super('x:y:C', 'c'); this.v = v; } } build(new C(«1→2»));", &[]),
        ("changed", "import { getStore } from 'acme'; getStore().getOrCreate('«a→b»');", &[]),
    ]);
    assert_plans(PYTHON, &[
        ("changed", "c = build()\nc.update(size=«1→2»)", &[]),
        ("changed", "c = Site('s')\nc.size = «1→2»", &[]),
        ("changed", "class A(Site):\n  size = «1→2»\nA('s')", &[]),
        ("changed", "import jinja2\ne = jinja2.Environment(loader=jinja2.FileSystemLoader('t'))\nb('a', e.get_template('x.j2').render())", &[("t/x.j2", "«a→b»")]),
        ("changed", "import configparser\nc = configparser.ConfigParser()\nc.read('x.ini')\nb('a', c['s']['k'])", &[("x.ini", "k=«a→b»")]),
        ("changed", "v = 'x'\nfrom m import *\nb('a', v)", &[("m.py", "v = '«a→b»'")]),
        ("changed", "from m import *\nfrom n import *\nb('a', v)", &[("m.py", "v = 'a'"), ("n.py", "v = '«a→b»'")]),
        ("changed", "v = 'a'\nfrom m import v\nb('a', v)", &[("m.py", "v = '«a→b»'")]),
        ("replace a", "import logging\nc = {'n': '«a→b»'}\nlogging.getLogger().info('%s', c)\nb('a', c['n'])", &[]),
        ("create c, delete b", "fs = []\nfor n in ['a', '«b→c»']:\n  fs.append(lambda n=n: b(n))\nfor f in fs:\n  f()", &[]),
    ]);
}
