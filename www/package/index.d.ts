import type { View } from "./view.js";

export type * from "./view.js";

/** Loads the simulator, with no element. */
export function load(): Promise<Simulator>;

export interface Simulator {
  /** Returns what `zooscope run` prints. Throws a {@link ScenarioError} if the scenario is refused or a statement fails. */
  run(text: string): string;
}

export interface ScenarioError extends Error {
  /** Counted from 1. Absent if the fault is not in the scenario, as when `src` cannot be fetched. */
  line?: number;
  /** From `run`: what was printed before the failure. */
  transcript?: string;
}

export interface ZooScopeAttributes {
  /** The address of a `.zk` file, in place of the text inside. */
  src?: string;
  /** The address of a picture to show, with nothing else loaded, until the reader or a script wants the figure. */
  poster?: string;
  /** A lesson of the course, by its name or number. In a bundle, it needs `<meta name="zooscope-sandbox">` to name a copy of `dist/`. */
  lesson?: string | number;
  /** `en` or `zh`. By default, the page's language. */
  lang?: string;
  /** By default, the page's colour scheme. */
  theme?: "light" | "dark";
  /** Any of `tree`, `logs`, `recipes`, `output` and `sequence`, or `stage` for none. By default, those that the scenario needs. */
  panels?: string;
  /** How much of the ensemble's inside is shown. By default, what the scenario asks for. */
  detail?: "client" | "plain" | "protocol";
  autoplay?: boolean;
  loop?: boolean;
  /** The full sandbox, which loads the larger build. */
  app?: boolean;
}

export interface ZooScopeEvents {
  /** The caption has moved to the step of this number. */
  step: CustomEvent<number>;
  end: CustomEvent<unknown>;
  error: CustomEvent<ScenarioError>;
}

type EventMap = Omit<HTMLElementEventMap, keyof ZooScopeEvents> & ZooScopeEvents;

export interface ZooScopeElement extends HTMLElement {
  /** Resolves once the other members can be used, and rejects if the scenario cannot be loaded or read. */
  readonly ready: Promise<void>;
  /** What `zooscope run` would print, up to the moment shown. */
  readonly transcript: string;
  readonly caption: string;
  /** The moment shown, once the element is ready. */
  readonly view: View | undefined;
  play(): void;
  pause(): void;
  step(): void;
  back(): void;
  /** Goes to a step's number, a mark's name, or `"end"`. */
  seek(target: number | string): void;
  /**
   * Adds lines at the moment shown, in place of what was to come, and goes to their end. With `play`, it plays them.
   * Throws a {@link ScenarioError} if they are refused.
   */
  exec(lines: string, options?: { play?: boolean }): void;

  addEventListener<Name extends keyof EventMap>(
    type: Name,
    listener: (this: ZooScopeElement, event: EventMap[Name]) => unknown,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(type: string, listener: EventListenerOrEventListenerObject, options?: boolean | AddEventListenerOptions): void;
  removeEventListener<Name extends keyof EventMap>(
    type: Name,
    listener: (this: ZooScopeElement, event: EventMap[Name]) => unknown,
    options?: boolean | EventListenerOptions,
  ): void;
  removeEventListener(type: string, listener: EventListenerOrEventListenerObject, options?: boolean | EventListenerOptions): void;
}

declare global {
  interface HTMLElementTagNameMap {
    "zoo-scope": ZooScopeElement;
  }
}
