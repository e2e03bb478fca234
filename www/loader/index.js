// Defines <zoo-scope> and window.Zooscope. xtask/bundle.js makes one classic script of this folder, so that one tag is enough on any page.
import { loadAny } from "./builds.js";
import { ZooScope } from "./element.js";
import { convertFences } from "./fences.js";

customElements.define("zoo-scope", ZooScope);
window.Zooscope = { load: async () => ({ run: (await loadAny()).run }) };

convertFences();
document.addEventListener("DOMContentLoaded", convertFences);
new MutationObserver((records) => {
  if (records.some((record) => record.addedNodes.length || record.attributeName)) convertFences();
}).observe(document, { subtree: true, childList: true, attributeFilter: ["data-has-hydrated"] });
