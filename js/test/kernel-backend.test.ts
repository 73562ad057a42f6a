import type { AnyModel } from "@anywidget/types";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { KernelBackend } from "../src/rpc/kernel-backend.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** Create a backend on a mock model that, unlike Jupyter's, exposes no kernel status. */
function createTestBackend(widgetManager?: object) {
  const sentMessages: Record<string, string>[] = [];
  const listeners = new Map<string, (message: object) => void>();
  const model = {
    widget_manager: widgetManager,
    get: () => undefined,
    on: (event: string, listener: () => void) => listeners.set(event, listener),
    send: (message: Record<string, string>) => sentMessages.push(message),
  };
  const { signal } = new AbortController();
  const backend = new KernelBackend(model as unknown as AnyModel, signal, () => {});
  const sendResponse = (requestIndex: number, message: object) =>
    listeners.get("msg:custom")?.({ id: sentMessages[requestIndex].id, ...message });
  return { backend, sentMessages, sendResponse };
}

test("a timeout sets the status to lost before any response, and to busy after one", async () => {
  const { backend, sendResponse } = createTestBackend();
  const firstRejection = expect(backend.request("get_notes", {})).rejects.toThrow(
    "Run the cell again",
  );
  vi.advanceTimersByTime(6000);
  await firstRejection;
  expect(backend.getUnavailableReason("undo")).toContain("Run the cell again");

  sendResponse(0, { result: [] });
  const secondRequest = backend.request("get_notes", {});
  vi.advanceTimersByTime(600_000);
  expect([backend.connection, backend.getUnavailableReason("undo")]).toEqual(["busy", null]);
  sendResponse(1, { result: ["late"] });
  expect([await secondRequest, backend.connection]).toEqual([["late"], "live"]);
});

test.each([
  [true, "busy"],
  [false, "lost"],
])("with no kernel status and comm_live=%s, a timeout gives %s", async (isLive, expected) => {
  const { backend } = createTestBackend({ get_model: async () => ({ comm_live: isLive }) });
  backend.request("get_notes", {}).catch(() => {});
  await vi.advanceTimersByTimeAsync(60_000);
  expect(backend.connection).toBe(expected);
});

test("a paused job is resumed until cancelled, and a skipped request is rejected", async () => {
  const { backend, sentMessages, sendResponse } = createTestBackend();
  const controller = new AbortController();
  const longRequest = backend.request("export_csv", {}, { signal: controller.signal });
  const [skippedRequest, answeredRequest] = [
    backend.request("get_notes", {}),
    backend.request("get_notes", {}),
  ];
  sendResponse(0, { progress: { fraction: 0.5 }, paused: true });
  sendResponse(2, { result: [] });
  await expect(skippedRequest).rejects.toThrow("did not receive the request");
  await answeredRequest;
  controller.abort();
  await expect(longRequest).rejects.toThrow("Cancelled");
  sendResponse(0, { progress: {}, paused: true });
  expect(sentMessages.slice(3)).toEqual([
    { resume: sentMessages[0].id },
    { cancel: sentMessages[0].id },
  ]);
});
