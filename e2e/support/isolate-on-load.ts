import { isolateProcess } from "./isolate.ts";

process.on("exit", isolateProcess());
