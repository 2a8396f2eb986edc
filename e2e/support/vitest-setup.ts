import { afterAll } from "vitest";
import { isolateProcess } from "./isolate.ts";

afterAll(isolateProcess());
