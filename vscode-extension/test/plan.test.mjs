// One user's edits to a deployed stack, in order. `.ci/editors` runs this; SCREENSHOT names where to save the manual's picture.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { Workbench } from "./workbench.mjs";

const PROGRAM = `import * as aws from "@pulumi/aws";

const data = new aws.ebs.Volume("data", {
    availabilityZone: "us-east-1a",
    size: 100,
});
new aws.ebs.Snapshot("backup", { volumeId: data.id });

new aws.s3.Bucket("exports");
`;
const STEP = ".pane .customview-tree .monaco-list-row";
const code = new Workbench({ "security.workspace.trust.enabled": false, "git.enabled": false, "editor.scrollBeyondLastLine": false });
const line = (text) => code.find(".editor-instance .view-line", text);
const git = (...args) => execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], { cwd: code.workspace });
let page;

/** Types at the end of the last string of a line. @param {string} text of the line @param {string} typed */
async function appendToString(text, typed) {
  // To the right of where the light bulb may be.
  await (await line(text)).click({ position: { x: 80, y: 5 } });
  await page.keyboard.press("End");
  for (let left = text === "exports" ? 3 : 2; left > 0; left--) await page.keyboard.press("ArrowLeft");
  await page.keyboard.type(typed);
}

before(async () => {
  code.write("Pulumi.yaml", "name: billing\nruntime: nodejs\n");
  code.write("Pulumi.prod.yaml", "config: {}\n");
  code.write("index.ts", PROGRAM.replace("100", "50"));
  for (const args of [["init", "-qb", "main"], ["add", "-A"], ["commit", "-qm", "start"], ["checkout", "-qb", "edit"]]) git(...args);
  code.write("index.ts", PROGRAM);
  git("commit", "-qam", "grow");
  await code.start();
  page = code.page;
  await code.open("index.ts");
  await code.status("pulint: 0 findings");
});

afterEach(({ name }) => page?.screenshot({ path: fileURLToPath(new URL(`../../target/vscode-steps/${name}.png`, import.meta.url)) }));

after(() => code.stop());

test("the view has each stack, against the chosen base", async () => {
  await code.run("Explorer: Focus on Deployment Plan View");
  await code.find(STEP, /billing\/prod.*no change/);
  await code.run("pulint: Choose Base");
  await code.find(".quick-input-title", "Plan edits against");
  await page.keyboard.type("main\n");
  await code.find(STEP, /update data.*size 50 -> 100/);
});

test("hover says what an edit would do", async () => {
  await (await line("availabilityZone")).click({ position: { x: 80, y: 5 } });
  await code.askUntil(() => code.run("Show or Focus Hover"), ".monaco-hover", "Editing it replaces the resource");
  await page.keyboard.press("Escape");
});

test("the edited line says what deploying it does, and the view leads to its knock-on", async () => {
  await appendToString("availabilityZone", "x");
  await line(/replaces\sdata\sin\sprod:\sdata\slost/);
  await (await code.find(STEP, "replace backup")).click();
  await code.find('[id="status.editor.selection"]', "Ln 7,");
});

test("a quick fix adds the alias", async () => {
  await appendToString("exports", "-v2");
  await code.find(STEP, "create exports-v2");
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
  await code.applyQuickFix("add the alias");
  await line(/aliases:\s\[\{\sname:\s"exports"\s}]/);
  await code.find(STEP, "move exports-v2");
});

test("a quick fix approves the step, with a reason", async () => {
  await (await line("availabilityZone")).click({ position: { x: 80, y: 5 } });
  await code.applyQuickFix("Approve this edit");
  await code.find(".quick-input-title", "Approve this edit");
  await page.keyboard.type("OPS-412\n");
  await code.status("pulint: 0 findings");
  await code.find(STEP, "approved: OPS-412");
  const folder = join(code.workspace, ".pulint/approved");
  assert.match(readFileSync(join(folder, readdirSync(folder)[0]), "utf8"), /reason = "OPS-412"/);
});
