// What the loader expects of a wasm build. See web/src/lib.rs.

interface Scope {
  readonly transcript: string;
  readonly caption: string;
  readonly view: unknown;
  play(): void;
  autoplay(): void;
  setLanguage(tag: string): void;
  pause(): void;
  step(): void;
  back(): void;
  seekStep(step: number): void;
  seekMark(name: string): void;
  exec(line: string): void;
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

interface Window {
  Zooscope: { load(): Promise<Pick<Build, "run">> };
}
