import { z } from "zod";
import { Action, Condition, type Rule, Threshold } from "./rule.ts";

/** The same fields, all optional and with no defaults, so that one left out is left alone. */
function patchOf(shape: z.ZodRawShape): z.ZodType<Fields, Fields> {
  const fields = Object.entries(shape).map(([name, field]) => {
    const optional = z.optional(field instanceof z.ZodDefault ? field.unwrap() : field);
    const description = z.globalRegistry.get(field)?.description;
    return [name, description ? optional.describe(description) : optional] as const;
  });
  return z.strictObject(Object.fromEntries(fields));
}

type Fields = Record<string, unknown>;

export const ConditionPatch = patchOf({
  ...Condition.shape,
  second: patchOf(Threshold.shape).nullable(),
});

export const ActionPatch = patchOf({
  ...Object.fromEntries(Action.options.flatMap(({ shape }) => Object.entries(shape))),
  kind: z.enum(Action.options.map(({ shape }) => shape.kind.value)),
});

export interface RulePatch {
  name?: string | undefined;
  enabled?: boolean | undefined;
  condition?: Fields | undefined;
  action?: Fields | undefined;
}

/** The patched rule, still to be checked. */
export function applyPatch(
  rule: Rule,
  { name, enabled, condition = {}, action = {} }: RulePatch,
): unknown {
  const second = condition.second
    ? { second: { ...rule.condition.second, ...condition.second } }
    : null;
  const kind = action.kind ?? rule.action.kind;
  const shape = Action.options.find((option) => option.shape.kind.value === kind)?.shape ?? {};
  const kept = Object.entries(rule.action).filter(([field]) => field in shape);

  return {
    id: rule.id,
    name: name ?? rule.name,
    enabled: enabled ?? rule.enabled,
    condition: { ...rule.condition, ...condition, ...second },
    action: { ...Object.fromEntries(kept), ...action },
  };
}
