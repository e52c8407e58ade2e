// Paints a scene on a canvas: arcs, then nodes, then as many names as fit.
import { paintArcs, route } from "./arcs.js";
import { KINDS } from "./findings.js";
import { FONT, paintNames } from "./names.js";

/** The share of probability that moved in the node that gets the full colour. */
export function fullShift({ moved, findings }, nodes) {
  return nodes.reduce((most, { name, index }) => (findings.has(name) ? most : Math.max(most, moved[index])), 0.05);
}

const LANDMARK_LETTERS = 145; // the strongest nodes are named even in a crowd
const SHADES = 32;
const palettes = new Map();

/** The colour `share` of the way between two others. */
function shade(from, to, share) {
  if (!palettes.has(from + to)) palettes.set(from + to, Array.from({ length: SHADES + 1 }, (_, step) => mix(from, to, step / SHADES)));
  return palettes.get(from + to)[Math.round(share * SHADES)];
}

function mix(from, to, share) {
  const channel = (colour, at) => parseInt(colour.slice(at, at + 2), 16);
  return `rgb(${[1, 3, 5].map((at) => Math.round(channel(from, at) + share * (channel(to, at) - channel(from, at))))})`;
}

function trace(context, { node, sx, sy, radius }, extra = 0) {
  const size = radius + extra;
  context.beginPath();
  if (!node.hidden) return context.arc(sx, sy, size, 0, 2 * Math.PI);
  for (const [dx, dy] of [[0, -1], [1, 0], [0, 1], [-1, 0]]) context.lineTo(sx + 1.25 * size * dx, sy + 1.25 * size * dy);
  context.closePath();
}

function paintNode(context, point, { answer, prior, colours, full }, unit) {
  const { node, finding, radius } = point;
  const rise = answer.means[node.index] - prior.means[node.index];
  const hue = Number.isNaN(rise) ? colours.bar : rise < 0 ? colours.down : colours.up;
  const share = Math.min(1, answer.moved[node.index] / full) ** 0.6;
  const isDot = unit < 5 && !node.hidden && !finding;
  trace(context, point);
  context.fillStyle = finding ? colours.finding : shade(isDot ? colours.dot : colours.still, hue, share);
  context.fill();
  if (isDot) return;
  context.lineWidth = finding || node.hidden ? 1.2 : 0.8;
  context.strokeStyle = finding || node.hidden ? colours.ink : shade(colours.arc, hue, share);
  context.stroke();
  if (!finding) return;
  context.fillStyle = colours.glyph;
  context.font = `bold ${Math.round(1.3 * radius)}px ${FONT}`;
  context.fillText(KINDS[finding.kind].glyph, point.sx, point.sy + 0.5);
}

/** Returns how many nodes are in view. */
export function paint(canvas, scene, ratio) {
  const { width, height, view, look, spacing } = scene;
  const { colours, answer, selected, hovered } = look;
  const pixels = { width: Math.round(ratio * width), height: Math.round(ratio * height) };
  if (canvas.width !== pixels.width || canvas.height !== pixels.height) Object.assign(canvas, pixels);
  const context = canvas.getContext("2d", { alpha: false });
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  Object.assign(context, { fillStyle: colours.panel, textAlign: "center", textBaseline: "middle" });
  context.fillRect(0, 0, width + 1, height + 1);

  const unit = Math.min(13, Math.max(1.5, 0.34 * spacing ** 0.76));
  for (const point of scene.points) {
    point.finding = answer.findings.get(point.node.name);
    point.radius = Math.max(point.finding ? 7 : 0, unit * (scene.small ? 0.55 + 0.55 * point.weight : 0.6 + 1.1 * point.weight));
    point.sx = view.x + view.kx * point.x;
    point.sy = view.y + view.ky * point.y;
    point.outside = (point.sx < -30) | ((point.sx > width + 30) << 1) | ((point.sy < -30) << 2) | ((point.sy > height + 30) << 3);
  }
  const points = scene.points.filter(({ outside }) => !outside);
  const isActive = ({ node }) => node === selected || node === hovered;
  const crossing = scene.links.filter(({ from, to }) => !(from.outside & to.outside));
  const links = crossing.filter(({ spare }) => !spare);
  const lit = crossing.filter(({ from, to }) => isActive(from) || isActive(to));

  if (scene.small) route(crossing, scene.points);
  paintArcs(context, links, colours.arc, unit, scene.small ? 0.55 : 0.5);
  paintArcs(context, lit, colours.accent, unit, lit.length > 60 ? 0.2 : 0.8);
  const [active, observed] = [points.filter(isActive), points.filter(({ finding }) => finding)];
  for (const point of [...points.filter(({ finding }) => !finding).reverse(), ...observed]) paintNode(context, point, look, unit);
  Object.assign(context, { strokeStyle: colours.accent, lineWidth: 2 });
  for (const point of active) {
    trace(context, point, 3);
    context.stroke();
  }

  let letters = 0;
  const landmarks = points.filter(({ node }) => (letters += Math.max(10, node.name.length)) <= LANDMARK_LETTERS);
  const urgent = new Set([...active, ...observed.slice(0, 40), ...landmarks]);
  paintNames(context, [...new Set([...urgent, ...points])], urgent.size, links, scene);
  return points.length;
}
