import "../ui/base.css";
import { createRoot } from "react-dom/client";
import { connect } from "../data/transport.ts";
import { httpTransport } from "./http-transport.ts";
import { PhoneApp } from "./phone-app.tsx";

connect(httpTransport);

const root = document.getElementById("root");
if (root) createRoot(root).render(<PhoneApp />);
