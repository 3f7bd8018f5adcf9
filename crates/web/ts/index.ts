export { JostleError } from "./error.js";
export { init } from "./init.js";
export * as narrow from "./narrow.js";
export { Shape } from "./shape.js";
export { World } from "./world.js";

export type { Body, BodyOptions, BodyProperties, Damping } from "./body.js";
export type { Contact, Frame, Impulse, Pair, SweptHit } from "./frame.js";
export type * from "./geometry.js";
export type { ModuleSource } from "./init.js";
export type { Joint, JointOptions, JointProperties, Motor, Spring } from "./joint.js";
export type { List, PairList } from "./list.js";
export type { Mover, Slide, SlideHit } from "./mover.js";
export type { CastHit, Nearby, Neighbors, Query, QueryOptions } from "./query.js";
export type { PartOptions, ShapeOf } from "./shape.js";
export type { BodyColumns, Stats, WorldOptions } from "./world.js";
