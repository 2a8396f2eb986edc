import type { ReactNode } from "react";
import { useSigningIn } from "../settings/accounts/signing-in.ts";
import { useNavigation } from "./navigation.ts";
import { onDemand } from "./on-demand.tsx";

const UsagePanel = onDemand(() => import("../usage/usage-panel.tsx"));
const RulesWindow = onDemand(() => import("../rules/rules-window.tsx"));
const SignInDialog = onDemand(() => import("../settings/accounts/sign-in-dialog.tsx"), {
  isLoadedAhead: false,
});

/** What opens over the page. */
export function Overlays(): ReactNode {
  const { overlay, visit } = useNavigation();
  const signingIn = useSigningIn(({ account }) => account);
  return (
    <>
      {overlay?.kind === "usage" && <UsagePanel provider={overlay.provider} />}
      {overlay?.kind === "rules" && <RulesWindow edit={overlay.edit} visit={visit} />}
      {signingIn && <SignInDialog key={signingIn.id} account={signingIn} />}
    </>
  );
}
