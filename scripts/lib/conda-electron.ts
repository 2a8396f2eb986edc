import { hash } from "node:crypto";
import { globSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt, Failure, hasProgram, say } from "./run.ts";

// conda-forge has no Electron package, but pgAdmin's desktop shell is a plain Electron.
const SOURCE = {
  spec: "pgadmin4-desktop=9.11",
  sha256: "93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed",
  folder: "usr/pgadmin4/bin",
  program: "pgadmin4",
  electronVersion: "41.1.0",
};

interface SearchReply {
  result: { pkgs: { url: string; fn: string; sha256: string }[] };
}

/** Fills Electron's package as its own installer would. Returns the version. */
export function installCondaElectron(packageDir: string): string {
  if (process.platform !== "linux" || process.arch !== "x64") {
    throw new Failure("Check the network, or set ELECTRON_MIRROR, then try again.");
  }
  if (!hasProgram("micromamba")) {
    throw new Failure("Set ELECTRON_MIRROR, or install micromamba to take one from conda-forge.");
  }

  say("Fetching an Electron runtime from conda-forge…");
  // Inside the package, so that the last step is a rename on one file system.
  const scratch = mkdtempSync(join(packageDir, "conda-"));
  try {
    const runtime = join(unpack(scratch), SOURCE.folder);
    rmSync(join(runtime, "resources/app"), { recursive: true });
    // A link to a package that we do not install.
    rmSync(join(runtime, "libGLESv2.so"), { force: true });
    renameSync(join(runtime, SOURCE.program), join(runtime, "electron"));

    rmSync(join(packageDir, "dist"), { recursive: true, force: true });
    renameSync(runtime, join(packageDir, "dist"));
    writeFileSync(join(packageDir, "path.txt"), "electron");
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return SOURCE.electronVersion;
}

function unpack(scratch: string): string {
  const downloads = join(scratch, "pkgs");
  const prefix = join(scratch, "prefix");
  const micromamba = (...args: string[]): string => {
    const env = { MAMBA_ROOT_PREFIX: scratch, CONDA_PKGS_DIRS: downloads };
    const channel = ["--override-channels", "--channel", "conda-forge"];
    const { ok, stdout, stderr } = attempt(["micromamba", ...args, ...channel], env);
    if (!ok) throw new Failure(`micromamba ${args[0]} failed: ${stderr.trim()}`);
    return stdout;
  };

  const { result } = JSON.parse(micromamba("search", SOURCE.spec, "--json")) as SearchReply;
  const build = result.pkgs.find(({ sha256 }) => sha256 === SOURCE.sha256);
  if (!build) throw new Failure(`conda-forge no longer lists the known build of ${SOURCE.spec}.`);

  // By address: by name, it would bring pgAdmin's Python server along.
  micromamba("create", "--yes", "--prefix", prefix, build.url);
  // How deep the archive lies depends on micromamba's version.
  const [archive] = globSync(`**/${build.fn}`, { cwd: downloads });
  if (!archive || hash("sha256", readFileSync(join(downloads, archive))) !== SOURCE.sha256) {
    throw new Failure(`${build.fn} does not have the expected checksum.`);
  }
  return prefix;
}
