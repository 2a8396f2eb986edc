import { expect, test } from "vitest";
import { aStore } from "#main/store/fixtures.ts";
import { Notices } from "./notices.ts";

test("a notice that could not be sent is not sent later, once it has stopped being true", () => {
  const notices = new Notices(aStore());
  notices.post({ tone: "red", title: "Acting", body: "", about: { kind: "acting", ruleId: "a" } });
  notices.post({ tone: "calm", title: "Done", body: "" });
  notices.putBack("phone", notices.claim("phone"));

  notices.withdraw(() => true);

  expect(notices.claim("phone").map(({ title }) => title)).toEqual(["Done"]);
});
