//! Code that runs at another time than it is written, or only in part.

use crate::gaps::{NODE, PYTHON, assert_plans};

#[test]
#[rustfmt::skip]
fn a_generator_runs_only_as_far_as_it_is_read() {
    let two = "function* g() { b('a'); yield 1; b('c'); yield 2; }";
    assert_plans(NODE, &[
        ("gap", &format!("{two} const all2 = «[...g()]→g()»;"), &[]),
        ("gap", &format!("{two} for (const n of g()) {{ «→break;» }}"), &[]),
        ("gap", &format!("{two} const [x«, y→»] = g();"), &[]),
        ("gap", &format!("{two} const it = g(); it.next(); «it.next();→»"), &[]),
        ("", &format!("{two} for (const «n→m» of g()) {{}}"), &[]),
        ("gap", "let z = 'x'; function* g() { z = 'y'; yield 1; } «[...g()]→g()»; b('a', z);", &[]),
        ("gap", &format!("{two} function* h() {{ yield«*→» g(); }} [...h()];"), &[]),
        ("gap", "let z = 'x'; function* g() { b('a', z); } const it = g(); z = '«y→z»'; [...it];", &[]),
        ("gap", "class C { *[Symbol.iterator]() { b('a'); } } const c = new C(); [«...→»c];", &[]),
        ("unknown a", "function* g() { yield 'x'; } const it = g(); «[...it];→» b('a', [...it][0]);", &[]),
    ]);
    let two = "def g():\n  b('a')\n  yield 1\n  b('c')\n  yield 2\n";
    assert_plans(PYTHON, &[
        ("gap", &format!("{two}«list(g())→g()»"), &[]),
        ("gap", &format!("{two}«list→any»(g())"), &[]),
        ("gap", &format!("{two}for n in g():\n  «pass→break»"), &[]),
        ("gap", "«list→any»(b(n) for n in ['a', 'c'])", &[]),
        ("", "«list→tuple»(b(n) for n in ['a', 'c'])", &[]),
        ("gap", "it = iter(['x', 'y', 'z'])\nfor n in it:\n  if n == '«x→y»': break\nb('a', next(it))", &[]),
        ("gap", "it = zip(['x'], ['y'])\n«→list(it)»\nfor n, m in it:\n  b(n)", &[]),
        ("gap", "it = map(str, ['a'])\n«→', '.join(it)»\nfor n in it:\n  b(n)", &[]),
        ("gap", "import itertools\nit = «list→»(itertools.chain(['a']))\nprint(list(it))\nfor n in it:\n  b(n)", &[]),
        ("gap", "list(zip([1«, 2→»], (b(n) for n in ['a', 'c'])))", &[]),
        ("unknown a", "it = iter(['x', 'y'])\n«→next(it)»\nb('a', next(it))", &[]),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_search_and_an_optional_call_may_stop_early() {
    assert_plans(NODE, &[
        ("unseen", "all.some(n => { b(n); return «false→true»; });", &[]),
        ("unseen", "all.every(n => { b(n); return «true→false»; });", &[]),
        ("unseen", "['a', 'c'].find(n => { b(n); return E.«A→B»; });", &[]),
        ("", "const unused = all.find(n => n === '«a→c»'); b('a');", &[]),
        ("unknown a", "E.«A→B»?.concat(b('a'));", &[]),
        ("delete a", "const o = «{ p: { f() {} } }→undefined»; o?.p.f(b('a'));", &[]),
        ("delete a", "const o = { f: «() => {}→undefined» }; o.f?.(b('a'));", &[]),
        ("delete a", "const f = «() => {}→undefined»; f?.(b('a'));", &[]),
    ]);
}

#[test]
#[rustfmt::skip]
fn an_error_that_is_swallowed_ends_no_deployment() {
    let main = "async function main() { if (E.«A→B») throw new Error(); b('a'); }";
    assert_plans(NODE, &[
        ("gap", &format!("{main} main().catch(() => {{}});"), &[]),
        ("gap", &format!("{main} const p = main(); p.then(() => {{}}, console.error);"), &[]),
        ("", &format!("{main} main().catch(e => {{ console.error(e); process.exit(1); }});"), &[]),
        ("gap", &format!("{main} Promise.allSettled([main()]);"), &[]),
        ("gap", "async function main() { new pulumi.Config().«get→require»('k'); b('a'); } main().catch(console.error);", &[]),
        ("", &format!("{main} main();"), &[]),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_finalizer_and_a_constructor_have_the_last_word() {
    assert_plans(NODE, &[
        ("replace a", "function f() { try { return 'x'; } finally { return '«y→z»'; } } b('a', f());", &[]),
        ("", "function f() { try { return '«x→z»'; } finally { return 'y'; } } b('a', f());", &[]),
        ("delete a", "function f() { try { if (E.A) return; } finally { «b('a');→» } } f();", &[]),
        ("replace a", "class C { z = 'x'; constructor() { return { z: '«y→z»' }; } } b('a', new C().z);", &[]),
        ("", "class C { z = '«x→z»'; constructor() { return { z: 'y' }; } } b('a', new C().z);", &[]),
        ("gap", "class C { z = 'x'; constructor() { return JSON.parse(E.«A→B»); } } b('a', new C().z);", &[]),
    ]);
    assert_plans(PYTHON, &[
        ("replace a", "def f():\n  try:\n    return 'x'\n  finally:\n    return '«y→z»'\nb('a', f())", &[]),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_transform_may_write_what_later_code_reads() {
    let register = "pulumi.runtime.registerStackTransformation";
    assert_plans(NODE, &[
        ("gap", &format!("let z = 'x'; {register}(() => {{ z = '«y→z»'; }}); b('a'); b('c', z);"), &[]),
        ("gap", &format!("const zs = []; {register}(() => {{ zs.push('«y→z»'); }}); b('a'); b('c', zs[0]);"), &[]),
        ("replace a", &format!("let n = 0; {register}(() => {{ n += 1; }}); b('a', '«x→y»');"), &[]),
        ("update a", &format!("{register}(a => {{ const tags = {{}}; tags.t = '«x→y»'; a.props.tags = tags; return a; }}); b('a');"), &[]),
    ]);
    assert_plans(PYTHON, &[
        ("gap", "z = {'k': 'x'}\ndef t(a):\n  z['k'] = '«y→z»'\npulumi.runtime.register_stack_transformation(t)\nb('a')\nb('c', z['k'])", &[]),
    ]);
}

#[test]
#[rustfmt::skip]
fn python_runs_parts_of_a_definition_where_it_stands() {
    let meta = "R = {}\nclass M(type):\n  def __init__(c, n, bases, d):\n    R['z'] = d.get('z')\n";
    let own = &[("own.py", "def final(f):\n  return lambda: '«x→y»'\ndef __getattr__(name):\n  return '«x→y»'\nz = '«x→y»'\n")];
    assert_plans(PYTHON, &[
        ("delete a", "def f(x=«b('a')→None»):\n  pass", &[]),
        ("delete a", "class C:\n  def f(self, x=«b('a')→None»):\n    pass", &[]),
        ("replace a", "def f(x=b('a', '«x→y»')):\n  pass\nf()\nf()", &[]),
        ("delete a", "def f(x: «b('a')→int»):\n  pass", &[]),
        ("replace a", "class C:\n  Z = '«x→y»'\n  def __init__(self, z=Z):\n    b('a', z)\nC()", &[]),
        ("replace a", "class C:\n  Z = '«x→y»'\n  def f(self, z=str(Z)):\n    b('a', z)\nC().f()", &[]),
        ("", "Z = '«x→y»'\nclass C:\n  Z = 'z'\n  def f(self, z=Z):\n    b('a', z)\nC().f()", &[]),
        ("unknown a", "class C:\n  def __new__(c):\n    return c.only\nC().z = '«x→y»'\nb('a', C().z)", &[]),
        ("gap", "from pydantic import BaseModel\nclass C(BaseModel):\n  z: str\n  class Config:\n    str_to_lower = «True→False»\nb('a', C(z='Q').z)", &[]),
        ("delete a", "x: «b('a')→int» = 1", &[]),
        ("gap", &format!("{meta}class C(metaclass=M):\n  z = '«x→y»'\nC()\nb('a', R.get('z'))"), &[]),
        ("gap", &format!("{meta}class B(metaclass=M): pass\nclass C(B):\n  z = '«x→y»'\nb('a', R.get('z'))"), &[]),
        ("gap", "R = {}\ndef keep(c):\n  R['z'] = c.z\n  return c\n@keep\nclass C:\n  z = '«x→y»'\nC()\nb('a', R.get('z'))", &[]),
        ("replace a", "def cache(f):\n  return lambda: '«x→y»'\n@cache\ndef z():\n  return 'z'\nb('a', z())", &[]),
        ("replace a", "from own import final\n@final\ndef z():\n  return 'z'\nb('a', z())", own),
        ("unknown a", "import own\nb('a', own.missing)", own),
        ("replace a", "try:\n  from absent import z\nexcept ImportError:\n  from own import z\nb('a', z)", own),
        ("replace a", "try:\n  import json as j\nexcept ImportError:\n  import ujson as j\nb('a', j.loads('\"«x→y»\"'))", &[]),
        ("unknown a", "z = 'x'\n«→del z»\nb('a', globals().get('z'))", &[]),
    ]);
}
