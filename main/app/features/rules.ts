import { isDeepStrictEqual } from "node:util";
import { ActivityLog } from "#main/activity/activity-log.ts";
import { factsForLaunch } from "#main/launch/gate.ts";
import { machineOf } from "#main/launch/machine.ts";
import { RuleLister } from "#main/launch/rule-listings.ts";
import { loadFacts } from "#main/policy/facts.ts";
import { actsAlike, replaceRules, RuleBook } from "#main/policy/rule-book.ts";
import { providerListings } from "#main/quota/accounts/listings.ts";
import { ScanRecords } from "#main/quota/scanner/scan-records.ts";
import type { Store } from "#main/store/store.ts";
import { currentFolder } from "#main/system/environment.ts";
import { invalidInput, OperationError } from "#shared/operations/errors.ts";
import type { Caller } from "#shared/operations/operation.ts";
import { type RuleListing, ruleOperations } from "#shared/operations/rules.ts";
import { listed } from "#shared/quota/words.ts";
import type { CheckedRule } from "#shared/rules/check-rule.ts";
import type { Facts } from "#shared/rules/decision.ts";
import { applyPatch } from "#shared/rules/patch.ts";
import { replayRule, replayWords } from "#shared/rules/replay.ts";
import type { Rule } from "#shared/rules/rule.ts";
import { ruleTitle } from "#shared/rules/sentence.ts";
import { DAY, toIso } from "#shared/time.ts";
import { toPoints } from "../chart-points.ts";
import type { Feature } from "../feature.ts";

export function ruleFeature(store: Store): Feature<typeof ruleOperations> {
  const book = new RuleBook(store);
  // A command is typed where the user's launches are. The app has no such folder.
  const folderOf = (caller: Caller): string | undefined =>
    caller === "cli" || caller === "mcp" ? currentFolder(store.env) : undefined;
  const lister = (caller: Caller, facts = factsForLaunch(store)): RuleLister =>
    new RuleLister(store, facts, folderOf(caller));

  const save = (caller: Caller, write: () => Rule): { rule: RuleListing } =>
    store.db.transaction(() => {
      const before = book.list();
      const written = write();
      const rule = lister(caller).listing(written);
      new ActivityLog(store.db).recordChange(
        `Rule "${rule.title}" ${changeWords(before, rule, book)}`,
        caller,
        [rule.id],
      );
      return { rule };
    });

  return {
    operations: ruleOperations,
    handlers: {
      quota_rules_list(_, caller) {
        const list = lister(caller);
        return { rules: list.all(), providers: providerListings(store, list.facts.providers) };
      },

      quota_rules_save: ({ ruleId, position, ...fields }, caller) =>
        save(caller, () =>
          book.put(ruleId ? applyPatch(book.get(ruleId), fields) : fields, position),
        ),

      quota_rules_put: ({ rule, position, basedOn }, caller) =>
        save(caller, () => {
          // Finding the edit itself there means that it was sent before, and the reply was lost.
          const isExpected = (stored: Rule): boolean =>
            isDeepStrictEqual(stored, basedOn) || isDeepStrictEqual(stored, rule);
          const isTaken = (stored: Rule): boolean =>
            stored.id === (rule as Partial<Rule> | null)?.id && !isExpected(stored);
          if (
            basedOn ? !book.list().some(isExpected) : basedOn === null && book.list().some(isTaken)
          ) {
            throw new OperationError(
              "conflict",
              "This rule was changed or deleted elsewhere while you edited it.",
            );
          }
          return book.put(rule, position);
        }),

      quota_rules_delete: ({ ruleId }, caller) =>
        store.db.transaction(() => {
          const removed = book.remove(ruleId);
          const { rules, providers } = loadFacts(store);
          new ActivityLog(store.db).recordChange(
            `Rule "${ruleTitle(removed.deleted, providers)}" deleted`,
            caller,
            [ruleId],
          );
          return { ...removed, remaining: rules.length };
        }),

      quota_rules_replace: ({ rules }, caller) => ({ rules: replaceRules(store, rules, caller) }),

      quota_rule_preview(input, caller) {
        const facts = factsForLaunch(store);
        const { rule: checked, problems } = book.check(input.rule, facts.providers);
        if (!checked) return { problems, status: null, warnings: [] };

        const { rule, facts: tried } = asIfSaved(checked, facts);
        const list = lister(caller, tried);
        const warnings = problems.length > 0 ? [] : list.warnings(rule);
        return { problems, status: list.status(rule), warnings };
      },

      quota_rule_replay(input, caller) {
        const stored = factsForLaunch(store);
        const { rule: checked, problems } = book.check(input.rule, stored.providers);
        if (!checked) throw invalidInput(problems);

        const { rule, facts } = asIfSaved(checked, stored);
        const { now } = facts;
        const from = now - input.days * DAY;
        const { history } = new ScanRecords(store.db);
        const replay = replayRule(rule, facts, {
          machine: machineOf(store, facts.accounts, folderOf(caller)),
          historyOf: (accountId) => history.since(accountId, from),
          period: { from, to: now },
        });
        return {
          from: toIso(from),
          to: toIso(now),
          points: toPoints(replay.samples),
          spans: replay.spans.map((span) => ({ from: toIso(span.from), to: toIso(span.to) })),
          text: replayWords(replay),
        };
      },
    },
  };
}

function changeWords(before: readonly Rule[], rule: RuleListing, book: RuleBook): string {
  const place = before.findIndex(({ id }) => id === rule.id);
  const old = before[place];
  if (!old) return book.wasDeleted(rule) ? "restored" : "saved";

  const changes = [
    !actsAlike(old, rule) && "changed",
    old.name !== rule.name && (old.name ? `renamed from "${old.name}"` : "named"),
    old.enabled !== rule.enabled && `switched ${rule.enabled ? "on" : "off"}`,
    place + 1 !== rule.position && `moved to priority ${rule.position}`,
  ];
  return listed(changes.filter((change) => change !== false)) || "saved";
}

/** The facts as they would be with this rule on, in its own place or else last. */
function asIfSaved(draft: CheckedRule, facts: Facts): { rule: Rule; facts: Facts } {
  const rule = { ...draft, id: draft.id ?? "", enabled: true };
  const place = facts.rules.findIndex(({ id }) => id === rule.id);
  const rules = place === -1 ? [...facts.rules, rule] : facts.rules.with(place, rule);
  return { rule, facts: { ...facts, rules, pausedUntil: null } };
}
