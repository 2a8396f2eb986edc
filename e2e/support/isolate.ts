import { mkdtempSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { REPO, SYSTEM_PATH } from "./paths.ts";

/** What the test runners, the display and Windows itself need. */
const KEPT =
  /^(VITEST.*|PW_.*|PWDEBUG|PWTEST_.*|PLAYWRIGHT_.*|TEST_\w+_INDEX|SPILLWAY_TEST_(MAC_LIKE|NODE|DISPLAYS|ROUNDS)|NODE_ENV|MODE|DEV|PROD|SSR|BASE_URL|CI|DEBUG|TERM|(NO|FORCE)_COLOR|DISPLAY|XAUTHORITY|TMPDIR|TE?MP|SystemRoot|ComSpec|PATHEXT)$/i;

/**
 * Empties this process's environment and gives it a throwaway home, so that no test can reach the
 * developer's own sign-ins. Returns the function that removes that home.
 */
export function isolateProcess(): () => void {
  const { env } = process;
  const home = mkdtempSync(join(tmpdir(), "spillway-home-"));
  if (env.DISPLAY) env.XAUTHORITY ??= join(homedir(), ".Xauthority");

  for (const name of Object.keys(env)) {
    if (!KEPT.test(name)) delete env[name];
  }
  env.HOME = home;
  env.PATH = [join(REPO, "node_modules/node/bin"), ...SYSTEM_PATH].join(delimiter);
  if (process.platform === "win32") {
    Object.assign(env, { USERPROFILE: home, APPDATA: home, LOCALAPPDATA: home });
  }
  return () => rmSync(home, { recursive: true, force: true });
}
