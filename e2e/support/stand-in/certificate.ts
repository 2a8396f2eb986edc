import { generate } from "selfsigned";

export interface Certificate {
  key: string;
  cert: string;
}

const made = new Map<string, Promise<Certificate>>();

/** Trusted only by a process that is handed it. The key never leaves memory. */
export function certificateFor(hosts: string[]): Promise<Certificate> {
  const certificate = made.get(hosts.join()) ?? make(hosts);
  made.set(hosts.join(), certificate);
  return certificate;
}

async function make(hosts: string[]): Promise<Certificate> {
  const { private: key, cert } = await generate([{ name: "commonName", value: "stand-in" }], {
    keyType: "ec",
    algorithm: "sha256",
    notBeforeDate: new Date(Date.now() - 86_400_000),
    extensions: [
      { name: "basicConstraints", cA: true },
      { name: "subjectAltName", altNames: hosts.map((value) => ({ type: 2, value })) },
    ],
  });
  return { key, cert };
}
