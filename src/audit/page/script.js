// Text from a repository only ever becomes a text node.
const PAGE_SIZE = 100;
const LEVELS = ["error", "warning", "info"];
const FACETS = ["severity", "rule", "repository", "provider"];

const byId = (id) => document.getElementById(id);
const audit = JSON.parse(byId("data").textContent);
const filters = byId("filters").elements;
const view = { tab: "Findings", limit: PAGE_SIZE };

/** Control characters and direction overrides could make text look like other text. */
const printable = (text) => String(text).replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");

/** @type {(tag: string, className: string, ...children: (Node | string | number)[]) => HTMLElement} */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children.map((child) => (child instanceof Node ? child : printable(child))));
  return node;
}

/** @type {(file: string, token?: string) => string} */
function providerOf(file, token = "") {
  const parts = token.split(/\.(tf|tofu|tfvars)$/.test(file) ? "_" : ":");
  if (token.startsWith("pulumi:providers:")) return parts[2];
  return parts.length > 1 ? parts[0] : "(none)";
}

/** @type {(key: "findings" | "suppressed" | "unchecked") => object[]} */
function gather(key) {
  return audit.repositories.flatMap(({ repository, report, excerpts }) =>
    (report?.[key] ?? []).map((entry) => ({
      ...entry,
      repository,
      ...(entry.rule && { provider: providerOf(entry.file, entry.resource?.type), excerpts: excerpts[entry.fingerprint] ?? [] }),
    })),
  );
}

const placeOf = (entry) => element("span", "faint", `${entry.repository} · ${entry.file}:${entry.line}`);

function excerptLine({ file, line, before, marked, after, label }, finding) {
  const place = element("span", "faint", `${file === finding.file ? "" : `${file}:`}${line}  `);
  return element("pre", "", place, before, element("mark", "", marked), after, element("span", "faint", label && `  ← ${label}`));
}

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
  return card;
}

const uncheckedCard = (entry) => element("article", "", element("p", "", placeOf(entry)), element("p", "", entry.reason));

function repositoryCard({ repository, commit, error, report }) {
  const name = element("p", "", element("b", "", repository), element("span", "faint", commit ? ` at ${commit}` : ""));
  if (!report) return element("article", "error", name, element("p", "", `Not checked: ${error}`));
  const { paths_checked: paths, files, excluded } = report.summary;
  const counts = `Findings: ${report.findings.length}. Suppressed: ${report.suppressed.length}. Unchecked: ${report.unchecked.length}.`;
  return element("article", "", name, element("p", "", `${counts} Paths: ${paths}. Files: ${files}. Excluded files: ${excluded}.`));
}

const tabs = {
  Findings: { entries: gather("findings").sort((a, b) => LEVELS.indexOf(a.severity) - LEVELS.indexOf(b.severity)), card: findingCard },
  Suppressed: { entries: gather("suppressed"), card: findingCard },
  Unchecked: { entries: gather("unchecked"), card: uncheckedCard },
  Repositories: { entries: audit.repositories, card: repositoryCard },
};

/** An unchecked place has no rule, and so no choice of a rule hides it. */
function matches(entry) {
  const fits = (facet) => !filters[facet].value || !(facet in entry) || entry[facet] === filters[facet].value;
  const texts = [entry.repository, entry.file, entry.rule, entry.message, entry.reason, entry.path, entry.resource?.type];
  return FACETS.every(fits) && texts.join("\n").toLowerCase().includes(filters.text.value.toLowerCase());
}

function drawChart(facet, findings) {
  const groups = new Map();
  for (const finding of findings) {
    if (!groups.has(finding[facet])) groups.set(finding[facet], { total: 0, error: 0, warning: 0, info: 0 });
    groups.get(finding[facet]).total += 1;
    groups.get(finding[facet])[finding.severity] += 1;
  }
  const sorted = [...groups].sort(([, a], [, b]) => b.total - a.total);
  const bars = sorted.map(([name, counts]) => {
    const parts = LEVELS.map((level) => {
      const part = element("i", level);
      part.style.width = `${(100 * counts[level]) / sorted[0][1].total}%`;
      return part;
    });
    const bar = element("button", "", element("span", "", name), element("span", "bar", ...parts), element("b", "", counts.total));
    bar.title = LEVELS.map((level) => `${level}: ${counts[level]}`).join(", ");
    bar.addEventListener("click", () => {
      filters[facet].value = filters[facet].value === name ? "" : name;
      draw(PAGE_SIZE);
    });
    return bar;
  });
  byId(`by-${facet}`).replaceChildren(...(bars.length ? bars : [element("p", "faint", "No findings.")]));
}

function draw(limit) {
  view.limit = limit;
  const findings = tabs.Findings.entries.filter(matches);
  for (const facet of ["rule", "repository", "provider"]) drawChart(facet, findings);
  for (const [name, { entries, button }] of Object.entries(tabs)) {
    button.textContent = `${name} (${entries.filter(matches).length})`;
    button.setAttribute("aria-pressed", name === view.tab);
  }
  const shown = tabs[view.tab].entries.filter(matches);
  const cards = shown.slice(0, limit).map((entry) => tabs[view.tab].card(entry));
  byId("list").replaceChildren(...(cards.length ? cards : [element("p", "faint", "Nothing to show.")]));
  byId("more").hidden = shown.length <= limit;
}

for (const facet of FACETS) {
  const values = new Set(Object.values(tabs).flatMap(({ entries }) => entries.map((entry) => entry[facet])));
  const options = [...values].filter(Boolean).sort().map((value) => new Option(printable(value), value));
  filters[facet].append(new Option("All", ""), ...options);
}
for (const [name, tab] of Object.entries(tabs)) {
  tab.button = byId("tabs").appendChild(element("button", ""));
  tab.button.addEventListener("click", () => {
    view.tab = name;
    draw(PAGE_SIZE);
  });
}
for (const { repository, error } of audit.repositories.filter((row) => !row.report)) {
  byId("failures").append(element("li", "", element("b", "", repository), ` was not checked: ${error}`));
}
byId("settings").append(printable(audit.summary.settings.join("; ")));
byId("filters").addEventListener("input", () => draw(PAGE_SIZE));
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("clear").addEventListener("click", () => {
  byId("filters").reset();
  draw(PAGE_SIZE);
});
byId("more").addEventListener("click", () => draw(view.limit + PAGE_SIZE));
draw(PAGE_SIZE);
