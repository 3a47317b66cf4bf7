// Checks of what the compiler cannot see in a JavaScript caller. The library checks the values.

/** The library refused a call. The message says why, and nothing was changed. */
export class GrazeError extends Error {
  override name = "GrazeError";
}

function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return `${value}n`;
  if (Array.isArray(value)) return `an array of ${value.length}`;
  return typeof value === "object" && value !== null ? "such an object" : String(value);
}

export function mistyped(what: string, expected: string, value: unknown): TypeError {
  return new TypeError(`${what} must be ${expected}, not ${describe(value)}`);
}

/** The keys that one kind of options may have. */
export interface Keys {
  readonly what: string;
  readonly known: ReadonlySet<string>;
}

export function keys(what: string, known: readonly string[]): Keys {
  return { what, known: new Set(known) };
}

/** Refuses an unknown key, since a mistyped one would change the hits without a word. */
export function checkKeys(options: unknown, { what, known }: Keys): void {
  if (typeof options !== "object" || options === null) throw mistyped(what, "an object", options);
  for (const key in options) {
    if (!known.has(key))
      throw new TypeError(`unknown key "${key}" in ${what}; the keys are ${[...known].join(", ")}`);
  }
}

/** Options that leave everything at its default. */
export const DEFAULTS = Object.freeze({});
