// Real VS Code for the tests: code-server with the packaged extension, shown in headless Chromium.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const VSIX = fileURLToPath(new URL("../pulint.vsix", import.meta.url));
const PATIENCE_MS = 90_000;
const SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "workbench.enableExperiments": false,
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.activityBar.location": "hidden",
  "chat.disableAIFeatures": true,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  // The provider's package is not installed, and only pulint may fill Problems and the suggestions.
  "typescript.validate.enable": false,
  "typescript.suggest.enabled": false,
  "editor.wordBasedSuggestions": "off",
  "editor.minimap.enabled": false,
  "breadcrumbs.enabled": false,
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
};

export class Workbench {
  folder = mkdtempSync(join(tmpdir(), "pulint-vscode-"));
  workspace = join(this.folder, "infra");

  /** @param {Record<string, unknown>} settings of the user, besides the usual ones */
  constructor(settings = {}) {
    this.settings = { ...SETTINGS, ...settings };
  }

  /** @param {string} name relative to the workspace @param {string} text */
  write(name, text) {
    const path = join(this.workspace, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }

  async start() {
    const address = await this.#serve();
    this.browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
    const context = await this.browser.newContext({ serviceWorkers: "block", viewport: { width: 1000, height: 520 }, locale: "en-US" });
    await context.route((url) => url.hostname !== "127.0.0.1", (route) => route.abort());
    this.page = await context.newPage();
    this.page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? PATIENCE_MS));
    await this.page.goto(`${address}?folder=${this.workspace}`, { timeout: PATIENCE_MS });
    await this.page.locator(".explorer-item").first().waitFor({ timeout: PATIENCE_MS });
  }

  /** @returns {Promise<string>} the address that code-server listens on */
  async #serve() {
    const launcher = process.env.CODE_SERVER;
    const data = join(this.folder, "data");
    mkdirSync(join(data, "User"), { recursive: true });
    writeFileSync(join(data, "User", "settings.json"), JSON.stringify(this.settings));
    const folders = ["--user-data-dir", data, "--extensions-dir", join(this.folder, "extensions")];
    const env = {
      ...process.env,
      // The launcher takes `node` from PATH, and extensions start only under the one that came with it.
      PATH: dirname(launcher) + delimiter + process.env.PATH,
      EXTENSIONS_GALLERY: "{}",
      XDG_CONFIG_HOME: this.folder,
      XDG_DATA_HOME: this.folder,
    };
    execFileSync(launcher, [...folders, "--install-extension", VSIX], { env });
    const options = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    this.server = spawn(launcher, [...folders, ...options], { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
    const lines = createInterface(this.server.stdout);
    return new Promise((resolve, reject) => {
      lines.on("line", (line) => {
        const address = /listening on (http:\S+)/.exec(line);
        if (address) resolve(address[1]);
      });
      lines.on("close", () => reject(new Error("code-server ended before it listened")));
    });
  }

  async stop() {
    await this.browser?.close();
    if (this.server?.exitCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
      await once(this.server, "exit");
    }
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Waits for an element. @param {string} selector @param {string | RegExp} hasText */
  async find(selector, hasText) {
    const element = this.page.locator(selector, { hasText }).filter({ visible: true }).first();
    await element.waitFor();
    return element;
  }

  /** @param {string | RegExp} text what pulint's status item must come to say */
  status(text) {
    return this.find('[id="pulint.pulint.status"]', text);
  }

  /**
   * VS Code drops a menu or a hover if the cursor, the problems or the settings change meanwhile.
   * @param {() => Promise<unknown>} ask @param {string} selector @param {string} hasText
   */
  async askUntil(ask, selector, hasText) {
    const answer = this.page.locator(selector, { hasText }).filter({ visible: true }).first();
    for (let triesLeft = 20; ; triesLeft--) {
      await ask();
      try {
        return await answer.waitFor({ timeout: 3000 });
      } catch (error) {
        if (triesLeft === 0) throw error;
      }
    }
  }

  /** @param {string} title of the first quick fix at the cursor */
  async applyQuickFix(title) {
    const openMenu = async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+.");
    };
    await this.askUntil(openMenu, ".action-widget .monaco-list-row.focused", title);
    await this.page.keyboard.press("Enter");
  }

  /** @param {string} title of a command in the palette */
  async run(title) {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(`>${title}`);
    await (await this.find(".quick-input-list .monaco-list-row", title)).click();
  }

  /** @param {string} name of a file at the top of the workspace */
  async open(name) {
    await (await this.find(".explorer-item", name)).dblclick();
    await this.find(".tab.active", name);
  }
}
