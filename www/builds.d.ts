// What the loader expects of a wasm build. See web/src/lib.rs.

interface Scope {
  readonly transcript: string;
  readonly caption: string;
  readonly view: unknown;
  readonly isOpening: boolean;
  play(): void;
  autoplay(): void;
  setLanguage(tag: string): void;
  pause(): void;
  step(): void;
  back(): void;
  seekStep(step: number): void;
  seekMark(name: string): void;
  exec(lines: string, plays: boolean): void;
  setVisible(visible: boolean): void;
  destroy(): void;
}

type PanicListener = (cause: string, scenario: string, notice: string, save: string, restart: string) => void;

interface Build {
  onPanic(listener: PanicListener): void;
  default(): Promise<unknown>;
  run(text: string): string;
  Scope: new (shadow: ShadowRoot, mount: Element, text: string, language: string, home: string) => Scope;
}

/** wasm-bindgen's own way to drop the Rust side. The test that adds and removes figures fails if that changes. */
type RustClosure = EventListener & { _wbg_cb_unref?(): void };

type BuildName = "figure" | "app";

/** Set before the loader runs, by a script that brings the builds itself. */
declare var ZooscopeBuilds:
  | {
      /** The address of the app's folder, in place of the script's. */
      home?: string;
      /** Gives a build that is already initialised. */
      load(name: BuildName): Promise<Build>;
      /** Why an element that needs this build cannot be shown, in English and in Chinese. */
      lacks(name: BuildName, element: Element): string[] | undefined;
    }
  | undefined;

interface Window {
  Zooscope: { load(): Promise<Pick<Build, "run">> };
}
