/** The `_esm` of the hidden widget in text/state_pruner.py. */

import type { InitializeProps } from "@anywidget/types";
import { enableStatePruning } from "./state-pruning.ts";

export default { initialize: ({ model }: InitializeProps) => enableStatePruning(model) };
