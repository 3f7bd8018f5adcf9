import { checkObject, pickKind } from "./check.js";
import type { BodyId, JointId, Range, Vec2, Vec2Like } from "./geometry.js";
import { defineDisplay, defineProperties, type Link, pick } from "./link.js";
import { JointProperty, JointType } from "./wasm/jostle.js";
import * as wire from "./wire.js";

/** Drives a joint at a speed, with at most this torque or force. A speed of 0 brakes, and an effort of 0 runs free. */
export interface Motor {
  readonly speed: number;
  readonly maxEffort: number;
}

/** Pulls a joint back to where it was at insertion. 0 Hz is no spring, and a damping ratio of 1 just does not overshoot. */
export interface Spring {
  readonly hertz: number;
  readonly dampingRatio: number;
}

/** What a joint can be given at `insertJoint`, and later through `world.joint(id)`. */
export interface JointProperties {
  /** Keeps the angle, the travel or a distance joint's length in a range. Either end may be infinite. */
  limits?: Range | undefined;
  motor?: Motor | undefined;
  spring?: Spring | undefined;
  /** A step removes the joint, and lists it in `frame.broken`, if it would take a greater force. */
  breakForce?: number | undefined;
  /** Lets the two bodies be a pair. By default they pass through each other. */
  contacts?: boolean | undefined;
}

/** A joint to insert. Points and axes are in world coordinates, with the bodies where they are now. */
export type JointOptions = JointProperties &
  (
    | { kind: "revolute" | "weld"; a: BodyId; b: BodyId; point: Vec2Like }
    | { kind: "prismatic" | "wheel"; a: BodyId; b: BodyId; point: Vec2Like; axis: Vec2Like }
    | { kind: "distance"; a: BodyId; b: BodyId; pointA: Vec2Like; pointB: Vec2Like }
    | { kind: "target"; body: BodyId; point: Vec2Like }
  );

/**
 * A joint as it is now. Reading a property asks the world, and assigning one changes the joint at once.
 *
 * A setting cannot be taken away. Give it infinite limits, no effort or 0 Hz instead.
 */
export interface Joint {
  readonly id: JointId;
  readonly kind: JointOptions["kind"];
  /** The first body. A target joint has only one, which is both. */
  readonly a: BodyId;
  readonly b: BodyId;
  get limits(): Range | undefined;
  set limits(limits: Range);
  get motor(): Motor | undefined;
  set motor(motor: Motor);
  get spring(): Spring | undefined;
  set spring(spring: Spring);
  /** Where a target joint drags its body. */
  get target(): Readonly<Vec2> | undefined;
  set target(point: Vec2Like);
  breakForce: number;
  contacts: boolean;
  /** Where it holds `a` and `b`, in world coordinates. For a target joint the first is the target. */
  readonly points: readonly [Readonly<Vec2>, Readonly<Vec2>];
  /** The unit direction in which a prismatic or a wheel joint slides. */
  readonly axis: Readonly<Vec2> | undefined;
  /** How far `b` has turned relative to `a` since insertion, whole turns included. */
  readonly angle: number;
  /** How far `b` has slid along the axis since insertion. With no axis, it is how much the length has grown. */
  readonly travel: number;
  /** The distance between its two points. */
  readonly length: number;
  /** What it put on `b` over the last step in which it was awake. */
  readonly force: Readonly<Vec2>;
  readonly torque: number;
}

const { number, optional, vector } = wire;

const hinge = { a: number, b: number, point: vector };
const slider = { ...hinge, axis: vector };

const kinds: Record<Joint["kind"], readonly [JointType, Record<string, wire.Writer>]> = {
  revolute: [JointType.Revolute, hinge],
  prismatic: [JointType.Prismatic, slider],
  wheel: [JointType.Wheel, slider],
  distance: [JointType.Distance, { a: number, b: number, pointA: vector, pointB: vector }],
  weld: [JointType.Weld, hinge],
  target: [JointType.Target, { body: number, point: vector }],
};
const kindsByKey = new Map<number, string>(Object.entries(kinds).map(([kind, [key]]) => [key, kind]));

/** A setting that a joint may lack, but that cannot be taken away. */
function setting<T>(codec: wire.Codec<T>): wire.Codec<T | undefined> {
  return { ...optional(codec), write: (out, value, name) => void out.put(codec, value, name) };
}

const properties: wire.Table<JointProperties, JointProperty> = {
  limits: [JointProperty.Limits, setting(wire.range)],
  motor: [JointProperty.Motor, setting(wire.record<Motor>({ speed: number, maxEffort: number }))],
  spring: [JointProperty.Spring, setting(wire.record<Spring>({ hertz: number, dampingRatio: number }))],
  breakForce: [JointProperty.BreakForce, number],
  contacts: [JointProperty.Contacts, wire.boolean],
};

const facts: wire.Table<Omit<Joint, keyof JointProperties | "id" | "target">, JointProperty> = {
  kind: [JointProperty.Kind, { ...number, read: (input) => kindsByKey.get(input.next()) }],
  a: [JointProperty.A, number],
  b: [JointProperty.B, number],
  points: [JointProperty.Points, wire.tuple(vector, vector)],
  axis: [JointProperty.Axis, optional(vector)],
  angle: [JointProperty.Angle, number],
  travel: [JointProperty.Travel, number],
  length: [JointProperty.Length, number],
  force: [JointProperty.Force, vector],
  torque: [JointProperty.Torque, number],
};

class JointView {
  readonly id: JointId;
  readonly #link: Link;

  constructor(link: Link, id: JointId) {
    this.id = id;
    this.#link = link;
    // So that assigning to a misspelt property throws.
    Object.freeze(this);
  }

  static {
    const get = (joint: JointView, key: JointProperty) => joint.#link.core.joint_property(joint.id, key);
    const target = [JointProperty.Target, setting(vector)] as const;
    defineDisplay(this.prototype, (joint) => pick(joint, ["id", ...Object.keys({ ...facts, ...properties, target })]));
    defineProperties(this.prototype, facts, get);
    defineProperties(this.prototype, { ...properties, target }, get, (joint, key, words) => {
      joint.#link.core.set_joint_property(joint.id, key, words);
    });
  }
}

/** @internal */
export function viewJoint(link: Link, id: JointId): Joint {
  return new JointView(link, id) as unknown as Joint;
}

/** @internal */
export function encodeJoint(value: unknown): Float64Array {
  const options = checkObject(value, "joint");
  const [key, fields] = pickKind(kinds, options.kind, "kind");
  const out = new wire.Output().put(number, key, "kind");
  for (const [name, writer] of Object.entries(fields)) out.put(writer, options[name], name);
  return wire.writeOptions(out, options, properties, ["kind", ...Object.keys(fields)]).words;
}
