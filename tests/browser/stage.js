/** Runs in the page. What is wrong with the stage as it is drawn now: overlaps, spills, and text under `least` px. */
export function faultsOnStage(element, least) {
  const root = element.shadowRoot;
  const stage = root.querySelector(".stage");
  const all = (selector) => [...stage.querySelectorAll(selector)];
  const box = (node) => node.getBoundingClientRect();
  const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const within = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
  const faults = [];
  const report = (what, ...nodes) => faults.push(`${what}: ${nodes.map((node) => node.parentNode.textContent).join(" / ")}`);

  const solids = all(".actor .body, .actor .note:not(:empty), .pill, .plate, .recipe .backing")
    .map((node) => ({ node, actor: node.closest(".actor"), area: box(node) }))
    .filter(({ area }) => area.width > 0);
  solids.forEach((a, index) => {
    if (!within(a.area, box(stage))) report("off the stage", a.node);
    const others = solids.slice(0, index).filter((b) => !a.actor || a.actor !== b.actor);
    others.filter((b) => overlap(a.area, b.area)).forEach((b) => report("overlap", a.node, b.node));
  });
  for (const frame of all(".actor .body, .pill, .plate, .place > rect")) {
    const texts = [...frame.parentNode.querySelectorAll("text:not(.note)")].filter((text) => text.textContent);
    if (!texts.every((text) => within(box(text), box(frame)))) report("text spills", frame);
  }
  const smallest = Math.min(...all("text").map((text) => parseFloat(getComputedStyle(text).fontSize))) * stage.getScreenCTM().a;
  if (smallest < least - 0.05) faults.push(`text of ${smallest} px on a stage of ${box(stage).width} by ${box(stage).height}`);
  return faults;
}
