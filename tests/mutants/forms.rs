//! The forms that programs are built from, and how each language writes them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    TypeScript,
    Python,
    Terraform,
    Yaml,
}

/// Two forms of one sort with the same parts differ by a token, so a mutation puts one in place of the other.
pub struct Form {
    pub name: &'static str,
    /// `T`ext, `N`umber, `B`oolean, `L`ist, `S`tatement, bloc`K` of statements, `W`ord, or `D`eclaration.
    pub sort: char,
    /// The sort of each part. In lower case, it sees a new item. `F` is text that is worked out when the program ends.
    pub parts: &'static str,
    pub place: Place,
    /// By language, and empty where one lacks it. `#0` is the first part, `#I` the item in sight, `#J` a new item,
    /// and `#U` a number that no other node has.
    pub written: [&'static str; 4],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Anywhere,
    InLoop,
    InProcedure,
    /// So that nothing is recursive.
    OutsideFunctions,
    OutsideProcedures,
    WithItem,
    /// Where the variable of this number is defined by now.
    AfterVariable(usize),
}

const fn form(
    name: &'static str,
    sort: char,
    parts: &'static str,
    place: Place,
    written: [&'static str; 4],
) -> Form {
    Form {
        name,
        sort,
        parts,
        place,
        written,
    }
}

use Place::{
    AfterVariable, Anywhere, InLoop, InProcedure, OutsideFunctions, OutsideProcedures, WithItem,
};

#[rustfmt::skip]
pub static FORMS: &[Form] = &[
    form("a", 'W', "", Anywhere, ["a"; 4]),
    form("b", 'W', "", Anywhere, ["b"; 4]),
    form("c", 'W', "", Anywhere, ["c"; 4]),

    form("word", 'T', "W", Anywhere, ["\"#0\""; 4]),
    form("t0", 'T', "", AfterVariable(0), ["t0", "t0", "local.t0", "\"${t0}\""]),
    form("t1", 'T', "", AfterVariable(1), ["t1", "t1", "local.t1", "\"${t1}\""]),
    form("item", 'T', "", WithItem, ["#I", "#I", "#I", ""]),
    form("field p", 'T', "", Anywhere, ["o.p", "o[\"p\"]", "", ""]),
    form("field q", 'T', "", Anywhere, ["o.q", "o[\"q\"]", "", ""]),
    form("setting x", 'T', "", Anywhere, ["config.require(\"x\")", "config.require(\"x\")", "var.x", "\"${x}\""]),
    form("setting y", 'T', "", Anywhere, ["config.require(\"y\")", "config.require(\"y\")", "var.y", "\"${y}\""]),
    form("given u", 'T', "", Anywhere, ["process.env.U", "os.environ[\"U\"]", "var.u", "\"${u}\""]),
    form("given v", 'T', "", Anywhere, ["process.env.V", "os.environ[\"V\"]", "var.v", "\"${v}\""]),
    form("join", 'T', "TT", Anywhere, ["`${#0}${#1}`", "(#0 + #1)", "\"${#0}${#1}\"", "{ \"fn::join\": [\"\", [#0, #1]] }"]),
    form("choose", 'T', "BTT", Anywhere, ["(#0 ? #1 : #2)", "(#1 if #0 else #2)", "(#0 ? #1 : #2)", ""]),
    form("pick", 'T', "T", Anywhere, ["pick(#0)", "pick(#0)", "provider::naming::pick(#0)", ""]),
    form("digest", 'T', "T", Anywhere, ["path.relative(process.env.H, #0)", "shlex.quote(#0 + os.environ[\"H\"])", "sha1(\"${var.h}${#0}\")", "{ \"fn::toBase64\": { \"fn::join\": [\"\", [\"${h}\", #0]] } }"]),
    form("upper", 'T', "T", Anywhere, ["#0.toUpperCase()", "#0.upper()", "upper(#0)", ""]),
    form("call f", 'T', "T", OutsideFunctions, ["f(#0)", "f(#0)", "", ""]),
    form("spell", 'T', "N", Anywhere, ["String(#0)", "str(#0)", "tostring(#0)", ""]),
    form("glue", 'T', "L", Anywhere, ["#0.join(\"-\")", "\"-\".join(#0)", "join(\"-\", #0)", ""]),

    form("0", 'N', "", Anywhere, ["0", "0", "0", ""]),
    form("1", 'N', "", Anywhere, ["1", "1", "1", ""]),
    form("2", 'N', "", Anywhere, ["2", "2", "2", ""]),
    form("n", 'N', "", Anywhere, ["n", "n", "", ""]),
    form("plus", 'N', "NN", Anywhere, ["(#0 + #1)", "(#0 + #1)", "(#0 + #1)", ""]),
    form("minus", 'N', "NN", Anywhere, ["(#0 - #1)", "(#0 - #1)", "(#0 - #1)", ""]),
    form("length", 'N', "L", Anywhere, ["#0.length", "len(#0)", "length(#0)", ""]),

    form("equal", 'B', "TT", Anywhere, ["(#0 === #1)", "(#0 == #1)", "(#0 == #1)", ""]),
    form("unequal", 'B', "TT", Anywhere, ["(#0 !== #1)", "(#0 != #1)", "(#0 != #1)", ""]),
    form("less", 'B', "NN", Anywhere, ["(#0 < #1)", "(#0 < #1)", "(#0 < #1)", ""]),
    form("at most", 'B', "NN", Anywhere, ["(#0 <= #1)", "(#0 <= #1)", "(#0 <= #1)", ""]),
    form("and", 'B', "BB", Anywhere, ["(#0 && #1)", "(#0 and #1)", "(#0 && #1)", ""]),
    form("or", 'B', "BB", Anywhere, ["(#0 || #1)", "(#0 or #1)", "(#0 || #1)", ""]),
    form("contains", 'B', "LT", Anywhere, ["#0.includes(#1)", "(#1 in #0)", "contains(#0, #1)", ""]),
    form("flag", 'B', "W", Anywhere, ["process.env.F#0", "os.getenv(\"F#0\")", "var.flags.#0", ""]),
    form("no flag", 'B', "W", Anywhere, ["!process.env.F#0", "(not os.getenv(\"F#0\"))", "!var.flags.#0", ""]),

    form("pair", 'L', "TT", Anywhere, ["[#0, #1]", "[#0, #1]", "[#0, #1]", ""]),
    form("l", 'L', "", Anywhere, ["[...l]", "list(l)", "", ""]),
    form("items", 'L', "W", Anywhere, ["process.env.L#0.split(\",\")", "os.environ[\"L#0\"].split(\",\")", "var.lists.#0", ""]),
    form("map", 'L', "Lt", Anywhere, ["#0.map(#J => #1)", "[#1 for #J in #0]", "[for #J in #0 : #1]", ""]),
    form("filter", 'L', "Lb", Anywhere, ["#0.filter(#J => #1)", "[#J for #J in #0 if #1]", "[for #J in #0 : #J if #1]", ""]),

    form("set t0", 'S', "T", Anywhere, ["t0 = #0;", "t0 = #0", "", ""]),
    form("set t1", 'S', "T", Anywhere, ["t1 = #0;", "t1 = #0", "", ""]),
    form("set p", 'S', "T", Anywhere, ["o.p = #0;", "o[\"p\"] = #0", "", ""]),
    form("set q", 'S', "T", Anywhere, ["o.q = #0;", "o[\"q\"] = #0", "", ""]),
    form("append", 'S', "T", Anywhere, ["l.push(#0);", "l.append(#0)", "", ""]),
    form("build", 'S', "T", Anywhere, ["build(#0);", "build(#0)", "", ""]),
    form("add", 'S', "N", Anywhere, ["n += #0;", "n += #0", "", ""]),
    form("set n", 'S', "N", Anywhere, ["n = #0;", "n = #0", "", ""]),
    form("call p", 'S', "T", OutsideProcedures, ["p(#0);", "p(#0)", "", ""]),
    form("schedule", 'S', "F", OutsideProcedures, ["schedule(() => #0);", "schedule(lambda: #0)", "", ""]),
    form("late bucket", 'S', "F", OutsideProcedures, ["new aws.s3.Bucket(\"r#U\", { bucket: first.arn.apply(arn => arn + #0) });", "aws.s3.Bucket(\"r#U\", bucket=first.arn.apply(lambda arn: arn + #0))", "", ""]),
    form("bucket", 'S', "T", Anywhere, ["new aws.s3.Bucket(\"r#U\", { bucket: #0 });", "aws.s3.Bucket(\"r#U\", bucket=#0)", "", ""]),
    form("named bucket", 'S', "TT", Anywhere, ["new aws.s3.Bucket(\"r#U\" + #0, { bucket: #1 });", "aws.s3.Bucket(\"r#U\" + #0, bucket=#1)", "", ""]),
    form("if", 'S', "BK", Anywhere, ["if (#0) {#1\n}", "if #0:#1", "", ""]),
    form("if else", 'S', "BKK", Anywhere, ["if (#0) {#1\n} else {#2\n}", "if #0:#1\nelse:#2", "", ""]),
    form("for", 'S', "Lk", Anywhere, ["for (const #J of #0) {#1\n}", "for #J in #0:#1", "", ""]),
    form("count", 'S', "Nk", Anywhere, ["for (let i#U = 0; i#U < #0 && i#U < 4; i#U++) {\n  const #J = String(i#U);#1\n}", "i#U = 0\nwhile i#U < #0 and i#U < 4:\n  #J = str(i#U)\n  i#U += 1#1", "", ""]),
    form("until", 'S', "Bk", Anywhere, ["let i#U = 0;\nwhile (true) {\n  if (#0 || i#U > 3) break;\n  const #J = String(i#U++);#1\n}", "i#U = 0\nwhile True:\n  if #0 or i#U > 3:\n    break\n  #J = str(i#U)\n  i#U += 1#1", "", ""]),
    form("try", 'S', "TKK", Anywhere, ["try {\n  assert.ok(process.env[#0]);#1\n} catch {#2\n}", "try:\n  os.stat(#0)#1\nexcept OSError:#2", "", ""]),
    form("break if", 'S', "B", InLoop, ["if (#0) break;", "if #0:\n  break", "", ""]),
    form("continue if", 'S', "B", InLoop, ["if (#0) continue;", "if #0:\n  continue", "", ""]),
    form("return if", 'S', "B", InProcedure, ["if (#0) return;", "if #0:\n  return", "", ""]),

    form("block", 'D', "T", Anywhere, ["", "", "resource \"aws_s3_bucket\" \"r#U\" {\n  bucket = #0\n}", "  r#U:\n    type: aws:s3:Bucket\n    properties:\n      bucket: #0"]),
    form("after first", 'D', "T", Anywhere, ["", "", "resource \"aws_s3_bucket\" \"r#U\" {\n  bucket = \"${aws_s3_bucket.first.arn}${#0}\"\n}", "  r#U:\n    type: aws:s3:Bucket\n    properties:\n      bucket: { \"fn::join\": [\"${first.arn}\", [\"\", #0]] }"]),
    form("after second", 'D', "T", Anywhere, ["", "", "resource \"aws_s3_bucket\" \"r#U\" {\n  bucket = \"${aws_s3_bucket.second.arn}${#0}\"\n}", "  r#U:\n    type: aws:s3:Bucket\n    properties:\n      bucket: { \"fn::join\": [\"${second.arn}\", [\"\", #0]] }"]),
    form("counted", 'D', "BT", Anywhere, ["", "", "resource \"aws_s3_bucket\" \"r#U\" {\n  count = #0 ? 1 : 0\n  bucket = #1\n}", ""]),
    form("keyed", 'D', "Lt", Anywhere, ["", "", "resource \"aws_s3_bucket\" \"r#U\" {\n  for_each = toset(#0)\n  bucket = [for #J in [each.key] : #1][0]\n}", ""]),
];

/// A sequence of statements or declarations.
pub static BLOCK: Form = form("sequence", 'K', "", Anywhere, [""; 4]);
/// The two settings, the two variables, the function, the procedure and the body.
pub static PROGRAM: Form = form("program", 'P', "", Anywhere, [""; 4]);
