import { contextBridge, ipcRenderer } from "electron";
import type { IpcChannel, Transport } from "#shared/operations/desktop.ts";

const CALL: IpcChannel = "spillway:call";
const EVENT: IpcChannel = "spillway:event";

const transport: Transport = {
  call: (name, input) => ipcRenderer.invoke(CALL, name, input),
  subscribe(listener) {
    const forward = (_: unknown, name: string, payload: unknown): void => listener(name, payload);
    ipcRenderer.on(EVENT, forward);
    return () => void ipcRenderer.off(EVENT, forward);
  },
};

contextBridge.exposeInMainWorld("spillway", transport);
