/**
 * Shapes, worlds, bullets, events and all queries.
 *
 * @module graze2d
 */

export { Body, type BodyOptions } from "./body.js";
export { GrazeError } from "./bridge/checks.js";
export type { WasmSource } from "./bridge/module.js";
export type { PoseArrays, Poses } from "./bulk.js";
export type { BulletPaths, BulletPool, Bullets } from "./bullets.js";
export { init, type InitOptions } from "./core.js";
export * from "./draw.js";
export type { Filter, NearFilter } from "./filter.js";
export * from "./geometry.js";
export { BulletHits, Events, Pairs, PartPairs, RayHits, type RejectedBullet, type Results } from "./lists.js";
export { capsule, circle, polygon, polyline, rect } from "./parts.js";
export type { Part, PartOptions, PolygonOptions, RoundedOptions, ShapePart } from "./parts.js";
export type { Posed } from "./poses.js";
export type * from "./results.js";
export { type PosedShape, Shape } from "./shape.js";
export type { CrowdOptions, Slid, SlideOptions } from "./slide.js";
export { type Brush, type Island, type Terrain, TerrainBody, type TerrainEdit } from "./terrain.js";
export { type Cell, type Tile, type TileMap, TileMapBody } from "./tiles.js";
export type * from "./types.js";
export { type Snapshot, World, type WorldOptions } from "./world.js";
