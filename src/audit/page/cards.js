// Draws one entry of a list. Text from a repository only ever becomes a text node.
// The page joins this file and script.js into one module.
/* exported printable, element, findingCard, uncheckedCard, repositoryCard, stepRow, unprotectedRow, table */

/** Control characters and direction overrides could make text look like other text. @type {(text: unknown) => string} */
const printable = (text) => String(text).replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");

/** @type {(tag: string, className: string, ...children: (Node | string | number)[]) => HTMLElement} */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children.map((child) => (child instanceof Node ? child : printable(child))));
  return node;
}

/** @type {(entry: object) => HTMLElement} */
const placeOf = (entry) => element("span", "faint", `${entry.repository} · ${entry.file}:${entry.line}`);

/** @type {(excerpt: object, finding: object) => HTMLElement} */
function excerptLine({ file, line, before, marked, after, label }, finding) {
  const place = element("span", "faint", `${file === finding.file ? "" : `${file}:`}${line}  `);
  return element("pre", "", place, before, element("mark", "", marked), after, element("span", "faint", label && `  ← ${label}`));
}

/** The rule's page is put in when it is first opened. @type {(rule: string) => HTMLElement[]} */
function explanation(rule) {
  const page = document.getElementById(`rule-${rule}`);
  if (!page) return [];
  const details = element("details", "", element("summary", "", `What ${rule} means`));
  details.addEventListener("toggle", () => details.append(page.content.cloneNode(true)), { once: true });
  return [details];
}

/** @type {(finding: object) => HTMLElement} */
function findingCard(finding) {
  const card = element(
    "article",
    finding.severity,
    element("p", "", element("b", "", `${finding.severity}[${finding.rule}] `), placeOf(finding)),
    element("p", "", finding.message),
    ...finding.excerpts.map((excerpt) => excerptLine(excerpt, finding)),
    element("p", "faint", `Help: ${finding.help}`),
  );
  if (finding.by) card.append(element("p", "", `Suppressed by ${finding.by}${finding.reason && `: ${finding.reason}`}`));
  card.append(...explanation(finding.rule));
  return card;
}

/** @type {(entry: object) => HTMLElement} */
const uncheckedCard = (entry) => element("article", "", element("p", "", placeOf(entry)), element("p", "", entry.reason));

/** @type {(row: object) => HTMLElement} */
function repositoryCard({ repository, commit, error, report, no_base: noBase, levels }) {
  const name = element("p", "", element("b", "", repository), element("span", "faint", commit ? ` at ${commit}` : ""));
  if (!report) return element("article", "error", name, element("p", "", `Not checked: ${error}`));
  const { paths_checked: paths, files, excluded } = report.summary;
  const found = `Errors: ${levels.error}. Warnings: ${levels.warning}. Infos: ${levels.info}.`;
  const others = `Suppressed: ${report.suppressed.length}. Unchecked: ${report.unchecked.length}.`;
  const worst = Object.keys(levels).find((level) => levels[level] > 0) ?? "";
  const counts = element("p", "", `${found} ${others} Paths: ${paths}. Files: ${files}. Excluded files: ${excluded}.`);
  return element("article", worst, name, counts, ...(noBase ? [element("p", "", `Edits were not checked: ${noBase}`)] : []));
}

/** A narrow screen has no heading, so each cell carries its own. @type {(className: string, cells: Record<string, string>) => HTMLElement} */
function row(className, cells) {
  const node = element("tr", className);
  for (const [label, text] of Object.entries(cells)) {
    node.appendChild(element("td", "", text)).dataset.label = label;
  }
  return node;
}

/** @type {(entry: object, stacks: string) => Record<string, string>} */
function resourceCells({ repository, name, type, file, line }, stacks) {
  return { Repository: repository, Stack: stacks, Resource: name, Type: type, Place: `${file}:${line}` };
}

/** @type {(step: object) => HTMLElement} */
function stepRow(step) {
  const remarks = [step.loses_data && "data lost", step.reason, step.approved && `approved: ${step.approved}`];
  const cells = { Action: step.action, ...resourceCells(step, step.stack), Outcome: remarks.filter(Boolean).join("; ") };
  return row(step.loses_data || step.action === "fail" ? "error" : "", cells);
}

/** @type {(entry: object) => HTMLElement} */
function unprotectedRow(entry) {
  return row("", { ...resourceCells(entry, entry.stacks.join(", ")), Protection: entry.certain ? "none" : "not known" });
}

/** @type {(rows: HTMLElement[]) => HTMLElement} */
function table(rows) {
  const heading = [...rows[0].children].map((cell) => element("th", "", cell.dataset.label));
  return element("table", "", element("thead", "", element("tr", "", ...heading)), element("tbody", "", ...rows));
}
