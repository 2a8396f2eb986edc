import { contextBridge, ipcRenderer } from "electron";
import type { Bridge, IpcChannel } from "#shared/operations/desktop.ts";

const CALL: IpcChannel = "spillway:call";
const EVENT: IpcChannel = "spillway:event";

const bridge: Bridge = {
  call: (name, input) => ipcRenderer.invoke(CALL, name, input),
  subscribe(listener) {
    const forward = (_: unknown, name: string, payload: unknown): void => listener(name, payload);
    ipcRenderer.on(EVENT, forward);
    return () => void ipcRenderer.off(EVENT, forward);
  },
};

contextBridge.exposeInMainWorld("spillway", bridge);
