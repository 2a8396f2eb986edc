import { unpackedCopilot } from "./real-clis/copilot.ts";
import { unpackedGrok } from "./real-clis/grok.ts";
import { antigravitySignIn } from "./sign-ins/antigravity.ts";
import { claudeSignIn } from "./sign-ins/claude.ts";
import { codexSignIn } from "./sign-ins/codex.ts";
import { copilotSignIn } from "./sign-ins/copilot.ts";
import { cursorSignIn } from "./sign-ins/cursor.ts";
import { grokSignIn } from "./sign-ins/grok.ts";
import { kimiSignIn } from "./sign-ins/kimi.ts";
import { opencodeSignIn } from "./sign-ins/opencode.ts";
import type { SignInFormat } from "./sign-ins/sign-in.ts";
import { antigravityService } from "./stand-in/antigravity.ts";
import { claudeService } from "./stand-in/claude.ts";
import { codexService } from "./stand-in/codex.ts";
import { copilotService } from "./stand-in/copilot.ts";
import { cursorService } from "./stand-in/cursor.ts";
import { grokService } from "./stand-in/grok.ts";
import { kimiService } from "./stand-in/kimi.ts";
import { opencodeService } from "./stand-in/opencode.ts";
import type { Service } from "./stand-in/routes.ts";

/** What the harness knows of one provider. Its fake CLI is `fake-clis/<id>.ts`. */
export interface Maker {
  signIn: SignInFormat;
  service: Service;
  /** For a real CLI that must be unpacked once for all tests. */
  realProgram?: () => string;
}

export const MAKERS = {
  claude: { signIn: claudeSignIn, service: claudeService },
  codex: { signIn: codexSignIn, service: codexService },
  grok: { signIn: grokSignIn, service: grokService, realProgram: unpackedGrok },
  kimi: { signIn: kimiSignIn, service: kimiService },
  cursor: { signIn: cursorSignIn, service: cursorService },
  antigravity: { signIn: antigravitySignIn, service: antigravityService },
  opencode: { signIn: opencodeSignIn, service: opencodeService },
  copilot: { signIn: copilotSignIn, service: copilotService, realProgram: unpackedCopilot },
} satisfies Record<string, Maker>;

export type ProviderName = keyof typeof MAKERS;

export const SERVICES: Service[] = Object.values(MAKERS).map(({ service }) => service);
