// One sentence about where the first screen's run stands. A figure's captions tell of every message, which is too much for a first look.
import { hasMajority, leaderOf, running } from "./ensemble.js";
/** @import { View } from "../package/index.js" */
/** @import { Ensemble } from "./ensemble.js" */

/** In English and in Chinese. Stars mark what is bold. */
const SENTENCES = {
  calm: ["All three servers hold *the same value*. One of them leads.", "三台服务器存着*同一个值*，其中一台是 Leader。"],
  sending: ["alice writes *{value}*.", "alice 写入 *{value}*。"],
  copying: ["The leader asks the others to save *{value}*. Two copies of three will be enough.", "Leader 请其他服务器保存 *{value}*。三台中有两台存好就够了。"],
  committed: ["Two servers have *{value}* on disk, so it is final. Now alice can be told.", "两台服务器已把 *{value}* 存盘，这次写入就此生效，可以告诉 alice 了。"],
  confirmed: ["*{value}* is confirmed. Any server may crash now, and it will not be lost.", "*{value}* 已确认。现在无论哪台服务器宕机，它都不会丢。"],
  confirmedByTwo: ["*{value}* is confirmed with one server down. Two of three will do.", "一台宕机，*{value}* 照样得到确认。三台中有两台就够了。"],
  unanswered: ["alice got no answer about *{value}*, so it is not confirmed. Write it again.", "alice 没有收到 *{value}* 的答复，所以它不算确认。请再写一次。"],
  leaderGone: ["*The leader has crashed.*", "*Leader 宕机了。*"],
  voting: ["*There is no leader.* The servers vote, and the most up to date will win.", "*现在没有 Leader。*服务器开始投票，数据最新的一台胜出。"],
  won: ["*{server} wins the vote.* It makes sure that their copies match before it takes writes.", "*{server} 赢得选举。*它先让大家的数据一致，再接受写入。"],
  elected: ["*{server} leads now*, and has every write that was confirmed.", "*现在 {server} 是 Leader*，确认过的写入它一条不少。"],
  oneDown: ["*{server} is down.* The other two are a majority, so they carry on.", "*{server} 宕机了。*另外两台仍然过半，照常工作。"],
  rejoining: ["*{server} is back.* It finds the leader, and copies whatever it missed.", "*{server} 重启了。*它找到 Leader，补上错过的写入。"],
  caughtUp: ["*{server} has caught up.* All three servers agree again.", "*{server} 已经追上。*三台服务器又一致了。"],
  alone: [
    "*{server} alone refuses writes*: for all it knows, the other two are carrying on without it. Restart one.",
    "*只剩 {server}，它拒绝写入*：它无法知道另外两台是不是正撇开它继续工作。请重启一台。",
  ],
  refused: [
    "*{value} is refused.* A write needs two servers of three, or it could be lost. Restart a crashed server.",
    "*{value} 被拒绝。*写入需要三台中的两台保存，否则可能丢失。请重启宕机的服务器。",
  ],
  allDown: ["*All three are down.* What was confirmed is still on their disks. Restart any two.", "*三台全部宕机。*确认过的写入仍在磁盘上。请重启任意两台。"],
  lost: ["*A confirmed write is missing.* ZooKeeper promises that this does not happen.", "*一条确认过的写入不见了。*ZooKeeper 承诺不会发生这种事。"],
};

const VALUE_MAX = 18;

/**
 * @param {View} view
 * @param {Ensemble} ensemble
 * @returns {[keyof typeof SENTENCES, number?]} With the server that it is about.
 */
function situation(view, { action, score }) {
  const [up, leader, [client]] = [running(view), leaderOf(view), view.clients];
  const write = action?.kind === "write" ? action : undefined;
  if (score.lost) return ["lost"];
  if (write && score.confirmed > write.confirmedBefore) return [up.length < view.servers.length ? "confirmedByTwo" : "confirmed"];
  if (!hasMajority(view)) return write ? ["refused"] : up.length ? ["alone", up[0].id] : ["allDown"];
  if (!leader) {
    const winner = up.find((server) => server.state === "leading");
    return winner ? ["won", winner.id] : [action?.kind === "crash" && up.every((server) => server.phase === "broadcast") ? "leaderGone" : "voting"];
  }
  if (write && !client.unanswered) return ["unanswered"];
  if (write) return [leader.applied !== write.appliedBefore ? "committed" : leader.tally ? "copying" : "sending"];
  if (!action || action.kind === "write") return ["calm"];
  if (action.leaderBefore !== leader.id) return ["elected", leader.id];
  if (action.kind === "start" && view.servers[action.server - 1].phase !== "broadcast") return ["rejoining", action.server];
  const down = view.servers.find((server) => server.power === "down");
  return down ? ["oneDown", down.id] : ["caughtUp", action.server];
}

/**
 * The sentence in pieces, of which every other one is bold. They are split before the value goes in, so it stays text.
 * @type {(view: View, ensemble: Ensemble, language: "en" | "zh") => string[]}
 */
export function narrate(view, ensemble, language) {
  const [name, server] = situation(view, ensemble);
  const value = ensemble.action?.kind === "write" ? shorten(ensemble.action.value) : "";
  const pieces = SENTENCES[name][language === "zh" ? 1 : 0].split("*");
  return pieces.map((piece) => piece.replace(/\{(\w+)\}/g, (_, slot) => (slot === "value" ? value : `s${server}`)));
}

/** @param {string} value */
export function shorten(value) {
  const characters = [...value];
  return characters.length > VALUE_MAX ? `${characters.slice(0, VALUE_MAX - 1).join("")}…` : value;
}
