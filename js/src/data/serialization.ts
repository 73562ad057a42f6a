/** Decodes the output of `pack_payload` in widgets/payloads/serialization.py. */

/**
 * Avoids Blob and Response, whose reads are queued as tasks and can take several frames. A host may
 * deliver a buffer as any view: Colab's are `Uint8Array`.
 */
export async function decompressGzip(view: ArrayBufferView): Promise<ArrayBuffer> {
  const packed = new DataView(view.buffer, view.byteOffset, view.byteLength);
  const compressedStream = new ReadableStream({
    start(controller) {
      controller.enqueue(packed);
      controller.close();
    },
  });
  const reader = compressedStream
    .pipeThrough<Uint8Array>(new DecompressionStream("gzip"))
    .getReader();
  // The last 4 bytes of a gzip stream are the uncompressed size.
  const output = new Uint8Array(packed.getUint32(packed.byteLength - 4, true));
  for (let offset = 0; ;) {
    const { value } = await reader.read();
    if (!value) return output.buffer;
    output.set(value, offset);
    offset += value.length;
  }
}

export async function unpackPayload<Fields>(
  packed: ArrayBufferView | undefined,
): Promise<Fields | null> {
  if (!packed?.byteLength) return null;
  const body = await decompressGzip(packed);
  const headerLength = new DataView(body).getUint32(0, true);
  const { plain: fields, arrays } = JSON.parse(
    new TextDecoder().decode(new Uint8Array(body, 4, headerLength)),
  );
  let offset = 4 + headerLength;
  for (const [name, elementCount] of Object.entries<number>(arrays)) {
    fields[name] = new Float64Array(body, offset, elementCount);
    offset += 8 * elementCount;
  }
  return fields;
}
