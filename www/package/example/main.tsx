import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";
import "zooscope/react";
import Page from "./page.mdx";

const scenario = `
  servers 3
  until leader
  crash leader
  until leader
`;

function Election() {
  const [step, setStep] = useState(0);
  return (
    <>
      <h1>In React</h1>
      <zoo-scope id="react" onstep={(event) => setStep(event.detail)}>
        {scenario}
      </zoo-scope>
      <output id="step">{step}</output>
    </>
  );
}

function Chapter() {
  const [isOpen, setOpen] = useState(true);
  return (
    <>
      <button onClick={() => setOpen(!isOpen)}>{isOpen ? "Hide" : "Show"} the MDX page</button>
      {isOpen && <Page />}
    </>
  );
}

createRoot(document.body.appendChild(document.createElement("main"))).render(
  <StrictMode>
    <Election />
    <Chapter />
  </StrictMode>,
);
