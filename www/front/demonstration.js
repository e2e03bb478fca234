// What the first screen does while it is left alone: a write, then a fault or its repair, and so on.
import { hasMajority } from "./ensemble.js";
/** @import { View } from "../package/index.js" */
/** @import { Ensemble } from "./ensemble.js" */

const GREETINGS = ["salut", "你好", "hallo", "olá", "hej", "ahoj", "jambo", "aloha", "szia", "hei", "namaste", "salve", "howdy"];
/** After this many lines a run is renewed, as soon as it looks like a new one. */
const RUN_LENGTH = 30;

/** @type {<T>(choices: T[]) => T} */
const anyOf = (choices) => choices[Math.floor(Math.random() * choices.length)];

let writes = 0;

/**
 * Makes one move, from wherever the run stands.
 * @type {(view: View, ensemble: Ensemble) => void}
 */
export function demonstrate(view, ensemble) {
  const ids = (/** @type {string} */ power) => view.servers.filter((server) => server.power === power).map((server) => server.id);
  const [up, down, last] = [ids("up"), ids("down"), ensemble.action?.kind];
  // The highest number wins a first election.
  if (ensemble.length >= RUN_LENGTH && !down.length && view.leader === view.servers.length) return ensemble.renew();
  if (last !== "write" && (hasMajority(view) || last === "crash")) return ensemble.write(GREETINGS[writes++ % GREETINGS.length]);
  // The first round is always the plainest: the leader crashes, and comes back.
  const dares = ensemble.score.crashed > 1 && Math.random() < 0.4;
  if (!down.length) return ensemble.toggle(dares || view.leader === null ? anyOf(up) : view.leader);
  ensemble.toggle(anyOf(dares && hasMajority(view) ? up : down));
}
