//! One HTML page. What comes from a repository is JSON data in it, which the script shows as text.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::reports::Audit;

const BODY: &str = include_str!("body.html");
const STYLE: &str = include_str!("style.css");
const SCRIPT: &str = include_str!("script.js");

/// A browser hashes the text after it has made every line end a line feed.
fn allowed(text: &str) -> String {
    format!(
        "'sha256-{}'",
        BASE64_STANDARD.encode(Sha256::digest(text.replace("\r\n", "\n")))
    )
}

pub fn write(audit: &Audit, out: &mut dyn Write) -> io::Result<()> {
    // Without a `<`, nothing in the data can end its element.
    let data = serde_json::to_string(audit)?.replace('<', "\\u003c");
    let (style, script) = (allowed(STYLE), allowed(SCRIPT));
    let policy = format!(
        "default-src 'none'; style-src {style}; script-src {script}; base-uri 'none'; form-action 'none'"
    );
    write!(
        out,
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>pulint audit</title>
<style>{STYLE}</style>
</head>
<body>
<h1>pulint audit</h1>
<p id="summary">{summary}</p>
{BODY}<script id="data" type="application/json">{data}</script>
<script type="module">{SCRIPT}</script>
</body>
</html>
"#,
        summary = audit.summary_line(),
    )
}
