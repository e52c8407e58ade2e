// Nodes' names, as many as fit without covering each other.
import { pointAlong } from "./arcs.js";

export const FONT = "system-ui, sans-serif";
const MOST = 250;
const LONGEST = 24;
const CROWDED = 35; // pixels between nodes
const CELL = 5;

const overlap = (one, other) => one[0] < other[2] && other[0] < one[2] && one[1] < other[3] && other[1] < one[3];

/** A function that tells how much of a box the routed links pass through. */
function inkOf(links, width, height) {
  const columns = Math.ceil(width / CELL) + 1;
  const inked = new Uint8Array(columns * Math.ceil(height / CELL + 1));
  for (const link of links.filter(({ control }) => control)) {
    const step = Math.max(0.004, CELL / Math.hypot(link.to.sx - link.from.sx, link.to.sy - link.from.sy));
    for (let t = 0; t < 1; t += step) {
      const [x, y] = pointAlong(link, t);
      if (x >= 0 && x < width && y >= 0 && y < height) inked[Math.floor(y / CELL) * columns + Math.floor(x / CELL)] = 1;
    }
  }
  return (box) => {
    const [left, top, right, bottom] = box.map((pixels) => Math.round(pixels / CELL));
    let cells = 0;
    for (let row = top; row < bottom; row++) for (let column = left; column < right; column++) cells += inked[row * columns + column];
    return cells;
  };
}

/** The boxes around a node that could hold its name. */
function placesAround({ node, sx, sy, radius }, halfX, halfY) {
  const gap = (node.hidden ? 1.25 : 1) * radius + 2;
  const [below, beside, aside] = [gap + halfY, gap + halfX, Math.max(0, halfX - radius)];
  const offsets = [[0, below], [0, -below], [beside, 0], [-beside, 0], [aside, below], [-aside, below], [aside, -below], [-aside, -below]];
  return offsets.map(([dx, dy]) => [sx + dx - halfX, sy + dy - halfY, sx + dx + halfX, sy + dy + halfY]);
}

/** `points` come in order of importance. The first `urgent` are named even if that covers other nodes. */
export function paintNames(context, points, urgent, links, { width, height, spacing, small, look: { colours, hovered, selected } }) {
  const size = spacing > 90 ? 12.5 : 10.5;
  const nodes = points.map(({ sx, sy, radius }) => [sx - radius, sy - radius, sx + radius, sy + radius]);
  const ink = inkOf(links, width, height);
  const labels = points.slice(0, spacing < CROWDED ? urgent : MOST).map((point, rank) => {
    const { name } = point.node;
    const text = name.length > LONGEST ? `${name.slice(0, LONGEST - 8)}…${name.slice(-7)}` : name;
    const font = (context.font = `${point.finding ? "bold " : ""}${size}px ${FONT}`);
    const inView = placesAround(point, context.measureText(text).width / 2 + 2, size / 2 + 0.5).filter(
      ([left, top, right, bottom]) => left >= 0 && top >= 0 && right <= width && bottom <= height,
    );
    const clear = inView.filter((box) => !nodes.some((node) => overlap(box, node)));
    const needed = point.node === hovered || point.node === selected;
    return { text, font, needed, index: point.node.index, first: rank < urgent && !small, places: clear.length || rank >= urgent ? clear : inView };
  });
  // Names with little choice go first, or the others would take their only place.
  labels.sort((one, other) => other.first - one.first || one.places.length - other.places.length || one.index - other.index);

  const written = nodes.filter((_, at) => points[at].finding);
  Object.assign(context, { lineWidth: 3, lineJoin: "round", strokeStyle: colours.panel, fillStyle: colours.ink });
  for (const { text, font, needed, places } of labels) {
    const free = places.filter((box) => !written.some((other) => overlap(box, other)));
    const options = free.length || !needed ? free : places;
    const [best] = options.map((box, order) => ({ box, cost: ink(box) + 0.3 * order })).sort((one, other) => one.cost - other.cost);
    if (!best) continue;
    const [left, top, right, bottom] = best.box;
    written.push(best.box);
    context.font = font;
    context.strokeText(text, (left + right) / 2, (top + bottom) / 2);
    context.fillText(text, (left + right) / 2, (top + bottom) / 2);
  }
}
