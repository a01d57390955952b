//! One HTML page. What comes from a repository is JSON data in it, which the script shows as text.

mod names;

use std::collections::BTreeSet;
use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::Value;
use sha2::{Digest, Sha256};

use self::names::{Scrubber, short_names};
use super::reports::Audit;
use super::since::today;
use crate::model::finding::Rule;

const BODY: &str = include_str!("body.html");
const STYLE: &str = include_str!("style.css");
const CARDS: &str = include_str!("cards.js");
const SCRIPT: &str = include_str!("script.js");

/// A browser hashes the text after it has made every line end a line feed.
fn allowed(text: &str) -> String {
    format!(
        "'sha256-{}'",
        BASE64_STANDARD.encode(Sha256::digest(text.replace("\r\n", "\n")))
    )
}

fn without_local_paths(audit: &Audit) -> serde_json::Result<Value> {
    let (mut data, scrubber) = (serde_json::to_value(audit)?, Scrubber::new());
    for (index, (row, name)) in audit
        .repositories
        .iter()
        .zip(short_names(&audit.repositories))
        .enumerate()
    {
        let shown = &mut data["repositories"][index];
        for pointer in ["/error", "/no_base", "/report/summary/edits_skipped"] {
            scrubber.scrub(shown.pointer_mut(pointer), row, &name);
        }
        let unchecked = shown
            .pointer_mut("/report/unchecked")
            .and_then(Value::as_array_mut);
        for entry in unchecked.into_iter().flatten() {
            scrubber.scrub(entry.get_mut("reason"), row, &name);
        }
        shown["source"] = Value::Null;
        shown["repository"] = name.into();
    }
    Ok(data)
}

/// The page of each rule that has a finding. Its links lead into the manual, which is not at hand.
fn rule_pages(audit: &Audit) -> String {
    let mut used: BTreeSet<&str> = audit.summary.by_rule.keys().map(String::as_str).collect();
    for report in audit
        .repositories
        .iter()
        .filter_map(|row| row.report.as_ref())
    {
        used.extend(
            report
                .suppressed
                .iter()
                .map(|entry| entry.finding.rule.as_str()),
        );
    }
    let mut html = String::new();
    for rule in Rule::ALL.iter().filter(|rule| used.contains(rule.name())) {
        let (_title, page) = rule.page().split_once('\n').unwrap_or_default();
        let is_link = |event: &Event<'_>| {
            matches!(
                event,
                Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link)
            )
        };
        html += &format!("<template id=\"rule-{rule}\">");
        let events = Parser::new_ext(page, Options::ENABLE_TABLES).filter(|event| !is_link(event));
        pulldown_cmark::html::push_html(&mut html, events);
        html += "</template>\n";
    }
    html
}

/// Results of earlier releases have no date.
fn dates(audit: &Audit) -> String {
    let checked = audit.repositories.iter().filter(|row| row.report.is_some());
    let dates: BTreeSet<Option<jiff::civil::Date>> =
        checked.map(|row| row.date.as_ref()?.parse().ok()).collect();
    match (dates.first(), dates.last()) {
        (Some(Some(first)), Some(Some(last))) if first == last => format!("Checked on {first}."),
        (Some(Some(first)), Some(Some(last))) => format!("Checked from {first} to {last}."),
        _ => format!("Put together on {}.", today()),
    }
}

pub fn write(audit: &Audit, out: &mut dyn Write) -> io::Result<()> {
    // Without a `<`, nothing in the data can end its element.
    let data = without_local_paths(audit)?
        .to_string()
        .replace('<', "\\u003c");
    let (rules, dates) = (rule_pages(audit), dates(audit));
    let module = [CARDS, SCRIPT].concat();
    let (style, script) = (allowed(STYLE), allowed(&module));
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
<p class="faint"><span id="date">{dates}</span> <span id="settings"></span></p>
{BODY}{rules}<script id="data" type="application/json">{data}</script>
<script type="module">{module}</script>
</body>
</html>
"#,
        summary = audit.summary_line(),
    )
}
