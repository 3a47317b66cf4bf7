// Areas by scanlines. A region is a list of polygons, and a polygon a list of rings of [x, y].

const ROWS = 8;

/** The ring round all points within `radius` of the segment from `a` to `b`. */
export function capsule(a, b, radius) {
  const start = Math.atan2(b[1] - a[1], b[0] - a[0]) - Math.PI / 2;
  const half = ([x, y], from) =>
    Array.from({ length: 65 }, (_, step) => from + (step * Math.PI) / 64).map((angle) => [
      x + radius * Math.cos(angle),
      y + radius * Math.sin(angle),
    ]);
  return [...half(b, start), ...half(a, start + Math.PI)];
}

export function box([left, top], [right, bottom]) {
  return [[left, top], [right, top], [right, bottom], [left, bottom]];
}

/** A polygon, and the capsules that round it by `radius`. */
export function rounded(rings, radius) {
  const sides = (ring) => ring.map((at, i) => [capsule(at, ring[(i + 1) % ring.length], radius)]);
  return [rings, ...(radius > 0 ? rings.flatMap(sides) : [])];
}

/** The region of a collider file's frame, from its pivot. */
export function regionOf(frame) {
  return frame.parts.flatMap((part) => {
    const radius = part.radius ?? 0;
    if (part.type === "rect") return rounded([box(part.min, part.max)], radius);
    if (part.type === "polygon") return rounded([part.outline, ...(part.holes ?? [])], radius);
    const points = part.points ?? [part.a ?? part.center, part.b ?? part.center];
    return points.slice(1).map((to, i) => [capsule(points[i], to, radius)]);
  });
}

export function shifted(region, [dx, dy]) {
  return region.map((rings) => rings.map((ring) => ring.map(([x, y]) => [x + dx, y + dy])));
}

/** The area that is in only one of two regions, as a share of the first one's. */
export function mismatch(wanted, found) {
  const rows = new Map();
  [wanted, found].forEach((region, side) => {
    for (const rings of region) {
      for (const [row, xs] of crossings(rings)) {
        if (!rows.has(row)) rows.set(row, []);
        xs.sort((a, b) => a - b).forEach((x, i) => rows.get(row).push([x, side, i % 2 ? -1 : 1]));
      }
    }
  });
  let [area, apart] = [0, 0];
  for (const events of rows.values()) {
    const depths = [0, 0];
    events.sort((a, b) => a[0] - b[0]);
    events.forEach(([x, side, step], i) => {
      depths[side] += step;
      const width = (events[i + 1]?.[0] ?? x) - x;
      area += depths[0] > 0 ? width : 0;
      apart += depths[0] > 0 !== depths[1] > 0 ? width : 0;
    });
  }
  return apart === 0 ? 0 : apart / area;
}

function crossings(rings) {
  const rows = new Map();
  for (const ring of rings) {
    ring.forEach((from, i) => {
      const [[x0, y0], [x1, y1]] = [from, ring[(i + 1) % ring.length]].sort((a, b) => a[1] - b[1]);
      for (let row = Math.ceil(y0 * ROWS - 0.49); row < Math.ceil(y1 * ROWS - 0.49); row++) {
        if (!rows.has(row)) rows.set(row, []);
        rows.get(row).push(x0 + (((row + 0.49) / ROWS - y0) * (x1 - x0)) / (y1 - y0));
      }
    });
  }
  return rows;
}
