// The HTML report as one reads and shares it: its address, its order, the keyboard, a phone, and a large audit.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, beforeEach, test } from "node:test";
import { pathToFileURL } from "node:url";

const { chromium } = createRequire(import.meta.url)("playwright-core");
const folder = mkdtempSync(join(tmpdir(), "pulint-sharing-"));
const address = (name) => pathToFileURL(join(folder, "out", name)).href;
const instance = (path) => `new aws.ec2.Instance("web", { ami: "a" }, { ignoreChanges: ["${path}"] });\n`;
const aws = 'import * as aws from "@pulumi/aws";\n';
const texts = (selector) => page.locator(selector).allTextContents();
const focused = () => page.locator(":focus").textContent({ timeout: 2000 });
const errors = [];
let browser, page;

function write(name, text) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
}

function audit(...args) {
  return spawnSync(process.env.PULINT, ["audit", "--format", "html", ...args], { cwd: join(folder, "out") });
}

before(async () => {
  write("out/.keep", "");
  write("repos/noisy/index.ts", aws + instance("userData").repeat(150));
  write("repos/grave/index.ts", aws + "\n".repeat(10) + instance("instanceTyp"));
  write("repos/broken/pulint.toml", 'schemas = ["missing.json"]');
  write("repos/edited/main.tf", 'resource "aws_s3_bucket" "logs" {\n  bucket = "a"\n}\n');
  const git = (...args) => execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], { cwd: join(folder, "repos/edited") });
  for (const args of [["init", "-q"], ["add", "-A"], ["commit", "-qm", "start"]]) git(...args);
  write("repos/edited/main.tf", 'resource "aws_s3_bucket" "logs" {\n  bucket = "b"\n}\n');
  const gone = pathToFileURL(join(folder, "gone")).href;
  audit("--checkouts", join(folder, "repos"), gone, "--base", "HEAD", "--results", "results.jsonl", "-o", "audit.html");
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
});
beforeEach(async () => {
  await page?.close();
  page = await browser.newPage();
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(address("audit.html"));
});
after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
  assert.deepEqual(errors, []);
});

test("the address holds the view, also after a reload and on the way back", async () => {
  const view = async () => [await page.inputValue("[name=rule]"), await page.inputValue("[name=text]"), await page.locator("#list article").count()];
  await page.selectOption("[name=rule]", "unknown-property");
  await page.locator("[name=text]").pressSequentially("nothing such");
  await page.reload();
  assert.deepEqual(await view(), ["unknown-property", "nothing such", 0]);
  await page.goBack();
  await page.locator("#list article").waitFor();
  assert.deepEqual(await view(), ["unknown-property", "", 1]);
  await page.goBack();
  await page.locator("#more").waitFor();
  assert.deepEqual(await view(), ["", "", 100]);
  await page.goto(`${address("audit.html")}#tab=Repositories&repository=grave`);
  await page.locator("#list article:has-text('Errors: 1.')").waitFor();
});

test("a finding opens its rule's page in place", async () => {
  await page.click("summary:has-text('What unknown-property means')");
  await page.locator("details[open] h2:has-text('Why it matters')").waitFor();
});

test("a repository that failed, or has no base, shows its cause", async () => {
  await page.selectOption("[name=repository]", "broken");
  assert.match(await page.textContent("#notices"), /broken was not checked: .*missing\.json/);
  assert.doesNotMatch(await page.locator("body").innerText(), /No findings|Nothing to show|Findings \(0\)/);
  await page.selectOption("[name=repository]", "grave");
  assert.match(await page.textContent("#notices"), /edits of grave were not checked: not a git repository/);
});

test("the worst repository comes first", async () => {
  assert.deepEqual(await texts("#by-repository button span:first-child"), ["grave", "edited", "noisy"]);
});

test("a search finds a place, and words of the help", async () => {
  for (const text of ["index.ts:12 grave", "mean instanceType"]) {
    await page.fill("[name=text]", text);
    assert.deepEqual(await texts("#list article b"), ["error[unknown-property] "], text);
  }
});

test("the keyboard keeps its place", async () => {
  for (const name of ["noisy", "noisy"]) {
    await page.click(`#by-repository button:has-text('${name}')`);
    assert.match(await focused(), /^noisy/);
  }
  await page.click("#more");
  assert.match(await focused(), /^info\[unset-ignore]/);
  await page.focus("[name=severity]");
  await page.keyboard.press("ArrowDown");
  assert.equal(await page.locator(":focus").inputValue(), "error");
  await page.click("#clear");
  assert.equal(await focused(), "Clear");
});

test("every tab fits a phone", async () => {
  await page.setViewportSize({ width: 320, height: 640 });
  await page.click("summary");
  for (const tab of await page.locator("#tabs button").all()) {
    assert.ok((await page.evaluate("document.documentElement.scrollWidth")) <= 320);
    await tab.click();
  }
  assert.ok((await page.evaluate("document.documentElement.scrollWidth")) <= 320);
});

test("the page has a date and no local path", async () => {
  assert.match(await page.textContent("#date"), /^Checked on \d{4}-\d\d-\d\d\.$/);
  assert.deepEqual((await texts("[name=repository] option")).slice(1), ["broken", "edited", "gone", "grave", "noisy"]);
  assert.ok(!readFileSync(join(folder, "out/audit.html"), "utf8").includes("pulint-sharing-"));
});

test("the deployment and the data without protection are tables", async () => {
  await page.click("text=Deployment (1)");
  const resource = ["edited", ". (Terraform)", "aws_s3_bucket.logs", "aws_s3_bucket", "main.tf:1"];
  assert.deepEqual(await texts("td"), ["replace", ...resource, "data lost"]);
  await page.click("text=Unprotected (1)");
  assert.deepEqual(await texts("td"), [...resource, "none"]);
});

test("500 repositories with 20,000 findings are drawn a part at a time", async () => {
  const rows = readFileSync(join(folder, "out/results.jsonl"), "utf8").trim().split("\n");
  const row = rows.map((line) => JSON.parse(line)).find(({ source }) => source?.endsWith("noisy"));
  row.report.findings.length = 40;
  const copy = (_, number) => JSON.stringify({ ...row, repository: `team/r${number}`, source: `r${number}` });
  write("out/large.jsonl", Array.from({ length: 500 }, copy).join("\n"));
  audit("--merge", "large.jsonl", "-o", "large.html");
  await page.goto(address("large.html"));
  await page.locator("text=Findings (20000)").waitFor();
  assert.ok((await page.locator("*").count()) < 10_000);
  await page.fill("[name=text]", "team/r499");
  assert.equal(await page.locator("#list article").count(), 40);
});
