import type { Command } from "commander";

export function addBatches(_program: Command): void {}
