// Nodes' names, as many as fit without covering each other.
import { pointAlong } from "./arcs.js";

export const FONT = "system-ui, sans-serif";
const MOST = 250;
const LONGEST = 24;
const CROWDED = 35; // pixels between nodes
const CELL = 5;

const overlap = (one, other) => one[0] < other[2] && other[0] < one[2] && one[1] < other[3] && other[1] < one[3];
const widened = (box, x, y) => [box[0] - x, box[1] - y, box[2] + x, box[3] + y];

/** A function that tells how much of a box the routed links pass through. */
function inkOf(links, width, height) {
  const columns = Math.ceil(width / CELL) + 1;
  const inked = new Uint8Array(columns * Math.ceil(height / CELL + 1));
  for (const link of links) {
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

/** A node's name as it is written, measured once for each font. */
function lettering(context, point, font) {
  if (point.lettering?.font !== font) {
    const { name } = point.node;
    const text = name.length > LONGEST ? `${name.slice(0, LONGEST - 8)}…${name.slice(-7)}` : name;
    context.font = font;
    point.lettering = { text, font, width: context.measureText(text).width };
  }
  return point.lettering;
}

/** `points` come in order of importance. The first `urgent` are named even if that covers other nodes. */
export function paintNames(context, points, urgent, links, { width, height, spacing, small, look }) {
  const size = spacing > 90 ? 12.5 : 10.5;
  const nodes = points.map(({ sx, sy, radius }) => [sx - radius, sy - radius, sx + radius, sy + radius]);
  const ink = small ? inkOf(links, width, height) : () => 0;
  const labels = points.slice(0, spacing < CROWDED ? urgent : MOST).map((point, rank) => {
    const letters = lettering(context, point, `${point.finding ? "bold " : ""}${size}px ${FONT}`);
    const reach = widened(nodes[rank], letters.width + 20, size + 20);
    const near = nodes.filter((node, at) => at !== rank && overlap(reach, node));
    const inView = placesAround(point, letters.width / 2 + 2, size / 2 + 0.5).filter(
      (box) => box[0] >= 0 && box[1] >= 0 && box[2] <= width && box[3] <= height,
    );
    const clear = inView.filter((box) => !near.some((node) => overlap(box, node)));
    return { point, letters, reach, near, first: rank < urgent && !small, places: clear.length || rank >= urgent ? clear : inView };
  });
  // Names with little choice go first, or the others would take their only place.
  labels.sort((one, other) => other.first - one.first || one.places.length - other.places.length || one.point.node.index - other.point.node.index);

  const written = nodes.filter((_, at) => points[at].finding);
  Object.assign(context, { lineWidth: 3, lineJoin: "round", strokeStyle: look.colours.panel, fillStyle: look.colours.ink });
  for (const { point, letters, reach, near, places } of labels) {
    const taken = written.filter((box) => overlap(reach, box));
    const free = places.filter((box) => !taken.some((other) => overlap(box, other)));
    const options = free.length || (point.node !== look.hovered && point.node !== look.selected) ? free : places;
    if (!options.length) continue;
    // A name that nearly touches another node could be read as that one's.
    const costs = options.map((box, order) => ink(box) + 12 * near.filter((node) => overlap(widened(box, 7, 7), node)).length + 0.3 * order);
    const box = options[costs.indexOf(Math.min(...costs))];
    const middle = [Math.round((box[0] + box[2]) / 2), Math.round((box[1] + box[3]) / 2)];
    written.push(box);
    context.font = letters.font;
    context.strokeText(letters.text, ...middle);
    context.fillText(letters.text, ...middle);
  }
}
