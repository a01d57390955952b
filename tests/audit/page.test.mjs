// The HTML report in headless Chromium. `.ci/audit-page` runs this.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, beforeEach, test } from "node:test";
import { pathToFileURL } from "node:url";

const { chromium } = createRequire(import.meta.url)("playwright-core");
const MARKUP = "</script><img src=x><b id=planted>[";
const folder = mkdtempSync(join(tmpdir(), "pulint-page-"));
const url = pathToFileURL(join(folder, "audit.html")).href;
const [complaints, requests] = [[], new Set()];
let browser, page;

const instance = (paths) => `new aws.ec2.Instance("web", { ami: "a" }, { ignoreChanges: [${paths}] });\n`;
const aws = 'import * as aws from "@pulumi/aws";\n';
const files = {
  "one/index.ts": aws + instance(`"${MARKUP}", unknown()`) + "// pulint: ignore[malformed-path] kept on purpose\n" + instance('"b["'),
  "<i id=planted>/index.ts": 'import * as gcp from "@pulumi/gcp";\nnew gcp.storage.Bucket("b", {}, { ignoreChanges: ["lables"] });\n',
  "many/index.ts": aws + Array.from({ length: 120 }, (_, number) => instance(`"a${number}["`)).join(""),
  "broken/pulint.toml": "[",
};
const texts = (selector) => page.locator(selector).allTextContents();

before(async () => {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const run = spawnSync(process.env.PULINT, ["audit", "--checkouts", ".", "--format", "html", "-o", "audit.html"], { cwd: folder });
  assert.equal(run.status, 2, String(run.stderr));
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
  page = await browser.newPage();
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("request", (request) => requests.add(request.url()));
});
beforeEach(() => page.goto(url));
after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

test("the charts hold the totals", async () => {
  assert.deepEqual(await texts("#by-rule button"), ["malformed-path121", "unknown-property1"]);
  assert.deepEqual(await texts("#by-provider button"), ["aws121", "gcp1"]);
  assert.deepEqual(await texts("#by-repository button b"), ["120", "1", "1"]);
  assert.ok((await page.locator("#by-rule i.error").first().boundingBox()).width > 20);
});

test("bars, choices and text filter the list", async () => {
  await page.click("#by-provider button:has-text('gcp')");
  assert.deepEqual(await texts("pre:first-of-type mark"), ['"lables"']);
  await page.click("#clear");
  await page.selectOption("[name=repository]", "many");
  assert.equal(await page.locator("article").count(), 100);
  await page.click("#more");
  assert.equal(await page.locator("article").count(), 120);
  await page.fill("[name=text]", "A77[");
  assert.deepEqual(await texts("pre:first-of-type mark"), ['"a77["']);
});

test("what failed, was suppressed or was unchecked is shown", async () => {
  assert.match(await page.textContent("#failures"), /broken was not checked: pulint.toml:1/);
  assert.match(await page.textContent("#summary"), /Not checked: edits/);
  await page.click("text=Suppressed (1)");
  assert.match(await page.textContent("#list"), /Suppressed by comment: kept on purpose/);
  await page.click("text=Unchecked (1)");
  assert.match(await page.textContent("#list"), /one · index.ts:2/);
  await page.click("text=Repositories (4)");
  assert.equal(await page.locator("article").count(), 4);
});

test("a repository's text stays text, and the page loads nothing else", async () => {
  await page.selectOption("[name=repository]", "one");
  assert.deepEqual(await texts("pre:first-of-type mark"), [`"${MARKUP}"`]);
  await page.click("#clear");
  assert.equal(await page.locator("#planted, img").count(), 0);
  assert.deepEqual([complaints, [...requests]], [[], [url]]);
});

test("the policy refuses any other script", async () => {
  await assert.rejects(page.addScriptTag({ content: "document.title = 'ran'" }));
  assert.equal(await page.title(), "pulint audit");
});

test("a Terraform finding counts for its provider", async () => {
  mkdirSync(join(folder, "module"));
  writeFileSync(join(folder, "module/main.tf"), 'resource "google_storage_bucket" "b" {\nlifecycle {\nignore_changes = [a[*].b]\n}\n}\n');
  spawnSync(process.env.PULINT, ["audit", "module", "--format", "html", "-o", "module.html"], { cwd: folder });
  await page.goto(pathToFileURL(join(folder, "module.html")).href);
  assert.deepEqual(await texts("#by-provider button"), ["google1"]);
});
