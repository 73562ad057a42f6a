import { expect, test } from "vitest";
import { decompressGzip } from "../src/data/serialization.ts";

test("a buffer is decompressed from a DataView or a Uint8Array, at an offset", async () => {
  const stream = new Blob(["payload"]).stream().pipeThrough(new CompressionStream("gzip"));
  const compressed = await new Response(stream).bytes();
  const bytes = Uint8Array.of(0, 0, ...compressed, 0).subarray(2, -1);
  for (const view of [bytes, new DataView(bytes.buffer, 2, bytes.length)])
    expect(new TextDecoder().decode(await decompressGzip(view))).toBe("payload");
});
