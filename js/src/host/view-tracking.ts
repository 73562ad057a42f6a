/** A model holds its data only while it has a view. See widgets/host/display_tracking.py. */

import type { AnyModel } from "@anywidget/types";
import { isKernelMissing, readOutputBuffers } from "./jupyter.ts";
import { decodeBase64 } from "./model.ts";

const ATTACH_POLL_MS = 100;

export class ViewTracker {
  private readonly views = new Set<HTMLElement>();
  /** A moved cell gets a new view, which must render even if the kernel does not respond. */
  private readonly cachedBuffers = new Map<string, DataView>();
  private pollTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly sourceModel: AnyModel) {
    sourceModel.on("change:_withheld", () => this.requestData());
  }

  /** Return a proxy of `model` that serves the cached binary traits while they are withheld. */
  wrapModel(model: AnyModel): AnyModel {
    const getTrait = (name: string) => {
      const value = model.get(name);
      if (!ArrayBuffer.isView(value)) return value;
      if (!this.isWithheld) this.cachedBuffers.set(name, value as DataView);
      return this.cachedBuffers.get(name);
    };
    return new Proxy(model, {
      get(_, key: keyof AnyModel) {
        const member = model[key];
        return key === "get"
          ? getTrait
          : typeof member === "function"
            ? member.bind(model)
            : member;
      },
    });
  }

  get hasViews(): boolean {
    return this.views.size > 0;
  }

  private get isWithheld(): boolean {
    return this.sourceModel.get("_withheld");
  }

  /** Register `el` as a view, and resolve once the data to render is available. */
  addView(el: HTMLElement): Promise<void> {
    this.views.add(el);
    this.requestData();
    return new Promise((resolve) => {
      const resolveIfReady = () => {
        if (this.isWithheld && !this.cachedBuffers.has("_timeline_data")) return;
        this.sourceModel.off("change:_withheld", resolveIfReady);
        resolve();
      };
      this.sourceModel.on("change:_withheld", resolveIfReady);
      resolveIfReady();
      this.loadOutputBuffers().then(resolveIfReady);
    });
  }

  removeView(el: HTMLElement): void {
    this.views.delete(el);
    if (this.views.size) return;
    // Clear the traits in the frontend, because a busy kernel might not do so before a save.
    this.sourceModel.set("_withheld", true);
    for (const name of ["_summary", ...this.cachedBuffers.keys()]) {
      this.sourceModel.set(name, new DataView(new ArrayBuffer(0)));
    }
    this.sourceModel.save_changes();
    this.sendMessage("hidden");
  }

  /** Release the buffers, because JupyterLab retains a closed model and its listeners. */
  dispose(): void {
    this.cachedBuffers.clear();
  }

  /** With no kernel to request the data from, read it from the widget's saved output. */
  private async loadOutputBuffers(): Promise<void> {
    if (!this.isWithheld || this.cachedBuffers.size) return;
    if (!(await isKernelMissing(this.sourceModel))) return;
    for (const { path, data } of readOutputBuffers(this.sourceModel)) {
      this.cachedBuffers.set(path[0], decodeBase64(data));
    }
  }

  /**
   * Request the data once a view is attached. An output that is cleared immediately also gets a
   * view, which is never attached.
   */
  private requestData(): void {
    clearTimeout(this.pollTimer);
    if (!this.isWithheld || !this.views.size) return;
    if ([...this.views].some((el) => el.isConnected)) this.sendMessage("shown");
    else this.pollTimer = setTimeout(() => this.requestData(), ATTACH_POLL_MS);
  }

  private sendMessage(type: string): void {
    try {
      this.sourceModel.send({ type });
    } catch {
      // The kernel is disconnected, and a notebook does not save the models of such a kernel.
    }
  }
}
