// The JSON form of core/src/view. tests/sites/package.spec.js checks real values against it.

/** Simulated time since the boot, or a length of it. */
export type Microseconds = number;
/** 1 for `s1`. */
export type ServerId = number;
export type ClientId = number;
/** In hexadecimal, as `0x100000002`. */
export type Zxid = string;
export type Host = { server: ServerId } | { client: ClientId };
export type Power = "up" | "paused" | "down";
export type ServerState = "looking" | "following" | "leading" | "observing";

/** One moment of a run. */
export interface View {
  time: Microseconds;
  quorum: number;
  /** The established leader with the highest epoch. */
  leader: ServerId | null;
  servers: ServerView[];
  clients: ClientView[];
  messages: MessageView[];
  /** Only those with a fault. */
  links: LinkView[];
  recipes: RecipeView[];
  /** Whether the outside store checks tokens. */
  fencing: boolean;
  /** As `break` spells them. */
  brokenRules: string[];
  /** Empty while all guarantees hold. */
  violations: Violation[];
  /** Since the boot, pings included. */
  messagesDelivered: number;
}

/** Something that takes time: a hop, a flush, a timer. */
export interface Span {
  began: Microseconds;
  due: Microseconds;
}

/** What can be null is memory, which a server that is down does not have. */
export interface ServerView {
  id: ServerId;
  voter: boolean;
  power: Power;
  state: ServerState | null;
  phase: "election" | "discovery" | "synchronization" | "broadcast" | null;
  acceptedEpoch: number;
  currentEpoch: number;
  /** The last zxid on its disk. */
  logged: Zxid;
  /** The last transaction in its tree. */
  applied: Zxid | null;
  follows: ServerId | null;
  /** Where a looking server stands. */
  ballot: { backs: ServerId; backers: ServerId[] } | null;
  /** The quorum that a leader is collecting. */
  tally: { awaited: string; zxid: Zxid | null; answered: ServerId[] } | null;
  timers: { kind: string; span: Span }[];
  flush: Span | null;
  diskHeld: boolean;
}

export interface ClientView {
  id: ClientId;
  name: string;
  power: Power;
  /** The last server that took it in. */
  home: ServerId;
  /** The server that it is connected to, or trying. */
  server: ServerId;
  connected: boolean;
  state: "SyncConnected" | "Disconnected" | "Expired" | "Closed" | "AuthFailed";
  session: string | null;
  timeout: Microseconds;
  /** The leader's clock for the session, from the last touch to the deadline. */
  lease: Span | null;
  /** The servers' truth, which the client may not know. */
  sessionEnded: boolean;
  /** The operation that it awaits a reply to. */
  awaiting: string | null;
  /** The oldest few of its `unanswered` commands. */
  commands: string[];
  unanswered: number;
  watching: string[];
  /** Only a Curator client has one. */
  connectionState: "CONNECTED" | "SUSPENDED" | "RECONNECTED" | "LOST" | null;
  namespace: string | null;
  lastZxidSeen: Zxid;
  recipes: Part[];
}

/** A message in flight. It has those of the fields from `zxid` on that its kind carries. */
export interface MessageView {
  serial: number;
  from: Host;
  to: Host;
  span: Span;
  stalled: boolean;
  /** As `PROPOSAL`. Null is the news that a connection has closed. */
  kind: string | null;
  zxid: Zxid | null;
  epoch: number | null;
  vote: { epoch: number; zxid: Zxid; leader: ServerId } | null;
  senderState: ServerState | null;
  op: string | null;
  path: string | null;
  xid: number | null;
  round: number | null;
  /** As `NodeDeleted`. */
  event: string | null;
  /** As `NoNode`. */
  error: string | null;
}

export interface LinkView {
  from: Host;
  to: Host;
  cut: boolean;
  held: boolean;
  delay: Microseconds;
}

export type RecipeKind =
  | { name: "lock" | "master" | "cache"; style: string }
  | { name: "producer" | "consumer" | "idMaker" | "registration" | "discovery" | "publisher" | "subscriber" | "watcher" };

/** One client's part in a recipe. */
export interface Part {
  path: string;
  kind: RecipeKind;
  line: "create" | "list" | "read" | "watch" | "wait" | "write" | "hold" | "delete";
  /** It believes that it holds the lock, is master, or is registered. */
  isFirst: boolean;
  isLeaving: boolean;
  node: string | null;
  token: Zxid | null;
  /** The client that it waits for, or else that node's name. */
  behind: string | null;
  /** What it has in memory: a cache's nodes, a subscriber's value, the instances of a service. */
  copy: Entry[];
}

export interface Entry {
  path: string;
  data: string | null;
  /** The client whose ephemeral node it is. */
  owner: ClientId | null;
  isStale: boolean;
}

/** Everything about one path that a recipe uses. */
export interface RecipeView {
  path: string;
  kind: RecipeKind;
  data: string | null;
  /** The first few of `count`. */
  children: Entry[];
  count: number;
  wakeups: number[];
  stored: { client: ClientId; value: string; token: Zxid; accepted: boolean }[];
  handed: [ClientId, string][];
}

export interface Violation {
  /** As `oneLeaderPerEpoch`. */
  guarantee: string;
  at: Host;
  other: Host | null;
  zxid: Zxid;
  path: string | null;
  visible: boolean;
  excused: boolean;
}
