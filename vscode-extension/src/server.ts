// Starts, stops and watches `pulint server`.
import { commands, window, workspace, type LogOutputChannel } from "vscode";
import { LanguageClient, NotificationType, RevealOutputChannelOn, State } from "vscode-languageclient/node";
import { findBinary } from "./binary";
import type { CheckStatus, StatusItem } from "./status";

const STATUS = new NotificationType<CheckStatus>("pulint/status");
const LANGUAGES = [
  ...["typescript", "typescriptreact", "javascript", "javascriptreact"],
  ...["yaml", "json", "python", "terraform", "opentofu", "hcl"],
];
const DOCUMENTS = [
  ...LANGUAGES.map((language) => ({ scheme: "file", language })),
  // Without a Terraform extension these files are plain text.
  { scheme: "file", pattern: "**/*.{tf,tofu,tfvars}" },
];

export class Server {
  private client: LanguageClient | undefined;
  /** Starts and stops take turns, so that quick restarts never leave two servers running. */
  private queue: Promise<void> = Promise.resolve();

  constructor(
    private readonly extensionPath: string,
    private readonly output: LogOutputChannel,
    private readonly status: StatusItem,
  ) {}

  restart(): Promise<void> {
    this.queue = this.stop()
      .then(() => this.start())
      .catch((error: unknown) => {
        this.reportFailure(error);
      });
    return this.queue;
  }

  stop(): Promise<void> {
    this.queue = this.queue.then(async () => {
      const client = this.client;
      this.client = undefined;
      try {
        await client?.dispose();
      } catch (error) {
        this.output.warn("The server did not stop cleanly.", error);
      }
    });
    return this.queue;
  }

  private async start(): Promise<void> {
    if (!workspace.isTrusted) {
      this.output.info("Not starting: the workspace is not trusted.");
      this.status.untrusted();
      return;
    }
    this.status.starting();
    const { command, version } = await findBinary(this.extensionPath);
    this.output.info(`Starting ${version} from ${command}`);

    const client = new LanguageClient(
      "pulint",
      { command, args: ["server"] },
      { documentSelector: DOCUMENTS, outputChannel: this.output, revealOutputChannelOn: RevealOutputChannelOn.Never },
    );
    this.client = client;
    client.onNotification(STATUS, (status) => {
      if (status.error !== null) {
        this.output.error(status.error);
      }
      this.status.checked(status);
    });
    // The client restarts a crashed server a few times by itself.
    client.onDidChangeState(({ newState }) => {
      if (this.client !== client) {
        return;
      }
      if (newState === State.Starting) {
        this.status.starting();
      } else if (newState !== State.Running) {
        this.status.stopped("The server has stopped.");
      }
    });
    await client.start();
  }

  private reportFailure(error: unknown): void {
    const message = error instanceof Error ? error.message : String(error);
    this.output.error(message, error instanceof Error ? (error.cause ?? "") : "");
    this.status.stopped(message);
    // Not awaited: a message that nobody dismisses must not hold up the next restart.
    void window.showErrorMessage(message, "Open Settings", "Show Output").then((choice) => {
      if (choice === "Open Settings") {
        void commands.executeCommand("workbench.action.openSettings", "pulint.path");
      } else if (choice === "Show Output") {
        this.output.show();
      }
    });
  }
}
