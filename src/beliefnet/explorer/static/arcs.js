// Arcs, as wide as their force. In a small graph they bow around the nodes in their way.

const GRADES = 6;
const BOWS = [0, 1, -1, 2, -2, 3, -3, 4, -4, 6, -6, 8, -8];

/** Gives each link a `control` point: that of the flattest curve that clears the most nodes. */
export function route(links, obstacles) {
  for (const link of links) {
    const { from, to } = link;
    const [dx, dy] = [to.sx - from.sx, to.sy - from.sy];
    const length = Math.hypot(dx, dy) || 1;
    const between = obstacles
      .filter((point) => point !== from && point !== to)
      .map(({ sx, sy, radius }) => ({
        along: ((sx - from.sx) * dx + (sy - from.sy) * dy) / length ** 2,
        aside: ((sy - from.sy) * dx - (sx - from.sx) * dy) / length,
        room: radius + 5,
      }))
      .filter(({ along }) => along > 0 && along < 1);
    let [sag, least] = [0, Infinity];
    for (const tried of BOWS.map((bow) => bow * Math.min(8, length / 20))) {
      const overlap = between.reduce((sum, { along, aside, room }) => sum + Math.max(0, room - Math.abs(aside - 4 * tried * along * (1 - along))), 0);
      if (overlap < least - 1) [sag, least] = [tried, overlap];
      if (!overlap) break;
    }
    link.control = [from.sx + dx / 2 - (2 * sag * dy) / length, from.sy + dy / 2 + (2 * sag * dx) / length];
  }
}

/** The point of a link at `t`, from 0 to 1. */
export function pointAlong({ from, to, control: [x, y] }, t) {
  const blend = (start, middle, end) => (1 - t) ** 2 * start + 2 * t * (1 - t) * middle + t ** 2 * end;
  return [blend(from.sx, x, to.sx), blend(from.sy, y, to.sy)];
}

export function paintArcs(context, links, colour, unit, alpha) {
  const grades = Array.from({ length: GRADES }, () => []);
  for (const link of links) grades[Math.round(link.weight * (GRADES - 1))].push(link);
  context.strokeStyle = context.fillStyle = colour;
  grades.forEach((graded, grade) => {
    const width = Math.max(0.6, unit * (0.08 + 0.035 * grade));
    const head = unit > 5.5 ? 4.5 + 1.3 * width : 0;
    const heads = new Path2D();
    context.beginPath();
    for (const { from, to, control } of graded) {
      const [x, y] = control ?? [from.sx, from.sy];
      const length = Math.hypot(to.sx - x, to.sy - y) || 1;
      const [ux, uy] = [(to.sx - x) / length, (to.sy - y) / length];
      const [tipX, tipY] = [to.sx - ux * (to.radius + 1.5), to.sy - uy * (to.radius + 1.5)];
      const [baseX, baseY] = [tipX - ux * head, tipY - uy * head];
      context.moveTo(from.sx, from.sy);
      if (control) context.quadraticCurveTo(x, y, baseX, baseY);
      else context.lineTo(baseX, baseY);
      if (!head) continue;
      heads.moveTo(tipX, tipY);
      heads.lineTo(baseX - 0.45 * head * uy, baseY + 0.45 * head * ux);
      heads.lineTo(baseX + 0.45 * head * uy, baseY - 0.45 * head * ux);
    }
    context.globalAlpha = Math.min(1, alpha + 0.06 * grade);
    context.lineWidth = width;
    context.stroke();
    context.fill(heads);
  });
  context.globalAlpha = 1;
}
