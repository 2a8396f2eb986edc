// Apart from the rule, whose schema takes milliseconds to build, since other things have them too.
import { z } from "zod";

export const Label = z
  .string()
  .trim()
  .max(200, "must be at most 200 characters")
  .regex(/^\P{Cc}*$/u, "must be one line, with no control characters");

export const Id = Label.min(1, "must not be empty");

/** It becomes an argument of a CLI, which must not take it for a flag. */
export const ModelId = Id.regex(/^[^-]/, 'must not start with "-"');
export const Effort = z.string().regex(/^[a-z][a-z-]{0,31}$/, "must be an effort such as high");

const PERCENT_RANGE = "must be a number from 1 to 100";
export const Percent = z.number(PERCENT_RANGE).min(1, PERCENT_RANGE).max(100, PERCENT_RANGE);
