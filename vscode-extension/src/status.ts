// The status bar item. It tells "nothing found" apart from "nothing checked".
import { StatusBarAlignment, ThemeColor, window } from "vscode";

/** The parameters of the server's `pulint/status` notification. */
export interface CheckStatus {
  files: number;
  findings: number;
  unchecked: number;
  error: string | null;
}

export class StatusItem {
  private readonly item = window.createStatusBarItem("status", StatusBarAlignment.Left);

  constructor() {
    this.item.name = "pulint";
  }

  untrusted(): void {
    this.show("$(shield) pulint: off", "pulint starts once you trust this workspace.", "workbench.trust.manage");
  }

  starting(): void {
    this.show("$(sync~spin) pulint", "Starting.", "pulint.showOutput");
  }

  /** The server checks open files only, so its first check may be a long time coming. */
  ready(): void {
    this.show("pulint: ready", "Open a program to check it.", "pulint.showOutput");
  }

  stopped(reason: string): void {
    this.showFailure("not running", `${reason} Click to restart.`, "pulint.restart");
  }

  checked({ files, findings, unchecked, error }: CheckStatus): void {
    if (error !== null) {
      this.showFailure("check failed", error, "pulint.showOutput");
      return;
    }
    if (files === 0) {
      this.ready();
      return;
    }
    const counts = [findings === 1 ? "1 finding" : `${String(findings)} findings`];
    let tooltip = "Counts the open files. Click to show Problems.";
    if (unchecked > 0) {
      counts.push(`${String(unchecked)} unchecked`);
      tooltip += " Unchecked places are not listed there: they have a dotted underline in the editor.";
    }
    const icon = findings + unchecked === 0 ? "$(check) " : "";
    this.show(`${icon}pulint: ${counts.join(", ")}`, tooltip, "workbench.actions.view.problems");
  }

  dispose(): void {
    this.item.dispose();
  }

  private showFailure(state: string, tooltip: string, command: string): void {
    this.show(`$(error) pulint: ${state}`, tooltip, command);
    this.item.backgroundColor = new ThemeColor("statusBarItem.errorBackground");
  }

  private show(text: string, tooltip: string, command: string): void {
    this.item.text = text;
    this.item.tooltip = tooltip;
    this.item.command = command;
    this.item.backgroundColor = undefined;
    this.item.show();
  }
}
