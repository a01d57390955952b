// Chooses what the page shows. The address holds the view, and the controls and the lists are drawn from it alone.
/* global printable, element, findingCard, uncheckedCard, repositoryCard, stepRow, unprotectedRow, table */
const PAGE_SIZE = 100;
const LEVELS = ["error", "warning", "info"];
const FACETS = ["severity", "rule", "repository", "provider"];
const ACTIONS = ["fail", "replace", "delete", "unknown"];

/** @type {(id: string) => HTMLElement} */
const byId = (id) => document.getElementById(id);
const audit = JSON.parse(byId("data").textContent);
const filters = byId("filters").elements;
let limit = PAGE_SIZE;
let isTyping = false;

/** @type {(file: string, token?: string) => string} */
function providerOf(file, token = "") {
  const parts = token.split(/\.(tf|tofu|tfvars)$/.test(file) ? "_" : ":");
  if (token.startsWith("pulumi:providers:")) return parts[2];
  return parts.length > 1 ? parts[0] : "(none)";
}

/** @type {(text: string) => string} */
const searchable = (text) => text.toLowerCase().replaceAll("`", "");

/** @type {(entry: object) => object} */
function withWords(entry) {
  const { repository, file, line, rule, message, help, reason, error, path, resource, action, stack, stacks, name, type } = entry;
  const place = file && `${file}:${line}`;
  const texts = [repository, place, rule, message, help, reason, error, path, resource?.type, resource?.name, action, stack, stacks, name, type];
  return { ...entry, words: searchable(texts.join("\n")) };
}

/** @type {(listOf: (row: object) => object[] | undefined) => object[]} */
function gather(listOf) {
  return audit.repositories.flatMap((row) =>
    (listOf(row) ?? []).map((entry) =>
      withWords({
        ...entry,
        repository: row.repository,
        ...((entry.rule || entry.type) && { provider: providerOf(entry.file, entry.type ?? entry.resource?.type) }),
        ...(entry.rule && { excerpts: row.excerpts[entry.fingerprint] ?? [] }),
      }),
    ),
  );
}

/** @type {(findings: object[]) => Record<string, number>} */
function countLevels(findings) {
  const levels = { error: 0, warning: 0, info: 0 };
  for (const finding of findings) levels[finding.severity] += 1;
  return levels;
}

/** @type {(a: Record<string, number>, b: Record<string, number>) => number} */
const worstFirst = (a, b) => b.error - a.error || b.warning - a.warning || b.info - a.info;
/** @type {(step: object) => number} */
const gravity = (step) => (step.action === "fail" ? 0 : ACTIONS.indexOf(step.action) + (step.loses_data ? 0 : ACTIONS.length));

const repositories = audit.repositories.map((row) => withWords({ ...row, levels: countLevels(row.report?.findings ?? []) }));
repositories.sort((a, b) => !b.report - !a.report || worstFirst(a.levels, b.levels));
const findings = gather((row) => row.report?.findings).sort((a, b) => LEVELS.indexOf(a.severity) - LEVELS.indexOf(b.severity));
const steps = gather((row) => row.steps).sort((a, b) => gravity(a) - gravity(b));
const tabs = new Map([
  ["Findings", { entries: findings, card: findingCard }],
  ["Deployment", { entries: steps, card: stepRow, isTable: true }],
  ["Unprotected", { entries: gather((row) => row.unprotected?.resources), card: unprotectedRow, isTable: true }],
  ["Suppressed", { entries: gather((row) => row.report?.suppressed), card: findingCard }],
  ["Unchecked", { entries: gather((row) => row.report?.unchecked), card: uncheckedCard }],
  ["Repositories", { entries: repositories, card: repositoryCard }],
]);
if (audit.summary.planned + audit.summary.without_base === 0) tabs.delete("Deployment");

/** @type {() => URLSearchParams} */
const readView = () => new URLSearchParams(location.hash.slice(1));

/** One search is one step back, however many keys it took. @type {(changes: Record<string, string>) => void} */
function changeView(changes) {
  const view = readView();
  for (const [key, value] of Object.entries(changes)) {
    if (value) view.set(key, value);
    else view.delete(key);
  }
  const isSearch = Object.keys(changes).join() === "text";
  history[isSearch && isTyping ? "replaceState" : "pushState"](null, "", `#${view}`);
  isTyping = isSearch;
  limit = PAGE_SIZE;
  draw();
}

/** An unchecked place has no rule, and so no choice of a rule hides it. @type {(view: URLSearchParams) => (entry: object) => boolean} */
function filterOf(view) {
  const chosen = FACETS.map((facet) => [facet, view.get(facet)]).filter(([, value]) => value);
  const words = searchable(view.get("text") ?? "").split(/\s+/);
  return (entry) =>
    chosen.every(([facet, value]) => !(facet in entry) || entry[facet] === value) && words.every((word) => entry.words.includes(word));
}

/** @type {(facet: string, shown: object[], view: URLSearchParams, whenEmpty: string) => void} */
function drawChart(facet, shown, view, whenEmpty) {
  const groups = new Map();
  for (const finding of shown) {
    if (!groups.has(finding[facet])) groups.set(finding[facet], { total: 0, error: 0, warning: 0, info: 0 });
    groups.get(finding[facet]).total += 1;
    groups.get(finding[facet])[finding.severity] += 1;
  }
  const sorted = [...groups].sort(([, a], [, b]) => worstFirst(a, b));
  const longest = Math.max(...sorted.map(([, counts]) => counts.total));
  const chart = byId(`by-${facet}`);
  const focused = chart.contains(document.activeElement) ? document.activeElement.value : undefined;
  const bars = sorted.map(([name, counts]) => {
    const parts = LEVELS.map((level) => {
      const part = element("i", level);
      part.style.width = `${(100 * counts[level]) / longest}%`;
      return part;
    });
    const bar = element("button", "", element("span", "", name), element("span", "bar", ...parts), element("b", "", counts.total));
    bar.value = name;
    bar.title = LEVELS.map((level) => `${level}: ${counts[level]}`).join(", ");
    bar.setAttribute("aria-pressed", view.get(facet) === name);
    bar.addEventListener("click", () => changeView({ [facet]: view.get(facet) === name ? "" : name }));
    return bar;
  });
  chart.replaceChildren(...(bars.length ? bars : [element("p", "faint", whenEmpty)]));
  if (focused !== undefined) (bars.find((bar) => bar.value === focused) ?? filters[facet]).focus();
}

/** Why a list may lack something. @type {(chosen: object | undefined, tab: string) => string[]} */
function notices(chosen, tab) {
  if (chosen && !chosen.report) return [`${chosen.repository} was not checked: ${chosen.error}`];
  const rows = chosen ? [chosen] : repositories.filter((row) => row.report);
  const texts = chosen?.no_base ? [`The edits of ${chosen.repository} were not checked: ${chosen.no_base}`] : [];
  const incomplete = rows.filter((row) => row.unprotected?.incomplete_stacks.length !== 0).length;
  if (tab === "Unprotected" && incomplete > 0) texts.push(`There may be more. Repositories that were not read in full: ${incomplete}.`);
  const unchecked = rows.reduce((sum, row) => sum + row.report.unchecked.length, 0);
  if (tab === "Deployment" && unchecked > 0) texts.push(`There may be more. Places under Unchecked: ${unchecked}.`);
  return texts;
}

/** A value that the report lacks is offered too, so that the control shows why the list is empty. @type {(view: URLSearchParams) => void} */
function drawControls(view) {
  for (const key of [...FACETS, "text"]) {
    const value = view.get(key) ?? "";
    if (filters[key].value !== value) filters[key].value = value;
    if (key !== "text" && filters[key].value !== value) filters[key].append(new Option(printable(value), value, false, true));
  }
}

/** @type {() => HTMLElement[]} the entries that it has drawn */
function draw() {
  const view = readView();
  const matches = filterOf(view);
  const current = tabs.has(view.get("tab")) ? view.get("tab") : "Findings";
  const chosen = repositories.find((row) => row.repository === view.get("repository"));
  const hasFailed = chosen && !chosen.report;
  drawControls(view);
  for (const [name, tab] of tabs) {
    tab.shown = tab.entries.filter(matches);
    tab.button.textContent = hasFailed && name !== "Repositories" ? name : `${name} (${tab.shown.length})`;
    tab.button.setAttribute("aria-pressed", name === current);
  }
  for (const facet of ["rule", "repository", "provider"]) {
    drawChart(facet, tabs.get("Findings").shown, view, hasFailed ? "Not checked." : "No findings.");
  }
  const { shown, card, isTable } = tabs.get(current);
  const cards = shown.slice(0, limit).map((entry) => card(entry));
  byId("notices").replaceChildren(...notices(chosen, current).map((text) => element("article", "error", text)));
  if (cards.length === 0) byId("list").replaceChildren(element("p", "faint", hasFailed ? "" : "Nothing to show."));
  else byId("list").replaceChildren(...(isTable ? [table(cards)] : cards));
  byId("more").hidden = shown.length <= limit;
  return cards;
}

for (const facet of FACETS) {
  const values = new Set([...tabs.values()].flatMap(({ entries }) => entries.map((entry) => entry[facet])));
  const sorted = facet === "severity" ? LEVELS : [...values].filter(Boolean).sort();
  filters[facet].append(new Option("All", ""), ...sorted.map((value) => new Option(printable(value), value)));
}
for (const [name, tab] of tabs) {
  tab.button = byId("tabs").appendChild(element("button", ""));
  tab.button.addEventListener("click", () => changeView({ tab: name === "Findings" ? "" : name }));
}
for (const { repository, error, report, no_base: noBase } of audit.repositories) {
  const remark = report ? noBase && ` has no base, so its edits were not checked: ${noBase}` : ` was not checked: ${error}`;
  if (remark) byId("failures").append(element("li", "", element("b", "", repository), remark));
}
byId("settings").append(printable(audit.summary.settings.join("; ")));
byId("filters").addEventListener("input", ({ target }) => changeView({ [target.name]: target.value }));
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("clear").addEventListener("click", () => changeView(Object.fromEntries([...FACETS, "text"].map((key) => [key, ""]))));
byId("more").addEventListener("click", () => {
  limit += PAGE_SIZE;
  // The button may be gone now, and reading goes on at the first new entry.
  const next = draw()[limit - PAGE_SIZE];
  next.tabIndex = -1;
  next.focus();
});
window.addEventListener("hashchange", () => {
  [limit, isTyping] = [PAGE_SIZE, false];
  draw();
});
draw();
