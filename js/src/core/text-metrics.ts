import chartSpecs from "urmc:chart-specs";

// One context per font, because setting `context.font` costs more than measuring text.
const contextsByFont = new Map<string, CanvasRenderingContext2D>();

/** Return the maximum width of `texts` in pixels, without forcing a layout. */
export function measureMaxWidth(texts: Iterable<string>, fontSize = 12, fontWeight = 400): number {
  const font = `${fontWeight} ${fontSize}px ${chartSpecs.font}`;
  let context = contextsByFont.get(font);
  if (!context) {
    context = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
    context.font = font;
    contextsByFont.set(font, context);
  }
  let width = 0;
  for (const text of texts) width = Math.max(width, context.measureText(text).width);
  return Math.ceil(width);
}

/** Return the number of lines that `text` occupies when wrapped at spaces to `width`. */
export function countWrappedLines(text: string, width: number, fontSize: number): number {
  let [lineCount, line] = [1, ""];
  for (const word of text.split(" ")) {
    const extendedLine = line ? `${line} ${word}` : word;
    const overflows = line !== "" && measureMaxWidth([extendedLine], fontSize) > width;
    [lineCount, line] = overflows ? [lineCount + 1, word] : [lineCount, extendedLine];
  }
  return lineCount;
}
