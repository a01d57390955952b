// Starts, stops and watches `pulint server`.
import { setTimeout } from "node:timers/promises";
import { commands, window, workspace, type LogOutputChannel } from "vscode";
import { CloseAction, LanguageClient, NotificationType, RevealOutputChannelOn, State, type ErrorHandler } from "vscode-languageclient/node";
import { findBinary } from "./binary";
import { chosenBase, type PlanNode } from "./plan";
import type { CheckStatus, StatusItem } from "./status";

const STATUS = new NotificationType<CheckStatus>("pulint/status");
const START_TIMEOUT_MS = 30_000;
const LANGUAGES = [
  ...["typescript", "typescriptreact", "javascript", "javascriptreact"],
  ...["yaml", "json", "python", "go", "csharp", "java", "terraform", "opentofu", "hcl"],
];
const DOCUMENTS = [
  ...LANGUAGES.map((language) => ({ scheme: "file", language })),
  // Without a Terraform extension these files are plain text.
  { scheme: "file", pattern: "**/*.{tf,tofu,tfvars,hcl}" },
  // Not checked, but the server marks their options and edits as unchecked.
  { scheme: "file", pattern: "**/*.{go,cs,fs,fsx,vb,java,kt,scala,sc,csproj,fsproj,vbproj,gradle,kts,sbt}" },
  { scheme: "file", pattern: "**/{go.mod,pom.xml}" },
];

/** The library shows several pop-ups of protocol detail for one crash. They go to the log, and `Server` tells the user. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** The server's command `pulint.approve` takes a reason, which only the client can ask for. */
async function withReason(command: string, args: unknown[], next: (command: string, args: unknown[]) => unknown): Promise<unknown> {
  const reason = await window.showInputBox({
    title: "Approve this edit, once",
    prompt: "Why is it intended? Reviewers see this beside the step.",
    validateInput: (text) => (text.trim() === "" ? "Give a reason." : undefined),
  });
  if (reason === undefined) {
    return undefined;
  }
  try {
    return await next(command, [{ ...(args[0] as object), reason }]);
  } catch (error) {
    return window.showErrorMessage(`Nothing was approved: ${error instanceof Error ? error.message : String(error)}`);
  }
}

export class Server {
  private client: LanguageClient | undefined;
  /** Starts and stops take turns, so that quick restarts never leave two servers running. */
  private queue: Promise<void> = Promise.resolve();

  constructor(
    private readonly extensionPath: string,
    private readonly output: LogOutputChannel,
    private readonly status: StatusItem,
    /** Called when the plan may have changed. */
    private readonly onChange: () => void,
  ) {}

  async plan(): Promise<PlanNode[]> {
    await this.queue;
    if (!this.client?.isRunning()) {
      throw new Error(workspace.isTrusted ? "pulint is not running" : "the workspace is not trusted");
    }
    return this.client.sendRequest<PlanNode[]>("pulint/plan", {});
  }

  async sendBase(): Promise<void> {
    await this.queue;
    if (this.client?.isRunning()) {
      await this.client.sendNotification("workspace/didChangeConfiguration", { settings: { pulint: { base: chosenBase() } } });
    }
    this.onChange();
  }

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

    const errorHandler: ErrorHandler = {
      error: (...details) => restarter.error(...details),
      closed: async () => {
        if (this.client !== client) {
          return { action: CloseAction.DoNotRestart };
        }
        const result = await restarter.closed();
        if (result.action === CloseAction.DoNotRestart) {
          this.reportFailure(new Error("The pulint server keeps crashing, so nothing is being checked."));
        }
        return result;
      },
    };
    const client: LanguageClient = new QuietClient(
      "pulint",
      { command, args: ["server"] },
      {
        documentSelector: DOCUMENTS,
        outputChannel: this.output,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        errorHandler,
        initializationOptions: () => ({ base: chosenBase() }),
        middleware: { executeCommand: withReason },
        // Without a handler, the library shows the raw error.
        initializationFailedHandler: () => false,
      },
    );
    // Restarts a crashed server a few times, then gives up.
    const restarter = client.createDefaultErrorHandler();
    this.client = client;
    client.onNotification(STATUS, (status) => {
      if (status.error !== null) {
        this.output.error(status.error);
      }
      this.status.checked(status);
      this.onChange();
    });
    client.onDidChangeState(({ newState }) => {
      if (this.client !== client) {
        return;
      }
      this.onChange();
      if (newState === State.Starting) {
        this.status.starting();
      } else if (newState === State.Running) {
        this.status.ready();
      } else {
        this.status.stopped("The server has stopped.");
      }
    });
    // A server that never answers must not hold up the next restart.
    const deadline = setTimeout(START_TIMEOUT_MS, undefined, { ref: false }).then(() => {
      throw new Error("no answer");
    });
    await Promise.race([client.start(), deadline]).catch((cause: unknown) => {
      throw new Error(`The pulint server did not start: ${command}.`, { cause });
    });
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
