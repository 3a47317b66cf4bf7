// Sets text in the browser's fonts, which have the letters that the game's font lacks.

/**
 * One line, as `Lettering` in src/host/mod.rs describes it, with its coverage in base64.
 * @param {{text: string, size: number}} line
 * @returns {{width: number, coverage: string} | null}
 */
export function lettering({ text, size }) {
  const context = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  if (!context) return null;
  const font = `${size}px sans-serif`;
  context.font = font;
  const [width, height] = [Math.ceil(context.measureText(text).width) || 1, Math.floor(size * 1.5)];
  // A new size resets the font.
  Object.assign(context.canvas, { width, height });
  context.font = font;
  context.fillText(text, 0, size);
  const alphas = context.getImageData(0, 0, width, height).data.filter((_, index) => index % 4 === 3);
  return { width, coverage: btoa(Array.from(alphas, (alpha) => String.fromCharCode(alpha)).join("")) };
}
