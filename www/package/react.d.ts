// Apart from index.d.ts, so that a project without React's types still compiles.
import type { DetailedHTMLProps, HTMLAttributes } from "react";
import type { ZooScopeAttributes, ZooScopeElement, ZooScopeEvents } from "./index.js";

export * from "./index.js";

/** React 19 listens to a custom element's `step` event when given `onstep`. */
type Listeners = { [Name in keyof ZooScopeEvents as `on${Name}`]?: (event: ZooScopeEvents[Name]) => void };

export type ZooScopeProps = DetailedHTMLProps<HTMLAttributes<ZooScopeElement>, ZooScopeElement> & ZooScopeAttributes & Listeners;

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "zoo-scope": ZooScopeProps;
    }
  }
}
