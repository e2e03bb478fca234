import { connectSwitches, recallPreferences } from "./preferences.js";

recallPreferences();
document.addEventListener("DOMContentLoaded", () => {
  connectSwitches();
  // On a phone the list of pages would fill the first screen.
  const isNarrow = matchMedia("(width < 900px)");
  const fold = () => document.querySelector(".contents details")?.toggleAttribute("open", !isNarrow.matches);
  isNarrow.addEventListener("change", fold);
  fold();
});
