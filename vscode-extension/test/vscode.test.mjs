// One user's session in VS Code, in order. `.ci/editors` runs this.
import assert from "node:assert/strict";
import { chmodSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { Workbench } from "./workbench.mjs";

const PROGRAM = `import * as aws from "@pulumi/aws";

new aws.ecs.Service("api", {
    desiredCount: 2,
    taskDefinition: "api:7",
    tags: { team: "payments" },
}, {
    ignoreChanges: ["desired_count"],
});
`;
const PROBLEM = ".markers-panel .monaco-list-row";
const SUGGESTION = ".suggest-widget .monaco-list-row";
const NO_PROBLEMS = '[id="status.problems"][aria-label^="No Problems"]';
const code = new Workbench();
const setPath = (path) => code.write(".vscode/settings.json", JSON.stringify({ "pulint.path": path }));
const line = (text) => code.find(".editor-instance .view-line", text);
let page;

/** Puts the cursor before the `],` that ends the option's line. */
async function goToEndOfList() {
  await (await line("ignoreChanges")).click();
  for (const key of ["End", "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
}

before(async () => {
  code.write("Pulumi.yaml", "name: infra\nruntime: nodejs\n");
  code.write("index.ts", PROGRAM);
  setPath("");
  await code.start();
  page = code.page;
  await code.open("index.ts");
});

// A picture of each step, to see why one failed.
afterEach(({ name }) => page?.screenshot({ path: fileURLToPath(new URL(`../../target/vscode-steps/${name}.png`, import.meta.url)) }));

after(() => code.stop());

test("stays off until the workspace is trusted", async () => {
  const item = await code.status("pulint: off");
  await page.locator(NO_PROBLEMS).waitFor();
  await item.click();
  await page.getByRole("button", { name: /^Trust\b/ }).first().click();
  await code.status("pulint: 1 finding");
  await code.run("View: Close All Editors");
  await code.open("index.ts");
});

test("lists the finding in Problems", async () => {
  await code.run("View: Toggle Primary Side Bar Visibility");
  await page.locator('[id="status.problems"]').click();
  const row = await code.find(PROBLEM, "desired_count");
  assert.match(await row.textContent(), /pulint.*unknown-property.*Ln 8, Col 2[12]/);
});

test("offers a completion on the opening quote, and inserts it", async () => {
  await goToEndOfList();
  await page.keyboard.type(', "');
  await code.find(SUGGESTION, "tags");
  await page.keyboard.type("taskD");
  await code.find(`${SUGGESTION}.focused`, "taskDefinition");
  await page.keyboard.press("Enter");
  await line(/\["desired_count",\s"taskDefinition"\],/);
});

test("applies the quick fix, which leaves no problems", async () => {
  await (await code.find(PROBLEM, "desired_count")).dblclick();
  await code.status("pulint: 1 finding");
  await code.applyQuickFix("desiredCount");
  await line(/\["desiredCount",\s"taskDefinition"\],/);
  await page.locator(NO_PROBLEMS).waitFor();
  await code.status(/pulint: 0 findings$/);
  assert.equal(readFileSync(join(code.workspace, "index.ts"), "utf8"), PROGRAM, "all of this was in an unsaved buffer");
});

test("counts a place that it cannot check", async () => {
  await goToEndOfList();
  await page.keyboard.insertText(", process.env.IGNORED");
  await code.status("pulint: 0 findings, 1 unchecked");
});

test("says so when the setting names another program", async () => {
  // Unlike pop-ups, this list shows every message.
  await code.run("Notifications: Show Notifications");
  setPath("git");
  await code.find(".notification-list-item", "git is not pulint");
  await code.status("pulint: not running");
});

test("says so when the server keeps crashing", async () => {
  code.write("crash", '#!/bin/sh\n[ "$1" = --version ] && echo pulint 0.0.0\n');
  chmodSync(join(code.workspace, "crash"), 0o755);
  setPath("./crash");
  await code.find(".notification-list-item", "The pulint server keeps crashing");
  await code.status("pulint: not running");
});

test("says so when the binary is missing", async () => {
  setPath("bin/pulint");
  await code.find(".notification-list-item", `The pulint binary was not found: ${code.workspace}/bin/pulint`);
  await code.status("pulint: not running");
});

test("the restart command finds the binary once it is there, and resends the unsaved buffer", async () => {
  mkdirSync(join(code.workspace, "bin"));
  symlinkSync(process.env.PULINT, join(code.workspace, "bin/pulint"));
  await code.run("Notifications: Clear All Notifications");
  await code.run("pulint: Restart Server");
  await code.status("pulint: 0 findings, 1 unchecked");
  await code.run("pulint: Show Output");
  await code.find(".part.panel .view-lines", /Starting\spulint\s[\d.]+\sfrom\s\S+infra\/bin\/pulint/);
});

test("sends an unsaved Terraform file, which is plain text without a Terraform extension", async () => {
  code.write("main.tf", "");
  await code.run("View: Show Explorer");
  await code.open("main.tf");
  await page.locator(".editor-instance .view-lines").click();
  await page.keyboard.insertText('resource "aws_instance" "web" {\nlifecycle {\nignore_changes = [instance_typo]'); // The editor closes the blocks.
  // Reported or listed as unchecked: either shows that the server was given the buffer.
  await code.status(/1 finding, 1 unchecked|0 findings, 2 unchecked/);
});

test("claims no result when no file is open", async () => {
  for (const name of ["main.tf", "index.ts"]) {
    await code.find(".tab.active", name);
    await code.run("View: Revert and Close Editor");
  }
  await code.status("pulint: ready");
  await code.run("pulint: Restart Server");
  await code.status("pulint: ready");
});
