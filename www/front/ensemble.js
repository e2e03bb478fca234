// The first screen's run: what can be done to it, and what has come of that.
/** @import { View, ZooScopeElement } from "../package/index.js" */

/** @typedef {{ confirmed: number, crashed: number, lost: number }} Score See web/src/bare.rs. */
/** @typedef {{ kind: "write", value: string, confirmedBefore: number, appliedBefore: string | null }} Write */
/** @typedef {Write | { kind: "crash" | "start", server: number, leaderBefore: number | null }} Action */

const NOTHING = { confirmed: 0, crashed: 0, lost: 0 };
/** As many as a server's card shows. */
const VALUES_KEPT = 4;

/** @param {View} view */
export const running = (view) => view.servers.filter((server) => server.power === "up");

/** @param {View} view */
export const hasMajority = (view) => running(view).length >= view.quorum;

/** @param {View} view */
export const leaderOf = (view) => view.servers.find((server) => server.id === view.leader);

/** @param {View} view */
function isServed({ clients: [client], servers, leader }) {
  return leader !== null && client.connected && servers[client.server - 1].phase === "broadcast";
}

/**
 * Whether nothing but pings and retries would follow.
 * @param {View} view
 */
export function isSettled(view) {
  const [client] = view.clients;
  if (view.messages.length || client.unanswered || view.servers.some((server) => server.flush)) return false;
  if (hasMajority(view)) return isServed(view) && running(view).every((server) => server.phase === "broadcast");
  return !client.connected && running(view).every((server) => server.state === "looking");
}

/**
 * The line that writes a value. zkCli has no escapes, so among both kinds of quote the double ones turn curly.
 * @param {string} value
 */
function setLine(value) {
  const quoted = value.includes('"') && !value.includes("'") ? `'${value}'` : `"${value.replaceAll('"', "”")}"`;
  return `alice> set /x ${value.startsWith("-") ? "-- " : ""}${/^[\p{L}\p{N}]+$/u.test(value) ? value : quoted}`;
}

export class Ensemble {
  /** @type {Action | undefined} The latest. */
  action;
  /** @type {string[]} Held back during an election, as an application would hold them. */
  waiting = [];
  /** How many lines this run has been given. */
  length = 0;
  #figure;
  #opening;
  #score = NOTHING;
  #earlier = NOTHING;
  /** @type {string[]} The last few that were confirmed. */
  #values = [];
  #sent = "";

  /**
   * @param {ZooScopeElement} figure
   * @param {(view: View) => void} onChange
   */
  constructor(figure, onChange) {
    this.#figure = figure;
    this.#opening = figure.textContent ?? "";
    figure.addEventListener("moment", (event) => {
      const score = /** @type {CustomEvent<Score>} */ (event).detail;
      if (!figure.view) return;
      if (score.confirmed > this.#score.confirmed && this.#sent) this.#values = [...this.#values, this.#sent].slice(-VALUES_KEPT);
      // A loss can be seen only while there is a leader to ask.
      this.#score = { ...score, lost: Math.max(score.lost, this.#score.lost) };
      // The figure is still drawing.
      queueMicrotask(() => {
        this.#sendWaiting();
        const { view } = figure;
        if (view) onChange(view);
      });
    });
  }

  /** @returns {Score} Over all runs since the page opened. */
  get score() {
    const [a, b] = [this.#earlier, this.#score];
    return { confirmed: a.confirmed + b.confirmed, crashed: a.crashed + b.crashed, lost: a.lost + b.lost };
  }

  /** @param {string} value */
  write(value) {
    this.waiting.push(value);
    // The write before it is finished at once, so that nobody waits for a turn.
    const { view } = this.#figure;
    if (view && isServed(view) && view.clients[0].unanswered) this.#figure.exec("wait 50ms");
    else this.#sendWaiting();
    this.#figure.play();
  }

  /**
   * Crashes a server that runs, and starts one that does not.
   * @param {number} server
   */
  toggle(server) {
    const { view } = this.#figure;
    if (!view) return;
    const kind = view.servers[server - 1].power === "up" ? "crash" : "start";
    this.action = { kind, server, leaderBefore: view.leader };
    this.#play(`${kind} s${server}`);
  }

  /** Begins a new run with the same values and score. A run keeps its whole history, so none may go on for ever. */
  renew() {
    [this.#earlier, this.#score, this.action, this.waiting, this.length] = [this.score, NOTHING, undefined, [], 0];
    const lines = [...this.#values.map(setLine), `# after ${this.#earlier.confirmed} writes and ${this.#earlier.crashed} crashes`];
    this.#figure.textContent = this.#opening.replace(/^(?=\s*wait )/m, () => `${lines.join("\n")}\n`);
  }

  #sendWaiting() {
    const { view } = this.#figure;
    if (!view || (hasMajority(view) && (!isServed(view) || view.clients[0].unanswered))) return;
    const value = this.waiting.shift();
    if (value === undefined) return;
    this.#sent = value;
    this.action = { kind: "write", value, confirmedBefore: this.score.confirmed, appliedBefore: leaderOf(view)?.applied ?? null };
    this.#play(`${setLine(value)} &`);
  }

  /** @param {string} line */
  #play(line) {
    this.length += 1;
    this.#figure.exec(line, { play: true });
  }
}
