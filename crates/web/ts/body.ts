import { checkObject, wrongType } from "./check.js";
import type { BodyId, Bounds, Layers, Pose, Vec2, Vec2Like } from "./geometry.js";
import { defineDisplay, defineProperties, type Link, pick } from "./link.js";
import { placeOf, readShape } from "./shape-cache.js";
import type { Shape } from "./shape.js";
import { Property } from "./wasm/jostle.js";
import * as wire from "./wire.js";

/** Rates a second: speed decays as `exp(-rate * t)`. */
export interface Damping {
  readonly linear: number;
  readonly angular: number;
}

/** What a body can be given at `insert`, and later through `world.body(id)`. */
export interface BodyProperties {
  /** Reading it copies it, which for a large tile grid is slow; `world.tile` reads one cell. */
  shape: Shape;
  /** Where the shape's origin lies. Sweeps take a new one to have been reached in a straight line. */
  position: Vec2Like;
  /** In radians, from +x toward +y. */
  angle: number;
  /** In lengths a second. */
  velocity: Vec2Like;
  /** In radians a second. */
  spin: number;
  /** A whole number of your own, from 0 to `Number.MAX_SAFE_INTEGER`. Contacts, events and hits carry it. */
  tag: number;
  /** The layers that the body is on, by default layer 1. A pair counts only if each one's `mask` has a layer of the other. */
  member: Layers;
  /** The layers that the body meets, by default all. */
  mask: Layers;
  /** The body ignores the others of its group. Group 0 is no group. */
  group: number;
  /** Makes the body block from one side only. The direction turns with the body, and points out of that side. */
  oneWay: Vec2Like | undefined;
  /** The share of its speed that a bounce keeps, from 0 (the default) to 1. A pair takes the larger. */
  restitution: number;
  /** The coefficient of friction, 0 by default. A pair takes the geometric mean. */
  friction: number;
  /** Only you move a fixed body, and two are never a pair. Setting it takes away the mass. */
  fixed: boolean;
  /** A body with a mass is dynamic: it falls, and contacts push it. Setting one frees a fixed body. */
  mass: number | undefined;
  /** Whether contacts and joints turn the body too. It needs a mass. */
  rigid: boolean;
  /** A rigid body's inertia about its center of mass. By default it follows from the mass and the shape. */
  inertia: number | undefined;
  /** In the shape's coordinates. By default it is the centroid. */
  centerOfMass: Vec2Like;
  damping: Damping;
  /** What the world's gravity is multiplied by for this body. */
  gravityScale: number;
  rollingResistance: number;
  /** Makes a conveyor. Positive runs its +y face toward +x. */
  surfaceSpeed: number;
  /** A sensor is reported like any body, but never pushes or blocks. */
  sensor: boolean;
  /** Has each step test the body's whole path, and list what it entered in `frame.hits`. */
  swept: boolean;
  /** A disabled body keeps its id and its place, and is in no frame, query or move. */
  enabled: boolean;
}

/** A body to insert. By default it is at rest at the origin, its velocity moves it, and contacts do not push it. */
export type BodyOptions = Pick<BodyProperties, "shape"> & {
  [Name in keyof BodyProperties]?: BodyProperties[Name] | undefined;
};

/** A body as it is now. Reading a property asks the world, and assigning one changes the body at once. */
export interface Body extends BodyProperties {
  readonly id: BodyId;
  get position(): Readonly<Vec2>;
  set position(position: Vec2Like);
  get velocity(): Readonly<Vec2>;
  set velocity(velocity: Vec2Like);
  get oneWay(): Readonly<Vec2> | undefined;
  set oneWay(direction: Vec2Like | undefined);
  get centerOfMass(): Readonly<Vec2>;
  set centerOfMass(local: Vec2Like);
  get member(): bigint;
  set member(layers: Layers);
  get mask(): bigint;
  set mask(layers: Layers);
  /** The smallest axis-aligned box that holds the body. */
  readonly bounds: Bounds;
  /** The body that this one is attached to. */
  readonly parent: BodyId | undefined;
  /** An attached body's pose in its parent's coordinates. */
  readonly localPose: Pose | undefined;
}

const { boolean, number, optional, vector } = wire;

const properties: wire.Table<Omit<BodyProperties, "shape">, Property> = {
  position: [Property.Position, vector],
  angle: [Property.Angle, number],
  velocity: [Property.Velocity, vector],
  spin: [Property.Spin, number],
  tag: [Property.Tag, wire.tag],
  member: [Property.Member, wire.layers],
  mask: [Property.Mask, wire.layers],
  group: [Property.Group, wire.u32],
  oneWay: [Property.OneWay, optional(vector)],
  restitution: [Property.Restitution, number],
  friction: [Property.Friction, number],
  fixed: [Property.Fixed, boolean],
  mass: [Property.Mass, optional(number)],
  rigid: [Property.Rigid, boolean],
  inertia: [Property.Inertia, optional(number)],
  centerOfMass: [Property.CenterOfMass, vector],
  damping: [Property.Damping, wire.record<Damping>({ linear: number, angular: number })],
  gravityScale: [Property.GravityScale, number],
  rollingResistance: [Property.RollingResistance, number],
  surfaceSpeed: [Property.SurfaceSpeed, number],
  sensor: [Property.Sensor, boolean],
  swept: [Property.Swept, boolean],
  enabled: [Property.Enabled, boolean],
};

const facts: wire.Table<Omit<Body, keyof BodyProperties | "id">, Property> = {
  bounds: [Property.Bounds, wire.bounds],
  parent: [Property.Parent, optional(number)],
  localPose: [Property.LocalPose, optional(wire.pose)],
};

class BodyView {
  readonly id: BodyId;
  readonly #link: Link;

  constructor(link: Link, id: BodyId) {
    this.id = id;
    this.#link = link;
    // So that assigning to a misspelt property throws.
    Object.freeze(this);
  }

  get shape(): Shape {
    return readShape(this.#link.core.property(this.id, Property.Shape));
  }

  set shape(shape: Shape) {
    this.#link.core.set_property(this.id, Property.Shape, wire.encode(number, placeOf(shape), "shape"));
  }

  static {
    const get = (body: BodyView, key: Property) => body.#link.core.property(body.id, key);
    defineDisplay(this.prototype, (body) => pick(body, ["id", "shape", ...Object.keys({ ...properties, ...facts })]));
    defineProperties(this.prototype, facts, get);
    defineProperties(this.prototype, properties, get, (body, key, words) => {
      body.#link.core.set_property(body.id, key, words);
    });
  }
}

/** @internal */
export function viewBody(link: Link, id: BodyId): Body {
  return new BodyView(link, id) as unknown as Body;
}

/** @internal */
export function encodeBody(value: unknown): [shape: number, options: Float64Array] {
  const options = checkObject(value, "body", "an object with a shape");
  if ("kind" in options) throw wrongType("body", value, "an object with a shape, as in { shape }");
  const { words } = wire.writeOptions(new wire.Output(), options, properties, ["shape"]);
  return [placeOf(options.shape), words];
}
