import { checkNumber } from "./check.js";
import { ColumnList, ColumnPairList, type Fields, type Source, take } from "./columns.js";
import { JostleError } from "./error.js";
import type { BodyId, JointId, Layers, Vec2 } from "./geometry.js";
import type { List, PairList } from "./list.js";
import type * as narrow from "./narrow.js";
import * as wasm from "./wasm/jostle.js";
import * as wire from "./wire.js";

/** Two bodies, either of which may since have been removed. */
export interface Pair {
  a: BodyId;
  b: BodyId;
  /** The tags of `a` and `b`. */
  tags: [number, number];
}

/** Two bodies that overlap, and how. */
export interface Contact extends Pair, narrow.Contact {}

/** How hard a step pushed two bodies apart. They need not be a contact in the same frame: a bounce has parted them. */
export interface Impulse extends Pair {
  /** The unit direction in which `b` was pushed. */
  normal: Vec2;
  point: Vec2;
  /** The momentum given along the normal, which is above zero. */
  impulse: number;
  /** How fast the bodies were closing along the normal. */
  speed: number;
}

/** Where a swept body entered another during a step. */
export interface SweptHit {
  body: BodyId;
  target: BodyId;
  /** The tags of the body and the target. */
  tags: [number, number];
  /** How much of its path the body had covered, from 0 to 1. */
  fraction: number;
  /** Where they met, on the target's surface. */
  point: Vec2;
  /** The unit direction out of the target. */
  normal: Vec2;
  /** Which part of the target it entered. */
  part: number;
}

const PAIR: Fields<Pair> = ["a", "b", "tags"];
const CONTACT: Fields<Contact> = [...PAIR, "normal", "depth", "point", "parts"];
const IMPULSE: Fields<Impulse> = [...PAIR, "normal", "point", "impulse", "speed"];
const SWEPT_HIT: Fields<SweptHit> = ["body", "target", "tags", "fraction", "point", "normal", "part"];

const twoLayers = wire.tuple(wire.layers, wire.layers);
const maybeTwoLayers = wire.optional(twoLayers);

/**
 * What one step found. Edits to the world do not change it.
 *
 * Read it and its lists before the next step, or `keep()` it. Each read copies, and what you have read stays yours.
 */
export class Frame {
  #handle: wasm.Frame | undefined;
  #isKept = false;

  /** @internal */
  constructor(handle: wasm.Frame) {
    this.#handle = handle;
  }

  /** Every pair of bodies that overlap: each once, sorted. */
  get contacts(): PairList<Contact> {
    return this.#list(CONTACT, wasm.PairList.Contacts);
  }

  /** The contacts that the frame before did not have. */
  get began(): PairList<Contact> {
    return this.#list(CONTACT, wasm.PairList.Began);
  }

  /** The pairs that the frame before had and this one has not, whatever the cause. A removed body still has its tag. */
  get ended(): PairList<Pair> {
    return this.#list(PAIR, wasm.PairList.Ended);
  }

  /** What the step's solve applied, once for each pair. Sleepers have none. */
  get impulses(): PairList<Impulse> {
    return this.#list(IMPULSE, wasm.PairList.Impulses);
  }

  /** What each swept body entered on its path: by body, and then by fraction. */
  get hits(): PairList<SweptHit> {
    return this.#list(SWEPT_HIT, wasm.PairList.Hits);
  }

  /** The earliest of each body's `hits`. */
  get firstHits(): List<SweptHit> {
    return new ColumnList(SWEPT_HIT, this.#take(SWEPT_HIT, this.#check().first_hits()));
  }

  /** The bodies that the step moved or turned. A move that you made yourself does not count. */
  get moved(): BodyId[] {
    return wire.decode(wire.ids, this.#check().moved());
  }

  /** The bodies that the step would have carried past ±1e9. Each stopped there. */
  get outOfRange(): BodyId[] {
    return wire.decode(wire.ids, this.#check().out_of_range());
  }

  /** The joints that the step broke and removed. */
  get broken(): JointId[] {
    return wire.decode(wire.ids, this.#check().broken());
  }

  /** Returns one body's contacts, each turned so that the body is `a`. */
  contactsOf(id: BodyId): PairList<Contact> {
    checkNumber(id, "id");
    const find = (layers?: Layers[]) => this.#check().contacts_of(id, wire.encode(maybeTwoLayers, layers, "layers"));
    return new ColumnPairList(CONTACT, this.#take(CONTACT, find()), (a, b) => this.#take(CONTACT, find([a, b])));
  }

  /** Keeps the frame readable after later steps, until it is garbage or freed. Returns the frame. */
  keep(): this {
    this.#check();
    this.#isKept = true;
    return this;
  }

  /** Gives a kept frame's memory back now. No other frame needs this. */
  free(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }

  /** @internal */
  release(): void {
    if (!this.#isKept) this.free();
  }

  #check(): wasm.Frame {
    if (this.#handle) return this.#handle;
    throw new JostleError("this frame is gone; read a frame before its world's next step, or call keep() on it");
  }

  #list<T>(names: Fields<T>, list: wasm.PairList): PairList<T> {
    const between = (a: Layers, b: Layers) => this.#check().between(list, wire.encode(twoLayers, [a, b], "layers"));
    const source: Source = (column, out): unknown => this.#check().column(list, column, out);
    return new ColumnPairList(names, source, (a, b) => this.#take(names, between(a, b)));
  }

  /** The copy could outlast the frame, but then some lists would and some would not. */
  #take<T>(names: Fields<T>, found: wasm.Found): Source {
    const source = take(names, found);
    return (column, out) => {
      this.#check();
      return source(column, out);
    };
  }
}
