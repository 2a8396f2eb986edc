import { createHash } from "node:crypto";
import { join } from "node:path";
import { NEVER_MS, type SignInFormat, writePrivate } from "./sign-in.ts";

const TOKEN_PREFIX = "made-up-access-";

export function nameInClaudeToken(token: string): string | undefined {
  return token.split(TOKEN_PREFIX)[1];
}

function uuidFrom(seed: string): string {
  const hex = createHash("sha256").update(seed).digest("hex");
  return `${hex.slice(0, 8)}-0000-4000-8000-${hex.slice(8, 20)}`;
}

export const claudeSignIn: SignInFormat = {
  provider: "claude",
  variable: "CLAUDE_CONFIG_DIR",
  defaultDir: ".claude",
  defaultPlan: "max",
  tokenFile: ".credentials.json",

  write({ name, email, plan }, { home, dir, project }) {
    writePrivate(join(dir ?? join(home, this.defaultDir), this.tokenFile), {
      claudeAiOauth: {
        accessToken: TOKEN_PREFIX + name,
        refreshToken: `made-up-refresh-${name}`,
        expiresAt: NEVER_MS,
        scopes: ["user:inference", "user:profile"],
        subscriptionType: plan,
        rateLimitTier: plan === "max" ? "default_claude_max_20x" : "default_claude_ai",
      },
    });

    // The default account keeps this file beside its directory. With fewer fields under
    // `oauthAccount`, the CLI would fetch the profile.
    writePrivate(join(dir ?? home, ".claude.json"), {
      hasCompletedOnboarding: true,
      projects: { [project]: { hasTrustDialogAccepted: true } },
      oauthAccount: {
        emailAddress: email,
        accountUuid: uuidFrom(`account ${name}`),
        organizationUuid: uuidFrom(`organization ${name}`),
        organizationName: `${email}'s Organization`,
        billingType: "stripe_subscription",
        accountCreatedAt: "2026-01-01T00:00:00Z",
        subscriptionCreatedAt: "2026-01-01T00:00:00Z",
        ccOnboardingFlags: {},
        profileFetchedAt: NEVER_MS,
      },
    });
  },
};
