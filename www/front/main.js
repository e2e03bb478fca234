// The front page's script. It runs in the head, before anything is drawn.
import { connectSwitches, recallPreferences } from "../site/preferences.js";
import { find } from "./find.js";
import { connectHero } from "./hero.js";
import { connectRoutes, markRoute } from "./routes.js";
import { connectSection } from "./sections.js";

recallPreferences();
markRoute();
document.addEventListener("DOMContentLoaded", () => {
  const front = find(document, "div", "#front");
  connectSwitches();
  [...front.querySelectorAll("section")].filter((section) => section.querySelector(".try")).forEach(connectSection);
  connectRoutes(front, connectHero(find(front, "section", ".hero")));
});
