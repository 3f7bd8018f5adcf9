// The canvas, a camera on it, and the few things that scenes paint.

import type { Pose, Shape, Vec2 } from "jostle2d";

import { TAU } from "./math.ts";

export interface Style {
  fill?: string;
  stroke?: string;
  /** The stroke's width, in CSS pixels. */
  width?: number;
  dashed?: boolean;
}

export interface TextStyle {
  color: string;
  /** In CSS pixels. */
  size: number;
  align?: CanvasTextAlign;
}

/** Finer than this, painting costs more than it shows. */
const MAX_PIXEL_RATIO = 2;

export class View {
  readonly context: CanvasRenderingContext2D;
  /** The size in CSS pixels. */
  width = 1;
  height = 1;
  /** CSS pixels to a length. */
  zoom = 1;
  #center: Vec2 = { x: 0, y: 0 };
  #ratio = 1;

  constructor(canvas: HTMLCanvasElement) {
    const context = canvas.getContext("2d");
    if (!context) throw new Error("this browser has no 2D canvas");
    this.context = context;
    this.measure();
  }

  get aspect(): number {
    return this.width / this.height;
  }

  measure(): void {
    const { canvas } = this.context;
    this.width = Math.max(canvas.clientWidth, 1);
    this.height = Math.max(canvas.clientHeight, 1);
    this.#ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    canvas.width = Math.round(this.width * this.#ratio);
    canvas.height = Math.round(this.height * this.#ratio);
  }

  /** Clears the canvas, and shows at least this much of the world around a point. */
  aim(center: Vec2, width: number, height: number): void {
    const { context } = this;
    this.#center = center;
    this.zoom = Math.min(this.width / width, this.height / height);
    context.resetTransform();
    context.clearRect(0, 0, context.canvas.width, context.canvas.height);
    const scale = this.zoom * this.#ratio;
    const left = context.canvas.width / 2 - center.x * scale;
    const top = context.canvas.height / 2 + center.y * scale;
    context.setTransform(scale, 0, 0, -scale, left, top);
    context.lineJoin = context.lineCap = "round";
  }

  /** Takes CSS pixels from the canvas's top left corner. */
  toWorld({ x, y }: Vec2): Vec2 {
    return {
      x: this.#center.x + (x - this.width / 2) / this.zoom,
      y: this.#center.y - (y - this.height / 2) / this.zoom,
    };
  }

  /** Paints whatever `trace` adds to a new path. */
  paint(style: Style, trace: (context: CanvasRenderingContext2D) => void): void {
    const { context } = this;
    context.beginPath();
    trace(context);
    if (style.fill) {
      context.fillStyle = style.fill;
      context.fill();
    }
    if (style.stroke) {
      context.strokeStyle = style.stroke;
      context.lineWidth = (style.width ?? 1.5) / this.zoom;
      context.setLineDash(style.dashed ? [3 / this.zoom, 5 / this.zoom] : []);
      context.stroke();
    }
  }

  shape(shape: Shape, pose: Pose, style: Style): void {
    this.paint(style, (context) => traceShape(context, shape, pose, 6 / this.zoom));
  }

  line(points: readonly Vec2[], style: Style): void {
    this.paint(style, (context) => points.forEach(({ x, y }) => context.lineTo(x, y)));
  }

  /** The radius is in CSS pixels. */
  dot({ x, y }: Vec2, radius: number, style: Style): void {
    this.paint(style, (context) => context.arc(x, y, radius / this.zoom, 0, TAU));
  }

  text(text: string, { x, y }: Vec2, { color, size, align = "left" }: TextStyle): void {
    const { context } = this;
    context.save();
    context.transform(1 / this.zoom, 0, 0, -1 / this.zoom, x, y);
    context.font = `600 ${size}px Inter, system-ui, sans-serif`;
    context.textAlign = align;
    context.textBaseline = "middle";
    context.fillStyle = color;
    context.fillText(text, 0, 0);
    context.restore();
  }
}

function traceShape(context: CanvasRenderingContext2D, shape: Shape, pose: Pose, pointRadius: number): void {
  context.save();
  context.translate(pose.position.x, pose.position.y);
  context.rotate(pose.angle);
  const path = (points: readonly Vec2[]) =>
    points.forEach(({ x, y }, index) => (index === 0 ? context.moveTo(x, y) : context.lineTo(x, y)));
  switch (shape.kind) {
    case "point":
    case "circle": {
      const radius = shape.kind === "point" ? pointRadius : shape.radius;
      context.moveTo(radius, 0);
      context.arc(0, 0, radius, 0, TAU);
      break;
    }
    case "rect":
      context.rect(-shape.size.x / 2, -shape.size.y / 2, shape.size.x, shape.size.y);
      break;
    case "capsule": {
      const { a, b, radius } = shape;
      const side = Math.atan2(b.y - a.y, b.x - a.x) + TAU / 4;
      context.moveTo(a.x + radius * Math.cos(side), a.y + radius * Math.sin(side));
      context.arc(a.x, a.y, radius, side, side + TAU / 2);
      context.arc(b.x, b.y, radius, side + TAU / 2, side + TAU);
      context.closePath();
      break;
    }
    case "segment":
      path([shape.a, shape.b]);
      break;
    case "polyline":
      path(shape.points);
      break;
    case "polygon":
      path(shape.points);
      context.closePath();
      break;
    case "compound":
      for (const part of shape.parts) traceShape(context, part.shape, part, pointRadius);
      break;
    case "tiles":
      for (const [column, row, tile] of shape.filled) {
        const position = { x: (column + 0.5) * shape.cellSize.x, y: (row + 0.5) * shape.cellSize.y };
        traceShape(context, shape.palette[tile]!, { position, angle: 0 }, pointRadius);
      }
  }
  context.restore();
}
