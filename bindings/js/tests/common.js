import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { circle, init, rect, Shape } from "graze2d";

await init();

/** A path from the package's folder. */
export const path = (relative) => fileURLToPath(new URL(`../${relative}`, import.meta.url));

export const ball = (radius, options) => new Shape(circle([0, 0], radius, options));
export const box = (half, options) => new Shape(rect([-half, -half], [half, half], options));
export const v = (x, y) => ({ x, y });

/** The data of each result's body. */
export const dataOf = (results) => [...results].map((result) => result.body.data);

/** Checks the keys that `expected` has, and numbers to a tolerance. */
export function like(actual, expected, tolerance = 0.001, at = "the value") {
  if (typeof expected === "number") {
    assert.ok(
      typeof actual === "number" && Math.abs(actual - expected) <= tolerance,
      `${at} is ${actual}, not ${expected}`,
    );
  } else if (Array.isArray(expected) || expected?.constructor === Object) {
    assert.ok(actual, `${at} is ${actual}`);
    if (Array.isArray(expected)) assert.equal(actual.length, expected.length, `the length of ${at}`);
    for (const [key, value] of Object.entries(expected)) like(actual[key], value, tolerance, `${at}.${key}`);
  } else {
    assert.ok(actual === expected, `${at} is ${String(actual)}, not ${String(expected)}`);
  }
}

export function seeded(seed) {
  return (min, max) => min + ((max - min) * (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0)) / 2 ** 32;
}
