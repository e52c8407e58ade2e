// Pointer and keyboard gestures on the graph.

const STILL = 4; // pixels that a click may wander
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Makes `surface` drive `scene`. `on` has hover(node), select(node), open(node) and place(point). */
export function listen(surface, scene, on) {
  let drag = null;
  const local = ({ clientX, clientY }) => {
    const { left, top } = surface.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  const handlers = {
    pointerdown(event) {
      if (event.button) return;
      surface.setPointerCapture(event.pointerId);
      drag = { at: local(event), point: scene.pointAt(...local(event)), moved: false };
    },
    pointermove(event) {
      const [x, y] = local(event);
      if (!drag) return on.hover(scene.pointAt(x, y)?.node);
      const [dx, dy] = [x - drag.at[0], y - drag.at[1]];
      if (!drag.moved && Math.hypot(dx, dy) < STILL) return;
      drag = { ...drag, at: [x, y], moved: true };
      if (drag.point) scene.move(drag.point, dx, dy);
      else scene.pan(dx, dy);
    },
    lostpointercapture() {
      if (!drag.moved) on.select(drag.point?.node);
      else if (drag.point) on.place(drag.point);
      drag = null;
    },
    pointerleave: () => on.hover(undefined),
    dblclick(event) {
      const point = scene.pointAt(...local(event));
      if (point) on.open(point.node);
      else scene.fit();
    },
    wheel(event) {
      // In a notebook the wheel scrolls the page, until the graph has been clicked.
      if (surface.getRootNode() !== document && !event.ctrlKey && !surface.matches(":focus")) return;
      event.preventDefault();
      const speed = event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002; // lines, a pinch, or pixels
      scene.zoom(Math.exp(-speed * event.deltaY), ...local(event));
    },
    keydown(event) {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const arrow = ARROWS[event.key];
      const point = event.shiftKey && scene.pointOf.get(scene.look.selected?.index);
      if (arrow && point) {
        scene.move(point, 12 * arrow[0], 12 * arrow[1]);
        on.place(point);
      } else if (arrow) scene.pan(-40 * arrow[0], -40 * arrow[1]);
      else if ("+=-".includes(event.key)) scene.zoom(event.key === "-" ? 1 / 1.4 : 1.4);
      else if (event.key === "0") scene.fit();
      else return;
      event.preventDefault();
    },
  };
  for (const [type, handler] of Object.entries(handlers)) surface.addEventListener(type, handler, { passive: false });
}
