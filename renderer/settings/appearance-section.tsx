import type { ReactNode } from "react";
import type { Preferences } from "#shared/operations/desktop.ts";
import { act } from "../data/act.ts";
import { useQuery } from "../data/use-query.ts";
import { Button } from "../ui/button.tsx";
import { optionsOf } from "../ui/select.tsx";
import { Callout, Loaded } from "../ui/states.tsx";
import { Segmented, Switch } from "../ui/toggles.tsx";
import { Setting, SettingGroup } from "./setting.tsx";

const THEMES = optionsOf({ system: "System", light: "Light", dark: "Dark" });

function prefer(change: Partial<Preferences>): void {
  void act("desktop_preferences_set", change);
}

export function AppearanceSection(): ReactNode {
  return (
    <Loaded query={useQuery("desktop_state", {})}>
      {({ preferences, demo, dataFolder, version, loginAwaitsApproval }) => (
        <>
          <SettingGroup title="Window">
            <Setting title="Theme" keywords="light dark system colour color mode">
              <Segmented
                label="Theme"
                options={THEMES}
                value={preferences.theme}
                onChange={(theme) => prefer({ theme })}
              />
            </Setting>
            <Setting
              title="Keep running in the tray"
              detail="Gauges, alerts and schedules go on after the window closes."
              keywords="background menu bar quit"
            >
              <Switch
                label="Keep running in the tray"
                isSelected={preferences.keepInTray}
                onChange={(keepInTray) => prefer({ keepInTray })}
              />
            </Setting>
            <Setting
              title="Start at login"
              detail={demo ? "Not available in the demo." : "Starts in the tray, with no window."}
              keywords="startup autostart boot"
              below={
                loginAwaitsApproval && (
                  <Callout tone="amber">
                    macOS will not start Spillway until you allow it in System Settings, under
                    General → Login Items.
                  </Callout>
                )
              }
            >
              <Switch
                label="Start at login"
                isDisabled={demo}
                isSelected={preferences.startAtLogin}
                onChange={(startAtLogin) => prefer({ startAtLogin })}
              />
            </Setting>
          </SettingGroup>
          <SettingGroup title={`Spillway ${version}`}>
            <Setting title="Data folder" detail={dataFolder} keywords="store files version about">
              <Button size="small" onPress={() => void act("desktop_show_data_folder", {})}>
                Show
              </Button>
            </Setting>
            {!demo && (
              <Setting
                title="Sample accounts"
                detail="Try rules on made-up gauges, apart from your own data."
                keywords="demo"
              >
                <Button size="small" onPress={() => void act("desktop_demo", { on: true })}>
                  Explore with sample accounts
                </Button>
              </Setting>
            )}
          </SettingGroup>
        </>
      )}
    </Loaded>
  );
}
