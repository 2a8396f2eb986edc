import { expect, test } from "vitest";
import { trayLines } from "./tray-lines.ts";

const account = (providerName, label, status, gauges = []) => ({
  provider: providerName.toLowerCase(),
  providerName,
  label,
  status,
  gauges,
});

test("each account has a line, and one that is not read never shows as 0 %", () => {
  expect(
    trayLines([
      account("Claude", "Personal", "ok", [
        { label: "Session", usedPercent: 98.6 },
        { label: "Week", usedPercent: 10 },
      ]),
      account("Claude", "R&D", "signed-out"),
      account("Codex", "Personal", "stale", [{ label: "Week", usedPercent: 100 }]),
    ]),
  ).toEqual([
    "Claude (Personal):  Session 98%  ·  Week 10%",
    "Claude (R&&D):  signed out",
    "Codex:  Week 100%  ·  stale",
  ]);
});
