import { ChevronRight, Smartphone, Workflow } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button as Pressable } from "react-aria-components";
import { useQuery } from "../data/use-query.ts";
import { InForce } from "../rules/in-force.tsx";
import { IconTile } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Card, Row, Section } from "../ui/card.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { toast } from "../ui/toast.tsx";
import { request } from "./http-transport.ts";
import { endEdit } from "./kept-edit.ts";
import { usePairing } from "./pairing.ts";
import { open, switchTo } from "./places.ts";
import { PageBar, Screen } from "./screen.tsx";

export function SettingsScreen(): ReactNode {
  const rules = useQuery("quota_rules_list", {}).data?.rules;
  const { name } = usePairing();
  const [isAsking, setAsking] = useState(false);

  return (
    <Screen title="Settings" foot={<PageBar current="Settings" />}>
      <Section title="Usage">
        <Pressable className="action-card" onPress={() => open("rules")}>
          <span className="row">
            <Workflow />
            <strong className="grow">Quota rules</strong>
            {rules && <InForce rules={rules} />}
            <ChevronRight />
          </span>
          <span className="hint">Block, redirect or change launches as gauges fill.</span>
        </Pressable>
      </Section>
      <Section title="This device">
        <Card isList>
          <Row title={name} detail={location.host} lead={<IconTile icon={Smartphone} />}>
            <Button size="small" onPress={() => setAsking(true)}>
              Unpair
            </Button>
          </Row>
        </Card>
      </Section>
      {isAsking && (
        <Confirm
          title="Unpair this device?"
          confirmLabel="Unpair"
          onCancel={() => setAsking(false)}
          onConfirm={() => void unpair()}
        >
          To use it again, you will need a new code from your computer.
        </Confirm>
      )}
    </Screen>
  );
}

async function unpair(): Promise<void> {
  const reply = await request("unpair", {});
  if (!reply.ok) return toast(reply.error.message, { tone: "red" });

  usePairing.setState({ token: null, wasRevoked: false });
  endEdit();
  switchTo("usage");
}
