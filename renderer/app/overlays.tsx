import { lazy, type ReactNode, Suspense, useEffect, useState } from "react";
import { useSigningIn } from "../settings/accounts/signing-in.ts";
import { useNavigation } from "./navigation.ts";

const SignInDialog = lazy(() => import("../settings/accounts/sign-in-dialog.tsx"));

const load = (): Promise<
  [typeof import("../usage/usage-panel.tsx"), typeof import("../rules/rules-window.tsx")]
> => Promise.all([import("../usage/usage-panel.tsx"), import("../rules/rules-window.tsx")]);

/**
 * What opens over the page. Its code loads once the gauges are on screen, and not through `lazy`,
 * which would hold the first opening back by React's 300 ms for a fallback.
 */
export function Overlays(): ReactNode {
  const { overlay, visit } = useNavigation();
  const signingIn = useSigningIn(({ account }) => account);
  const [modules, setModules] = useState<Awaited<ReturnType<typeof load>>>();
  useEffect(() => void load().then(setModules), []);
  if (!modules) return null;

  const [{ UsagePanel }, { RulesWindow }] = modules;
  return (
    <>
      {overlay?.kind === "usage" && <UsagePanel provider={overlay.provider} />}
      {overlay?.kind === "rules" && <RulesWindow edit={overlay.edit} visit={visit} />}
      <Suspense>{signingIn && <SignInDialog key={signingIn.id} account={signingIn} />}</Suspense>
    </>
  );
}
