/**
 * Shapes, worlds, bullets, events and all queries.
 *
 * @module graze2d
 */

export { GrazeError } from "./bridge/checks.js";
export type { WasmSource } from "./bridge/module.js";
export { init, type InitOptions } from "./core.js";
export * from "./draw.js";
export type { Results } from "./results/list.js";
export { BulletHits, Events, Pairs, PartPairs, RayHits, type RejectedBullet } from "./results/lists.js";
export type * from "./results/types.js";
export * from "./shapes/geometry.js";
export { capsule, circle, polygon, polyline, rect } from "./shapes/parts.js";
export type { Part, PartOptions, PolygonOptions, RoundedOptions, ShapePart } from "./shapes/parts.js";
export type { Posed } from "./shapes/poses.js";
export { type PosedShape, Shape } from "./shapes/shape.js";
export type * from "./types.js";
export { Body, type BodyOptions } from "./world/body.js";
export type { PoseArrays, Poses } from "./world/bulk.js";
export type { BulletPaths, BulletPool, Bullets } from "./world/bullets.js";
export type { Filter, NearFilter } from "./world/filter.js";
export type { CrowdOptions, Slid, SlideOptions } from "./world/slide.js";
export { type Brush, type Island, type Terrain, TerrainBody, type TerrainEdit } from "./world/terrain.js";
export { type Cell, type Tile, type TileMap, TileMapBody } from "./world/tiles.js";
export { type Snapshot, World, type WorldOptions } from "./world/world.js";
