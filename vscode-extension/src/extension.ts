// The entry points that VS Code calls.
import { commands, window, workspace, type ExtensionContext } from "vscode";
import { chooseBase, PlanView } from "./plan";
import { Server } from "./server";
import { StatusItem } from "./status";

let running: Server | undefined;

export function activate(context: ExtensionContext): void {
  const output = window.createOutputChannel("pulint", { log: true });
  const status = new StatusItem();
  const plan: PlanView = new PlanView(() => server.plan());
  const server = new Server(context.extensionPath, output, status, () => {
    plan.refresh();
  });
  running = server;

  context.subscriptions.push(
    output,
    status,
    plan,
    commands.registerCommand("pulint.chooseBase", chooseBase),
    commands.registerCommand("pulint.restart", () => server.restart()),
    commands.registerCommand("pulint.showOutput", () => {
      output.show();
    }),
    workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("pulint.path")) {
        void server.restart();
      } else if (change.affectsConfiguration("pulint.base")) {
        void server.sendBase();
      }
    }),
  );
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
