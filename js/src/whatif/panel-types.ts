/** The types that the sections of the options panel share. */

import type { ChangeName, RequestParams } from "../core/backend.ts";
import type { ScenarioState } from "../rpc/protocol.ts";

/**
 * Requests a change, and resolves with whether it was applied. An error is shown in `errorElement`,
 * or by default in the widget's error overlay.
 */
export type ChangeRequester = <Name extends ChangeName>(
  name: Name,
  params: RequestParams<Name>,
  errorElement?: HTMLElement,
) => Promise<boolean>;

/** A panel section. `showScenario` updates its elements in place, which preserves the focus. */
export interface PanelSection {
  element: HTMLElement;
  showScenario(scenario: ScenarioState): void;
}
