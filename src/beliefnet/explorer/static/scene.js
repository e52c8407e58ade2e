// Where the graph's nodes are, and which part of it is in view.
import { paint } from "./paint.js";

const MARGIN = { left: 40, right: 40, top: 70, bottom: 30 }; // room for names and the buttons
const SMALL = 120;
const QUICK_TO_PAINT = 800; // nodes in view
const SETTLE_MS = 120;

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const extent = (numbers) => numbers.reduce(([low, high], number) => [Math.min(low, number), Math.max(high, number)], [Infinity, -Infinity]);

export class Scene {
  /** A point at (x, y) is on screen at (view.x + view.kx * x, view.y + view.ky * y). */
  view = { x: 0, y: 0, kx: 1, ky: 1 };
  points = [];
  links = [];
  look = {}; // { answer, prior, selected, hovered, colours }
  width = 0;
  height = 0;
  #fitted = true;
  #painted = null;
  #frame = 0;
  #settling = 0;

  constructor(canvas) {
    this.canvas = canvas;
  }

  /** `placed` lists [node, [x, y]] for the nodes to show. */
  show({ nodes, arcs }, placed, everyArc) {
    const [, strongestNode] = extent(nodes.map(({ force, hub }) => (hub ? 0 : force)));
    const [, strongestArc] = extent(arcs.map(([, , force]) => force));
    const points = placed.map(([node, [x, y]]) => ({ node, x, y, weight: Math.min(1.3, Math.sqrt(node.force / strongestNode) || 0) }));
    this.points = points.sort((one, other) => other.weight - one.weight);
    this.small = points.length <= SMALL;
    this.pointOf = new Map(points.map((point) => [point.node.index, point]));
    this.links = arcs
      .map(([parent, child, force, spare]) => ({ from: this.pointOf.get(parent), to: this.pointOf.get(child), spare: spare && !everyArc, weight: Math.sqrt(force / strongestArc) || 0 }))
      .filter(({ from, to }) => from && to);
    this.fit();
  }

  resize(width, height) {
    Object.assign(this, { width, height });
    if (this.#fitted) this.fit();
    this.paint();
  }

  fit() {
    const [left, right] = extent(this.points.map(({ x }) => x));
    const [top, bottom] = extent(this.points.map(({ y }) => y));
    const width = Math.max(1, this.width - MARGIN.left - MARGIN.right);
    const height = Math.max(1, this.height - MARGIN.top - MARGIN.bottom);
    const [across, down] = [Math.min(2, width / (right - left)), Math.min(2, height / (bottom - top))];
    const stretch = this.small ? 3 : 1.6;
    const [kx, ky] = [Math.min(across, stretch * down), Math.min(down, stretch * across)];
    this.view = { kx, ky, x: MARGIN.left + (width - kx * (left + right)) / 2, y: MARGIN.top + (height - ky * (top + bottom)) / 2 };
    this.home = { kx, spacing: Math.sqrt((width * height) / this.points.length) };
    this.#fitted = true;
    this.invalidate();
  }

  /** Roughly the pixels between neighbouring nodes. */
  get spacing() {
    return (this.home.spacing * this.view.kx) / this.home.kx;
  }

  pan(dx, dy) {
    this.#look({ ...this.view, x: this.view.x + dx, y: this.view.y + dy });
  }

  zoom(wanted, atX = this.width / 2, atY = this.height / 2) {
    const { x, y, kx, ky } = this.view;
    const factor = clamp(wanted, (0.4 * this.home.kx) / kx, Math.max(1, 900 / this.spacing));
    this.#look({ x: atX + factor * (x - atX), y: atY + factor * (y - atY), kx: factor * kx, ky: factor * ky });
  }

  /** Brings a node to the middle if it is out of view, or if `closer` and names are too crowded to read. */
  reveal(node, closer) {
    const point = this.pointOf.get(node.index);
    if (!point) return;
    const crowded = closer && this.spacing < 50;
    if (crowded) this.zoom(70 / this.spacing);
    const [x, y] = this.onScreen(point);
    if (crowded || x !== clamp(x, 20, this.width - 20) || y !== clamp(y, 40, this.height - 20)) {
      this.pan(this.width / 2 - x, this.height / 2 - y);
    }
  }

  move(point, dx, dy) {
    point.x += dx / this.view.kx;
    point.y += dy / this.view.ky;
    this.#fitted = false;
    this.invalidate();
  }

  onScreen({ x, y }) {
    return [this.view.x + this.view.kx * x, this.view.y + this.view.ky * y];
  }

  pointAt(atX, atY) {
    let [nearest, least] = [null, 5];
    for (const point of this.points) {
      const [x, y] = this.onScreen(point);
      const gap = Math.hypot(x - atX, y - atY) - point.radius;
      if (gap < least) [nearest, least] = [point, gap];
    }
    return nearest;
  }

  invalidate() {
    this.#frame ||= requestAnimationFrame(() => this.paint());
  }

  paint() {
    cancelAnimationFrame(this.#frame);
    clearTimeout(this.#settling);
    this.#frame = 0;
    if (!this.width || !this.height) return;
    this.canvas.style.transform = "";
    this.#painted = { view: this.view, nodes: paint(this.canvas, this, devicePixelRatio) };
  }

  image() {
    const canvas = document.createElement("canvas");
    paint(canvas, this, 3);
    return new Promise((resolve) => canvas.toBlob(resolve));
  }

  /** With thousands of nodes in view, the picture slides as it is and is painted again once it rests. */
  #look(view) {
    this.view = view;
    this.#fitted = false;
    if (!(this.#painted?.nodes > QUICK_TO_PAINT)) return this.invalidate();
    const old = this.#painted.view;
    const scale = view.kx / old.kx;
    this.canvas.style.transform = `translate(${view.x - scale * old.x}px, ${view.y - scale * old.y}px) scale(${scale})`;
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.paint(), SETTLE_MS);
  }
}
