/** Infers the connection status from responses, timeouts and the host's kernel status. */

import type { AnyModel } from "@anywidget/types";
import type { ConnectionStatus } from "../core/state.ts";
import { getJupyterModel, type JupyterModel } from "./jupyter-model.ts";

const TICK_MS = 1000;
/**
 * Set the status to "lost" after this many ticks with no response from an idle or absent kernel.
 */
const TIMEOUT_TICKS = 5;
const EMBEDDED_STATE_SELECTOR = 'script[type="application/vnd.jupyter.widget-state+json"]';

/** The kernel status that Jupyter's widget managers expose. Other hosts expose none. */
interface WidgetManager {
  kernel?: { status: string; connectionStatus: string } | null;
}

interface ConnectionCallbacks {
  /** Return whether any request is awaiting a response. */
  hasPendingRequests(): boolean;
  /** Send a request with no side effects, to detect whether a lost kernel responds again. */
  sendProbe(): void;
  onStatusChange(connection: ConnectionStatus): void;
}

/**
 * Return whether the page has no kernel. In a converted notebook, the page's widget manager renders
 * a widget in a Box, whose model is then one of those in the embedded state.
 */
function isStandalone(model: AnyModel): boolean {
  if (model.get("_standalone")) return true;
  const scripts = globalThis.document?.querySelectorAll(EMBEDDED_STATE_SELECTOR) ?? [];
  return [...scripts].some((script) => script.textContent.includes(model.get("_id")));
}

export class ConnectionMonitor {
  status: ConnectionStatus;
  /** Whether the kernel has ever responded. */
  hasResponded = false;
  /** Whether the host has closed the comm, as on a kernel restart. A comm cannot be reopened. */
  private isClosed = false;
  private jupyterModel: JupyterModel | undefined;
  private silentTickCount = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly model: AnyModel,
    signal: AbortSignal,
    private readonly callbacks: ConnectionCallbacks,
  ) {
    this.status = isStandalone(model) ? "none" : "waiting";
    getJupyterModel(model).then((jupyterModel) => {
      this.jupyterModel = jupyterModel;
    });
    const onCommClose = () => this.handleClose();
    model.on("comm_live_update", onCommClose);
    signal.addEventListener("abort", () => {
      model.off("comm_live_update", onCommClose);
      clearTimeout(this.timer);
    });
  }

  send(message: object): void {
    try {
      this.model.send(message);
    } catch {
      this.handleClose();
    }
    if (this.timer === undefined) this.scheduleTick();
  }

  /** Record a response from the kernel, even one that is addressed to another view. */
  recordResponse(): void {
    this.hasResponded = true;
    this.isClosed = false;
    this.silentTickCount = 0;
    this.setStatus("live");
    this.scheduleTick();
  }

  private handleClose(): void {
    this.isClosed = true;
    this.setStatus("lost");
  }

  private scheduleTick(): void {
    clearTimeout(this.timer);
    const shouldPoll =
      !this.isClosed && (this.callbacks.hasPendingRequests() || this.status === "lost");
    this.timer = shouldPoll ? setTimeout(() => this.handleTick(), TICK_MS) : undefined;
  }

  private handleTick(): void {
    const kernel = (this.model.widget_manager as WidgetManager | undefined)?.kernel;
    const isIdle = kernel?.status === "idle" && kernel.connectionStatus === "connected";
    // With no kernel status, as in Colab, assume a busy kernel if the comm is open or has responded.
    const hasComm = this.hasResponded || this.jupyterModel?.comm_live;
    const isAbsent = kernel === undefined ? !hasComm : !kernel || kernel.status === "dead";
    this.silentTickCount = isIdle || isAbsent ? this.silentTickCount + 1 : 0;
    if (this.status === "lost") {
      if (isIdle) this.callbacks.sendProbe();
    } else if (this.callbacks.hasPendingRequests()) {
      if (this.silentTickCount >= TIMEOUT_TICKS) this.setStatus("lost");
      else if (!this.silentTickCount) this.setStatus("busy");
    }
    this.scheduleTick();
  }

  private setStatus(connection: ConnectionStatus): void {
    if (connection === this.status) return;
    this.status = connection;
    this.callbacks.onStatusChange(connection);
  }
}
