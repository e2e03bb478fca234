// The first screen: the box, the buttons over the servers, the count, and who is at the controls.
import { followPreferences, language } from "../site/preferences.js";
import { demonstrate } from "./demonstration.js";
import { Ensemble, hasMajority, isSettled } from "./ensemble.js";
import { find } from "./find.js";
import { narrate, shorten } from "./narration.js";
/** @import { View } from "../package/index.js" */

/** Milliseconds of stillness before the page moves by itself: at first, after its own move, and after the visitor's. */
const REST = { first: 200, own: 4000, visitor: 20_000 };

const WORDS = {
  en: {
    crash: "Crash @",
    crashLeader: "Crash @, the leader",
    start: "Restart @",
    harm: "Click to crash it",
    mend: "Click to restart it",
    empty: "Type a value first.",
    waiting: "@ will be sent as soon as the servers are ready.",
  },
  zh: {
    crash: "让 @ 宕机",
    crashLeader: "让 Leader @ 宕机",
    start: "重启 @",
    harm: "点它，让它宕机",
    mend: "点它重启",
    empty: "请先输入一个值。",
    waiting: "服务器一就绪就会发送 @。",
  },
};

/** @type {(name: keyof typeof WORDS.en, subject?: string) => string} */
const say = (name, subject = "") => WORDS[language()][name].replace("@", () => subject);

/** @type {(element: Element, text: string) => void} */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {HTMLElement} hero
 * @returns {() => void} To be called once the hero has left the document, which ends its run.
 */
export function connectHero(hero) {
  const [figure, box, story, remark] = [find(hero, "zoo-scope"), find(hero, "input"), find(hero, "p", ".story"), find(hero, "p", ".remark")];
  const [scene, pause] = [find(hero, "div", ".scene"), find(hero, "button", ".pause")];
  const [targets, bubbles] = [[...scene.querySelectorAll("button")], scene.querySelectorAll(".bubble")];
  const ensemble = new Ensemble(figure, (view) => (show(view), rest(view)));
  let [restMillis, timer] = [REST.first, 0];
  const isTouched = matchMedia("(pointer: coarse)").matches;
  let playsAlone = !matchMedia("(prefers-reduced-motion: reduce)").matches;

  /** @param {View} view */
  function show(view) {
    hero.classList.add("live");
    const pieces = narrate(view, ensemble, language());
    if (story.textContent !== pieces.join("")) {
      story.replaceChildren(...pieces.map((piece, index) => (index % 2 ? Object.assign(document.createElement("b"), { textContent: piece }) : piece)));
    }
    for (const [name, count] of Object.entries(ensemble.score)) {
      const item = find(hero, "li", `.${name}`);
      setText(find(item, "b"), String(count));
      item.classList.toggle("one", count === 1);
    }
    const down = view.servers.flatMap(({ id, power }) => (power === "down" ? [id] : []));
    label(view.leader, down, hasMajority(view) ? view.leader : down[0]);
    if (box.ariaInvalid !== "true") setText(remark, ensemble.waiting.length ? say("waiting", ensemble.waiting.map(shorten).join(", ")) : "");
  }

  /** @type {(leader: number | null, down: number[], invited: number | null) => void} */
  function label(leader, down, invited) {
    targets.forEach((target, index) => {
      const [id, isDown] = [index + 1, down.includes(index + 1)];
      const words = say(isDown ? "mend" : "harm");
      setText(bubbles[index], isTouched ? words.replace("Click", "Tap") : words);
      target.ariaLabel = say(isDown ? "start" : id === leader ? "crashLeader" : "crash", `s${id}`);
      target.classList.toggle("down", isDown);
      target.classList.toggle("invited", id === invited);
    });
  }

  /** Until the figure has loaded, the poster says who leads. */
  function refresh() {
    const { view } = figure;
    if (view) return show(view);
    const leader = [...scene.querySelectorAll(".poster .server")].findIndex((card) => card.matches(".leader")) + 1;
    label(leader, [], leader);
  }

  /**
   * Once nothing more is to come, the world stops, and the page's next move is due after a rest.
   * @param {View | undefined} view
   */
  function rest(view) {
    clearTimeout(timer);
    if (!view || !isSettled(view)) return;
    figure.pause();
    if (playsAlone) timer = window.setTimeout(moveAlone, restMillis, view);
  }

  /** @param {View} view */
  function moveAlone(view) {
    restMillis = REST.own;
    // A screen reader is told only of what its user has set off.
    story.ariaLive = "off";
    demonstrate(view, ensemble);
  }

  /** @param {() => void} [action] */
  async function yieldTo(action) {
    [restMillis, story.ariaLive] = [REST.visitor, "polite"];
    clearTimeout(timer);
    if (!(await figure.ready.then(() => true, () => false))) return;
    action?.();
    refresh();
    rest(figure.view);
  }

  /** Lays each button over its server. The poster has the figure's layout, and is there before it. */
  function placeTargets() {
    const room = scene.getBoundingClientRect();
    const cards = [...scene.querySelectorAll(".poster .server .backing")].map((card) => card.getBoundingClientRect()).filter((card) => card.width);
    cards.forEach(({ left, top, width, height }, index) => {
      const place = { left: `${left - room.left}px`, top: `${top - room.top}px`, width: `${width}px`, height: `${height}px` };
      Object.assign(targets[index].parentElement?.style ?? {}, place);
    });
    scene.classList.toggle("placed", cards.length > 0);
  }

  find(hero, "form").addEventListener("submit", (event) => {
    event.preventDefault();
    const value = box.value.replace(/[\s\p{Cc}]+/gu, " ").trim();
    box.ariaInvalid = String(!value);
    if (value) return yieldTo(() => ensemble.write(value));
    setText(remark, say("empty"));
    box.focus();
  });
  box.addEventListener("focus", () => box.select());
  box.addEventListener("blur", () => (box.ariaInvalid = "false"));
  box.addEventListener("input", () => ((box.ariaInvalid = "false"), yieldTo()));
  // A click on the invitation counts too.
  targets.forEach((target, index) => target.parentElement?.addEventListener("click", () => yieldTo(() => ensemble.toggle(index + 1))));
  pause.classList.toggle("paused", !playsAlone);
  pause.addEventListener("click", () => {
    [playsAlone, restMillis] = [!playsAlone, REST.first];
    pause.classList.toggle("paused", !playsAlone);
    if (figure.view) figure[playsAlone ? "play" : "pause"]();
    rest(figure.view);
  });
  figure.addEventListener("error", ({ detail }) => {
    hero.classList.add("failed");
    story.textContent = `Zooscope: ${detail.message}`;
  });
  new ResizeObserver(placeTargets).observe(scene);
  followPreferences(refresh);

  return () => {
    clearTimeout(timer);
    hero.classList.remove("live");
    ensemble.renew();
  };
}
