// Chooses the binary to run, and makes sure that it is pulint before the client talks to it.
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { basename, isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import { workspace } from "vscode";

const PROBE_TIMEOUT_MS = 20_000;

export interface Binary {
  command: string;
  version: string;
}

/** Rejects with a message for the user. A bad setting never falls back to the bundled binary, whose findings may differ. */
export async function findBinary(extensionPath: string): Promise<Binary> {
  const setting = workspace.getConfiguration("pulint").get<unknown>("path") ?? "";
  if (typeof setting !== "string") {
    throw new Error("The setting pulint.path must be a string.");
  }
  const bundled = join(extensionPath, "dist", "bin", process.platform === "win32" ? "pulint.exe" : "pulint");
  const command = setting === "" ? bundled : resolveSetting(setting);
  const advice =
    setting === ""
      ? "Reinstall the extension, or set pulint.path."
      : "Correct the setting pulint.path, or clear it to use the bundled binary.";

  let version: string;
  try {
    version = (await promisify(execFile)(command, ["--version"], { timeout: PROBE_TIMEOUT_MS })).stdout.trim();
  } catch (cause) {
    const missing = cause instanceof Error && "code" in cause && cause.code === "ENOENT";
    throw new Error(`The pulint binary ${missing ? "was not found" : "cannot be run"}: ${command}. ${advice}`, { cause });
  }
  if (!version.startsWith("pulint ")) {
    throw new Error(`${command} is not pulint. ${advice}`);
  }
  return { command, version };
}

function resolveSetting(setting: string): string {
  if (/^~[/\\]/.test(setting)) {
    return join(homedir(), setting.slice(2));
  }
  const folder = workspace.workspaceFolders?.[0];
  const isBareName = basename(setting) === setting;
  return isBareName || isAbsolute(setting) || !folder ? setting : join(folder.uri.fsPath, setting);
}
