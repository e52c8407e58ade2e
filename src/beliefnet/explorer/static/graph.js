// The graph's panel: the canvas, its buttons and its legend.
import { useLayoutEffect, useMemo, useRef } from "./vendor/hooks.js";
import { listen } from "./gestures.js";
import { fullShift } from "./paint.js";
import { Scene } from "./scene.js";
import { html, IconButton } from "./ui.js";

const COLOURS = ["panel", "ink", "arc", "accent", "still", "dot", "bar", "up", "down", "finding", "glyph"];

function isolate(session, node, depth = null) {
  session.attempt("findings", async () => {
    session.set({ around: await session.ask({ type: "neighbourhood", node: node.name, depth }) });
  });
}

function Neighbourhood({ session }) {
  const { around, selected } = session.state;
  const centre = session.named.get(around?.name);
  return html`
    <div class="overlay around">
      ${around && html`
        <span class="strip">
          <span class="label">Within ${around.depth} ${around.depth === 1 ? "arc" : "arcs"} of <b>${around.name}</b></span>
          <button class="link" disabled=${around.depth === 1} onClick=${() => isolate(session, centre, around.depth - 1)}>Fewer</button>
          <button class="link" disabled=${around.complete} onClick=${() => isolate(session, centre, around.depth + 1)}>More</button>
          <${IconButton} icon="close" label="Show the whole network" onClick=${() => session.set({ around: null })} />
        </span>
      `}
      ${selected && selected.node !== centre && html`
        <button class="label" onClick=${() => isolate(session, selected.node)}>Neighbourhood of <b>${selected.node.name}</b></button>
      `}
    </div>
  `;
}

function Legend({ nodes, moved, full }) {
  const ramps = [
    nodes.some(({ values }) => values) && html`<span>mean down <i class="ramp signed" /> up</span>`,
    nodes.some(({ values }) => !values) && html`<span>still <i class="ramp" /> moved</span>`,
  ];
  return html`
    <div class="overlay legend" title=${moved ? `Full colour: ${Math.round(100 * full)}% of a node's probability moved` : null}>
      ${moved ? ramps : html`<span>Size and width show force</span>`}
      ${nodes.some(({ hidden }) => hidden) && html`<span><span class="diamond" />hidden factor</span>`}
    </div>
  `;
}

export function Graph({ session, theme }) {
  const { network, prior } = session;
  const { answer, selected, around, placed } = session.state;
  const surface = useRef();
  const full = useMemo(() => fullShift(answer, network.nodes), [answer]);

  useLayoutEffect(() => {
    const scene = (session.scene = surface.current.scene = new Scene(surface.current.firstChild));
    listen(surface.current, scene, {
      hover(node) {
        if (node === scene.look.hovered) return;
        scene.look.hovered = node;
        surface.current.style.cursor = node ? "pointer" : "";
        surface.current.title = node?.title ?? "";
        scene.invalidate();
      },
      select: (node) => (node ? session.select(node, "graph") : session.set({ selected: null })),
      open: (node) => isolate(session, node),
      place({ node, x, y }) {
        if (!session.state.around) session.set({ placed: [...new Map(session.state.placed).set(node.name, [x, y])] });
      },
    });
    new ResizeObserver(([{ contentRect }]) => scene.resize(contentRect.width, contentRect.height)).observe(surface.current);
  }, []);

  useLayoutEffect(() => {
    const places = around?.placed ?? new Map([...network.nodes.map(({ name, place }) => [name, place]), ...placed]);
    session.scene.show(network, [...places].map(([name, place]) => [session.named.get(name), place]), around?.every_arc);
  }, [around]);

  useLayoutEffect(() => {
    const style = getComputedStyle(surface.current);
    session.scene.look.colours = Object.fromEntries(COLOURS.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
  }, [theme]);

  useLayoutEffect(() => {
    Object.assign(session.scene.look, { answer, prior, full, selected: selected?.node });
    session.scene.invalidate();
  }, [answer, selected, theme]);

  useLayoutEffect(() => {
    if (selected && selected.from !== "graph") session.scene.reveal(selected.node, selected.from === "search");
  }, [selected]);

  return html`
    <section class="graph">
      <div class="surface" ref=${surface} tabindex="0" role="application" aria-label="Graph. Arrows pan, plus and minus zoom, 0 fits."><canvas /></div>
      <${Neighbourhood} session=${session} />
      <div class="overlay zoom strip">
        <${IconButton} icon="minus" label="Zoom out" onClick=${() => session.scene.zoom(1 / 1.4)} />
        <${IconButton} icon="plus" label="Zoom in" onClick=${() => session.scene.zoom(1.4)} />
        <${IconButton} icon="fit" label="Fit the graph" onClick=${() => session.scene.fit()} />
      </div>
      <${Legend} nodes=${network.nodes} moved=${answer.findings.size > 0} full=${full} />
    </section>
  `;
}
