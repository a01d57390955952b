// Builds pulint.vsix for this machine's platform. PULINT names a ready binary to bundle in place of a release build.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

/** @returns {string} the path of the binary, wherever cargo's settings put it */
function buildRelease() {
  const args = ["build", "--release", "--locked", "--package", "pulint", "--message-format=json-render-diagnostics"];
  const messages = execFileSync("cargo", args, { cwd: "..", encoding: "utf8", maxBuffer: Infinity, stdio: ["ignore", "pipe", "inherit"] });
  return messages.trim().split("\n").map((line) => JSON.parse(line)).findLast((message) => message.executable).executable;
}

/** @param {string[]} inputs the files in the bundle @returns {string} the licences of their packages */
function licencesOf(inputs) {
  const folders = new Set(inputs.flatMap((input) => input.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  return [...folders].sort().flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => /^licen[cs]e/i.test(name))
      .map((name) => `== ${folder.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, name), "utf8")}`),
  ).join("\n");
}

// npm changes folder before it runs a script; INIT_CWD is where the user was.
const ready = process.env.PULINT && resolve(process.env.INIT_CWD ?? ".", process.env.PULINT);
if (ready && !existsSync(ready)) {
  console.error(`PULINT names ${ready}, which does not exist.`);
  process.exit(1);
}
process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const binary = ready || buildRelease();

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist/bin", { recursive: true });
const bundled = join("dist/bin", process.platform === "win32" ? "pulint.exe" : "pulint");
copyFileSync(binary, bundled);
chmodSync(bundled, 0o755);

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  metafile: true,
});
writeFileSync("dist/THIRD-PARTY", licencesOf(Object.keys(metafile.inputs)));
for (const name of ["LICENSE", "NOTICE"]) copyFileSync(join("..", name), join("dist", name));

await createVSIX({
  packagePath: "pulint.vsix",
  // The binary runs on one platform only.
  target: `${process.platform}-${process.arch}`,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
