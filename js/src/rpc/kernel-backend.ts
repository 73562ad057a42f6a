/** Sends requests to the Python kernel. Playback and linked selection do not use it. */

import type { AnyModel } from "@anywidget/types";
import {
  type Backend,
  RequestError,
  type RequestName,
  type RequestOptions,
  type RequestParams,
  type RequestResult,
} from "../core/backend.ts";
import type { ConnectionStatus, State } from "../core/state.ts";
import { ConnectionMonitor } from "./connection-monitor.ts";
import type { Progress, Question } from "./protocol.ts";

const CONNECTION_MESSAGES: Record<ConnectionStatus, string | null> = {
  none: null,
  waiting: null,
  live: null,
  busy: "Waiting for the kernel, which is busy. Changes will be made when it is free.",
  lost: "The kernel was restarted, or does not answer. Run the cell again: changes can be restored.",
};
const NO_KERNEL_MESSAGE = "This needs Python, and the page has none.";

interface PendingRequest extends RequestOptions {
  resolve(result: never): void;
  reject(error: RequestError): void;
  /** Whether the kernel has started the request, after which later ones may finish first. */
  hasStarted?: boolean;
}

/** Sent by widgets/rpc/dispatcher.py. A message with no `id` is a broadcast to all views. */
interface Message {
  id?: string;
  progress?: Progress;
  /** Whether the job is paused until it receives a resume or cancel message. */
  paused?: boolean;
  result?: never;
  error?: Question;
  /** Sent with each change, which makes the cached code stale. */
  scenario?: object;
  /** The generated code of a `CheckpointMessage`. */
  code?: string;
}

export type ConnectionUpdate = Partial<Pick<State, "connection" | "isLive">>;

/** Return the message to display for `connection`, or null if there is none. */
export function getConnectionMessage({ connection }: Pick<State, "connection">): string | null {
  return CONNECTION_MESSAGES[connection];
}

export class KernelBackend implements Backend {
  private readonly pendingRequests = new Map<string, PendingRequest>();
  private readonly monitor: ConnectionMonitor;
  /** Results that are served without the kernel: the menus, and the code of the last change. */
  private readonly cachedResults = new Map<RequestName, unknown>();

  constructor(
    model: AnyModel,
    signal: AbortSignal,
    onConnectionUpdate: (update: ConnectionUpdate) => void,
  ) {
    this.monitor = new ConnectionMonitor(model, signal, {
      hasPendingRequests: () => this.pendingRequests.size > 0,
      sendProbe: () => this.monitor.send({ method: "get_notes", id: "", params: {} }),
      onStatusChange: (connection) => {
        onConnectionUpdate({
          connection,
          isLive: this.monitor.hasResponded && connection !== "lost",
        });
        if (connection === "lost")
          this.rejectRequests([...this.pendingRequests.keys()], CONNECTION_MESSAGES.lost as string);
      },
    });
    const onMessage = (message: Message, buffers?: DataView[]) =>
      this.handleMessage(message, buffers?.[0]);
    model.on("msg:custom", onMessage);
    signal.addEventListener("abort", () => model.off("msg:custom", onMessage));
  }

  get connection(): ConnectionStatus {
    return this.monitor.status;
  }

  getUnavailableReason(name: RequestName, _details?: object): string | null {
    if (this.connection === "none") return NO_KERNEL_MESSAGE;
    return this.connection !== "lost" || this.cachedResults.has(name)
      ? null
      : CONNECTION_MESSAGES.lost;
  }

  async request<Name extends RequestName>(
    name: Name,
    params: RequestParams<Name>,
    options: RequestOptions = {},
  ): Promise<RequestResult<Name>> {
    const reason = options.signal?.aborted ? "Cancelled." : this.getUnavailableReason(name);
    if (reason) throw new RequestError(reason);
    if (this.cachedResults.has(name)) return this.cachedResults.get(name) as RequestResult<Name>;
    // The ID is random because every view of the widget, in every tab, receives every response.
    const id = Math.random().toString(36).slice(2);
    const result = await new Promise<RequestResult<Name>>((resolve, reject) => {
      this.pendingRequests.set(id, { resolve, reject, ...options });
      this.monitor.send({ method: name, id, params });
      options.signal?.addEventListener("abort", () => {
        if (this.pendingRequests.has(id)) this.monitor.send({ cancel: id });
        this.rejectRequests([id], "Cancelled.");
      });
    });
    if (name === "get_menus") this.cachedResults.set(name, result);
    return result;
  }

  private handleMessage(
    { id, progress, paused, result, error, scenario, code }: Message,
    chunk?: DataView,
  ): void {
    if (code) this.cachedResults.set("get_code", code);
    else if (scenario) this.cachedResults.delete("get_code");
    if (id === undefined) return;
    const request = this.pendingRequests.get(id);
    if (request && !request.hasStarted) this.rejectSkippedRequests(id);
    if (request) request.hasStarted = true;
    if (!progress) this.pendingRequests.delete(id);
    this.monitor.recordResponse();
    if (request && paused) this.monitor.send({ resume: id });
    if (progress) request?.onProgress?.(progress, chunk);
    else if (error) request?.reject(new RequestError(error.message, error.remedies));
    else request?.resolve(result as never);
  }

  /** Requests start in order, so reject those sent before `id` that have had no response. */
  private rejectSkippedRequests(id: string): void {
    const ids = [...this.pendingRequests.keys()];
    const skippedIds = ids
      .slice(0, ids.indexOf(id))
      .filter((earlierId) => !this.pendingRequests.get(earlierId)?.hasStarted);
    this.rejectRequests(skippedIds, "The kernel did not receive the request. Try again.");
  }

  private rejectRequests(ids: string[], reason: string): void {
    for (const id of ids) {
      this.pendingRequests.get(id)?.reject(new RequestError(reason));
      this.pendingRequests.delete(id);
    }
  }
}
