// Stands for JSON5 in the builds. Its patterns take long to set up, and few runs need it.
import type JSON5 from "json5";

export default {
  parse: (text: string): unknown => (require("json5/lib/parse.js") as typeof JSON5.parse)(text),
};
