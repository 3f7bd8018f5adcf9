import { type Body, type BodyOptions, encodeBody, viewBody } from "./body.js";
import {
  checkBoolean,
  checkIds,
  checkLength,
  checkNumber,
  checkNumbers,
  checkObject,
  checkOptions,
  checkWhole,
  countVectors,
  isA,
  wrongType,
} from "./check.js";
import { Frame } from "./frame.js";
import type { BodyId, BodyIds, Cell, JointId, Numbers, PoseLike, Range, Vec2, Vec2Like } from "./geometry.js";
import { requireInit } from "./init.js";
import { encodeJoint, type Joint, type JointOptions, viewJoint } from "./joint.js";
import { Link } from "./link.js";
import { encodeMove, type Mover, type Slide, slideCodec } from "./mover.js";
import { Query, type QueryOptions } from "./query.js";
import * as wasm from "./wasm/jostle.js";
import { Bulk, Setting } from "./wasm/jostle.js";
import * as wire from "./wire.js";
import { asDoubles, asSingles, encode, vector } from "./wire.js";

/** The settings for a new world. */
export interface WorldOptions {
  /** The acceleration of dynamic bodies. The default is none. */
  gravity?: Vec2Like | undefined;
  /** Caps the solver's passes, at 1 or more. Fewer make a crowd faster and softer. */
  iterations?: number | undefined;
  /**
   * How many pairs may have overlapping bounds before a step is refused. The default is Rust's, 2^24.
   *
   * So many pairs of dynamic bodies would not fit in WebAssembly's memory, and 2^21 would.
   */
  maxPairs?: number | undefined;
  /** How many swept hits a step may list before it is refused. The default is `Infinity`. */
  maxHits?: number | undefined;
  /** Makes the x axis periodic: what leaves at `max` comes back at `min`. */
  wrapX?: Range | undefined;
  /** Makes the y axis periodic. */
  wrapY?: Range | undefined;
}

/** What differs between the bodies of one `insertMany`, with one entry for each. */
export interface BodyColumns {
  position: Numbers;
  velocity?: Numbers | undefined;
  angle?: Numbers | undefined;
  tag?: Numbers | undefined;
}

/** How much work the latest step did. It is for profiling: unlike a frame, it may differ between machines. */
export interface Stats {
  bodies: number;
  /** How many bodies the step looked at. The others were still or asleep. */
  active: number;
  /** How many pairs got an exact test. */
  pairs: number;
  contacts: number;
}

const settings: wire.Table<WorldOptions, Setting> = {
  gravity: [Setting.Gravity, vector],
  iterations: [Setting.Iterations, wire.u32],
  maxPairs: [Setting.MaxPairs, wire.limit],
  maxHits: [Setting.MaxHits, wire.limit],
  wrapX: [Setting.WrapX, wire.optional(wire.range)],
  wrapY: [Setting.WrapY, wire.optional(wire.range)],
};

const LAST_INDEX = 2 ** 32 - 1;
const isNegativeWhole = (value: number): boolean => Number.isInteger(value) && value < 0;

const maybeVector = wire.optional(vector);
const stats = wire.record<Stats>({ bodies: wire.u32, active: wire.u32, pairs: wire.u32, contacts: wire.u32 });

/**
 * Holds bodies, moves them, and finds what touches what.
 *
 * A call that throws leaves the world as it was. The same calls give the same bits as they do in Rust.
 */
export class World {
  readonly #link: Link;
  #frame: Frame | undefined;

  /** Makes an empty world. */
  constructor(options: WorldOptions = {}) {
    requireInit();
    const { words } = wire.writeOptions(new wire.Output(), checkObject(options, "options"), settings);
    this.#link = new Link(new wasm.World(words));
  }

  /** Returns the world that `save` wrote. It goes on bit for bit, with the same ids. */
  static load(bytes: Uint8Array | ArrayBuffer): World {
    const view = isA(bytes, "ArrayBuffer") ? new Uint8Array(bytes) : (bytes as Uint8Array);
    if (!isA(view, "Uint8Array")) throw wrongType("bytes", bytes, "a Uint8Array or an ArrayBuffer");
    const world = new World();
    try {
      world.#core.load(view);
    } catch (error) {
      world.free();
      throw error;
    }
    return world;
  }

  get #core(): wasm.World {
    return this.#link.core;
  }

  // Settings

  /** The acceleration of dynamic bodies. */
  get gravity(): Readonly<Vec2> {
    return this.#get("gravity") as Vec2;
  }

  set gravity(gravity: Vec2Like) {
    this.#set("gravity", gravity);
  }

  /** The cap on the solver's passes. */
  get iterations(): number {
    return this.#get("iterations") as number;
  }

  set iterations(iterations: number) {
    this.#set("iterations", iterations);
  }

  /** How many pairs may have overlapping bounds before a step is refused. */
  get maxPairs(): number {
    return this.#get("maxPairs") as number;
  }

  set maxPairs(maxPairs: number) {
    this.#set("maxPairs", maxPairs);
  }

  /** How many swept hits a step may list before it is refused. */
  get maxHits(): number {
    return this.#get("maxHits") as number;
  }

  set maxHits(maxHits: number) {
    this.#set("maxHits", maxHits);
  }

  /** The range in which the x axis wraps, if it does. */
  get wrapX(): Range | undefined {
    return this.#get("wrapX") as Range | undefined;
  }

  set wrapX(range: Range | undefined) {
    this.#set("wrapX", range);
  }

  /** The range in which the y axis wraps, if it does. */
  get wrapY(): Range | undefined {
    return this.#get("wrapY") as Range | undefined;
  }

  set wrapY(range: Range | undefined) {
    this.#set("wrapY", range);
  }

  #get(name: keyof WorldOptions): unknown {
    const [key, codec] = settings[name];
    return wire.deepFreeze(wire.decode(codec, this.#core.setting(key)));
  }

  #set(name: keyof WorldOptions, value: unknown): void {
    const [key, codec] = settings[name];
    this.#core.set_setting(key, encode(codec, value, name));
  }

  // Steps

  /** Moves the bodies on by `dt` seconds, and returns what touches what afterwards. `step(0)` only detects. */
  step(dt: number): Frame {
    this.#core.step(checkNumber(dt, "dt"));
    this.#releaseFrame();
    return this.frame;
  }

  /** What the latest step found. Before the first step it is empty. */
  get frame(): Frame {
    const core = this.#core;
    return (this.#frame ??= new Frame(core.frame()));
  }

  /** How much work the latest step did. */
  get stats(): Stats {
    return wire.decode(stats, this.#core.stats());
  }

  #releaseFrame(): void {
    this.#frame?.release();
    this.#frame = undefined;
  }

  // Single bodies

  /** How many bodies there are. */
  get size(): number {
    return this.#core.size();
  }

  /** Adds a body. Queries see it at once, and frames from the next step. */
  insert(body: BodyOptions): BodyId {
    return this.#core.insert(...encodeBody(body));
  }

  /** Takes a body out with its joints, and returns whether it was there. The next step ends its contacts. */
  remove(id: BodyId): boolean {
    return this.#core.remove(checkNumber(id, "id"));
  }

  /** Removes every body. The next step ends their contacts. */
  clear(): void {
    this.#core.clear();
  }

  /** Returns whether the id names a body. */
  contains(id: BodyId): boolean {
    return this.#core.contains(checkNumber(id, "id"));
  }

  /** Returns a view that reads and changes a body, for as long as that is in the world. A stale id throws. */
  body(id: BodyId): Body {
    this.#core.require(checkNumber(id, "id"));
    return viewBody(this.#link, id);
  }

  /** Returns a view of every body. */
  bodies(): Body[] {
    return Array.from(this.ids(), (id) => viewBody(this.#link, id));
  }

  /** Moves a body with no path: sweeps and riders take it to have been there since the last step. */
  teleport(id: BodyId, position: Vec2Like): void {
    this.#core.teleport(checkNumber(id, "id"), encode(vector, position, "position"));
  }

  /** Adds `impulse / mass` to a dynamic body's velocity. At a `point` in the world, it also turns a rigid body. */
  applyImpulse(id: BodyId, impulse: Vec2Like, point?: Vec2Like): void {
    const { words } = new wire.Output().put(vector, impulse, "impulse").put(maybeVector, point, "point");
    this.#core.apply_impulse(checkNumber(id, "id"), words);
  }

  /** Adds a force at the center of mass, which acts through the next step. */
  applyForce(id: BodyId, force: Vec2Like): void {
    this.#core.apply_force(checkNumber(id, "id"), encode(vector, force, "force"));
  }

  /** Adds a torque on a rigid body, which acts through the next step. It turns +x toward +y. */
  applyTorque(id: BodyId, torque: number): void {
    this.#core.apply_torque(checkNumber(id, "id"), checkNumber(torque, "torque"));
  }

  /** Puts a body at a pose in another's coordinates, and keeps it there. No two bodies of one family are a pair. */
  attach(child: BodyId, parent: BodyId, localPose: PoseLike): void {
    const words = encode(wire.pose, localPose, "localPose");
    this.#core.attach(checkNumber(child, "child"), checkNumber(parent, "parent"), words);
  }

  /** Leaves a body where it is, with no parent. */
  detach(child: BodyId): void {
    this.#core.detach(checkNumber(child, "child"));
  }

  /** Has two bodies pass through each other unreported, or stops that. */
  setPairIgnored(a: BodyId, b: BodyId, ignored: boolean): void {
    this.#core.set_pair_ignored(checkNumber(a, "a"), checkNumber(b, "b"), checkBoolean(ignored, "ignored"));
  }

  /** Returns what `setPairIgnored` last set for a pair, or false if an id is stale. */
  isPairIgnored(a: BodyId, b: BodyId): boolean {
    return this.#core.is_pair_ignored(checkNumber(a, "a"), checkNumber(b, "b"));
  }

  /** Returns the index in the palette of what a cell holds, or `undefined` if it is empty or outside the body's grid. */
  tile(id: BodyId, cell: Cell): number | undefined {
    // No grid reaches the last index, so it stands for those below 0, which a look at a neighbor may ask for.
    const clamped: unknown = Array.isArray(cell)
      ? cell.map((at: number) => (isNegativeWhole(at) ? LAST_INDEX : at))
      : cell;
    return this.#core.tile(checkNumber(id, "id"), encode(wire.cell, clamped, "cell"));
  }

  /** Puts the palette's shape of this index in a cell of a body's grid, or with `undefined` or -1 empties it. */
  setTile(id: BodyId, cell: Cell, tile: number | undefined): void {
    const index = tile === undefined || tile === -1 ? undefined : checkWhole(tile, "tile", wire.MAX_TILE);
    this.#core.set_tile(checkNumber(id, "id"), encode(wire.cell, cell, "cell"), index);
  }

  /**
   * Moves a convex body by `translation`, at once, sliding along whatever solid body it meets.
   *
   * The body's own velocity plays no part. Keep the character's yourself, and pass it to get back what is left of it.
   */
  moveAndSlide(id: BodyId, translation: Vec2Like, mover: Mover, velocity: Vec2Like = [0, 0]): Slide {
    const words = encodeMove(translation, mover, velocity);
    return wire.decode(slideCodec, this.#core.move_and_slide(checkNumber(id, "id"), words));
  }

  /** Returns what `moveAndSlide` would, and changes nothing. */
  testMove(id: BodyId, translation: Vec2Like, mover: Mover, velocity: Vec2Like = [0, 0]): Slide {
    const words = encodeMove(translation, mover, velocity);
    return wire.decode(slideCodec, this.#core.test_move(checkNumber(id, "id"), words));
  }

  // Many bodies

  /** Adds a body for each position, or none if any is refused, and returns their ids. `body` gives all that they share. */
  insertMany(body: Omit<BodyOptions, "position">, columns: BodyColumns): Float64Array {
    const given = checkOptions(columns, "columns", ["position", "velocity", "angle", "tag"]);
    const positions = asSingles(checkNumbers(given.position, "position"));
    const count = countVectors(positions, "position");
    const column = (name: string, width: number): Numbers => {
      if (given[name] === undefined) return [];
      const values = checkNumbers(given[name], name);
      checkLength(values, name, count, width, "positions");
      return values;
    };
    const velocities = asSingles(column("velocity", 2));
    const angles = asSingles(column("angle", 1));
    const tags = asDoubles(column("tag", 1));
    const bad = tags.findIndex((tag) => !Number.isSafeInteger(tag) || tag < 0);
    if (bad >= 0) checkWhole(tags[bad], `tag[${bad}]`, Number.MAX_SAFE_INTEGER);
    return this.#core.insert_many(...encodeBody(body), positions, velocities, angles, tags);
  }

  /** Returns every body's id, in the order of `bodies()`. */
  ids(): Float64Array {
    return this.#core.ids();
  }

  /** Returns the bodies' positions as `x0, y0, x1, y1, ...`, in `out` if that is given. */
  positions(ids: BodyIds, out?: Float32Array): Float32Array {
    return this.#readBulk(Bulk.Positions, 2, ids, out);
  }

  /** Returns the bodies' velocities as `x0, y0, x1, y1, ...`, in `out` if that is given. */
  velocities(ids: BodyIds, out?: Float32Array): Float32Array {
    return this.#readBulk(Bulk.Velocities, 2, ids, out);
  }

  /** Returns the bodies' angles, in `out` if that is given. */
  angles(ids: BodyIds, out?: Float32Array): Float32Array {
    return this.#readBulk(Bulk.Angles, 1, ids, out);
  }

  /** Moves each body to its position, or none if any is refused. It is quickest with the ids in order. */
  setPositions(ids: BodyIds, positions: Numbers): void {
    this.#writeBulk(Bulk.Positions, 2, ids, positions, "positions");
  }

  /** Gives each body its velocity, or none if any is refused. */
  setVelocities(ids: BodyIds, velocities: Numbers): void {
    this.#writeBulk(Bulk.Velocities, 2, ids, velocities, "velocities");
  }

  /** Turns each body to its angle, or none if any is refused. */
  setAngles(ids: BodyIds, angles: Numbers): void {
    this.#writeBulk(Bulk.Angles, 1, ids, angles, "angles");
  }

  #readBulk(bulk: Bulk, width: number, ids: BodyIds, out?: Float32Array): Float32Array {
    checkIds(ids, "ids");
    out ??= new Float32Array(ids.length * width);
    if (!isA(out, "Float32Array")) throw wrongType("out", out, "a Float32Array");
    checkLength(out, "out", ids.length, width, "ids");
    this.#core.read_bulk(bulk, asDoubles(ids), out);
    return out;
  }

  #writeBulk(bulk: Bulk, width: number, ids: BodyIds, values: Numbers, name: string): void {
    checkIds(ids, "ids");
    checkNumbers(values, name);
    checkLength(values, name, ids.length, width, "ids");
    this.#core.write_bulk(bulk, asDoubles(ids), asSingles(values));
  }

  // Joints

  /** Adds a joint. Removing either body removes it. */
  insertJoint(joint: JointOptions): JointId {
    return this.#core.insert_joint(encodeJoint(joint));
  }

  /** Takes a joint out, and returns whether it was there. */
  removeJoint(id: JointId): boolean {
    return this.#core.remove_joint(checkNumber(id, "id"));
  }

  /** Returns whether the id names a joint. */
  containsJoint(id: JointId): boolean {
    return this.#core.contains_joint(checkNumber(id, "id"));
  }

  /** Returns a view that reads and changes a joint, for as long as that is in the world. A stale id throws. */
  joint(id: JointId): Joint {
    this.#core.require_joint(checkNumber(id, "id"));
    return viewJoint(this.#link, id);
  }

  /** Returns a view of every joint. */
  joints(): Joint[] {
    return Array.from(this.#core.joint_ids(), (id) => viewJoint(this.#link, id));
  }

  // Space

  /** Chooses bodies to ask questions of. */
  query(options: QueryOptions = {}): Query {
    return new Query(this.#link, options);
  }

  /** Returns the shortest vector between two points, which in a world that wraps may cross an edge. */
  offset(from: Vec2Like, to: Vec2Like): Vec2 {
    return wire.decode(
      vector,
      this.#core.offset(new wire.Output().put(vector, from, "from").put(vector, to, "to").words),
    );
  }

  /** Subtracts `by` from every position, with no path, event or waking. */
  shiftOrigin(by: Vec2Like): void {
    this.#core.shift_origin(encode(vector, by, "by"));
  }

  // Snapshots

  /** Returns a snapshot: given the same calls it gives the same ids, contacts and events. */
  clone(): World {
    const source = this.#core;
    const copy = new World();
    copy.#core.copy_from(source);
    return copy;
  }

  /** Makes this world a snapshot of another, reusing its memory. Like a step, it replaces the frame. */
  cloneFrom(source: World): void {
    if (!(source instanceof World)) throw wrongType("source", source, "a World");
    if (source === this) return;
    this.#core.copy_from(source.#core);
    this.#releaseFrame();
  }

  /** Returns a hash of all that later results depend on. It is the same on every platform, and in Rust. */
  checksum(): bigint {
    return this.#core.checksum();
  }

  /** Returns the whole world as opaque bytes, for `World.load`. */
  save(): Uint8Array<ArrayBuffer> {
    return this.#core.save() as Uint8Array<ArrayBuffer>;
  }

  /** Gives the world's memory back now, and not when it is garbage. Any later use of the world throws. */
  free(): void {
    this.#releaseFrame();
    this.#link.free();
  }

  // Debug drawing

  /** Returns every body's outline and every joint as straight lines, each `x0, y0, x1, y1`. */
  lines(): Float32Array {
    return this.#core.lines();
  }

  /** Returns an SVG picture of the bodies, the joints and the latest contacts. +y points up, unless `yDown` is set. */
  svg(options: { yDown?: boolean | undefined } = {}): string {
    const { yDown = false } = checkOptions(options, "options", ["yDown"]);
    return this.#core.svg(checkBoolean(yDown, "yDown"));
  }
}
