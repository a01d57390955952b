// The entry points that VS Code calls.
import { commands, window, workspace, type ExtensionContext } from "vscode";
import { Server } from "./server";
import { StatusItem } from "./status";

let running: Server | undefined;

export function activate(context: ExtensionContext): void {
  const output = window.createOutputChannel("pulint", { log: true });
  const status = new StatusItem();
  const server = new Server(context.extensionPath, output, status);
  running = server;

  context.subscriptions.push(
    output,
    status,
    commands.registerCommand("pulint.restart", () => server.restart()),
    commands.registerCommand("pulint.showOutput", () => {
      output.show();
    }),
    workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("pulint.path")) {
        void server.restart();
      }
    }),
  );
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
