// Debug drawing.

import { checkKeys, DEFAULTS, keys } from "./bridge/checks.js";
import type { Reader } from "./bridge/reader.js";
import type { Writer } from "./bridge/writer.js";
import { core } from "./core.js";
import { type Posed, writePosed } from "./shapes/poses.js";
import type { Vec2 } from "./types.js";
import { World } from "./world/world.js";

/** A piece of an outline, in the world. */
export interface Line {
  from: Vec2;
  to: Vec2;
  /** Whether its body or its part is a sensor. */
  sensor: boolean;
}

/** How {@link draw} draws. */
export interface DrawOptions {
  /** Of what is solid; by default green. */
  color?: string;
  /** Of sensors; by default yellow. */
  sensorColor?: string;
  /** In pixels of the canvas, whatever its transform; by default 1. */
  lineWidth?: number;
}

const DRAW_KEYS = keys("the options for drawing", ["color", "sensorColor", "lineWidth"]);

function readLines(reply: Reader, sensor: boolean): Line[] {
  return reply.slice(() => ({ from: reply.vector(), to: reply.vector(), sensor }));
}

const writeOutline = (out: Writer, shape: Posed, tolerance: number): Writer =>
  writePosed(out, shape).float(tolerance, "the tolerance");

/**
 * The lines of a shape, of any body or of a whole world, for a renderer other than a 2D canvas.
 * Parts that are switched off have none.
 *
 * @param tolerance Curves are followed to within this.
 */
export function outline(subject: World | Posed, tolerance = 0.25): Line[] {
  if (subject instanceof World) return [...subject].flatMap((body) => outline(body, tolerance));
  const reply = core.call("outline", writeOutline, subject, tolerance);
  return readLines(reply, false).concat(readLines(reply, true));
}

/** Draws the outlines of a world, a body or a shape, under the canvas's current transform. */
export function draw(
  context: CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D,
  subject: World | Posed,
  options: DrawOptions = DEFAULTS,
): void {
  checkKeys(options, DRAW_KEYS);
  const { a, b, c, d } = context.getTransform();
  const zoom = Math.sqrt(Math.abs(a * d - b * c)) || 1;
  const lines = outline(subject, 0.25 / zoom);
  context.save();
  context.lineWidth = (options.lineWidth ?? 1) / zoom;
  // A point is a line of no length, which only its caps show.
  context.lineCap = "round";
  for (const sensor of [false, true]) {
    context.strokeStyle = sensor ? (options.sensorColor ?? "#ffd54a") : (options.color ?? "#3ddc84");
    context.beginPath();
    for (const line of lines) {
      if (line.sensor !== sensor) continue;
      context.moveTo(line.from.x, line.from.y);
      context.lineTo(line.to.x, line.to.y);
    }
    context.stroke();
  }
  context.restore();
}
