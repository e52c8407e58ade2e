// The top bar: search, undo and redo, downloads, theme and help.
import { useRef, useState } from "./vendor/hooks.js";
import { count } from "./format.js";
import { Dialog, download, html, Icon, IconButton } from "./ui.js";

const HELP = [
  ["Click or Enter on a state", "Observe it; again to retract"],
  ["Shift-click or Shift+Enter", "Rule the state out; again to allow it"],
  ["↑ ↓ in the monitors or the report", "Move between states"],
  ["E in a monitor", "Enter a mean, probabilities or a likelihood"],
  ["Delete in a monitor", "Retract its finding"],
  ["Ctrl+Z, Ctrl+Shift+Z", "Undo, redo (⌘ on a Mac)"],
  ["/", "Find a node"],
  ["Click, double-click on a node", "Show its monitor, its neighbourhood"],
  ["Drag, scroll in the graph", "Move a node or the view, zoom"],
  ["Arrows, + − 0 in the graph", "Pan, zoom, fit"],
  ["Shift+arrows in the graph", "Move the selected node"],
];

function matching(nodes, text) {
  const wanted = text.trim().toLowerCase();
  if (!wanted) return [];
  const rank = ({ name }) => (name.toLowerCase().startsWith(wanted) ? name.length : 1000 + name.length);
  const found = nodes.filter(({ name, title }) => `${name} ${title ?? ""}`.toLowerCase().includes(wanted));
  return found.sort((one, other) => rank(one) - rank(other)).slice(0, 10);
}

function Search({ session }) {
  const [{ text, active }, setTyped] = useState({ text: "", active: 0 });
  const found = matching(session.network.nodes, text);
  const clear = () => setTyped({ text: "", active: 0 });
  function pick(event, node) {
    event.preventDefault();
    clear();
    session.select(node, "search");
  }
  function onKeyDown(event) {
    const step = { ArrowDown: 1, ArrowUp: found.length - 1 }[event.key];
    if (step && found.length) {
      event.preventDefault();
      setTyped({ text, active: (active + step) % found.length });
    }
    if (event.key === "Enter" && found.length) pick(event, found[active]);
    if (event.key === "Escape") clear();
  }
  return html`
    <div class="search">
      <${Icon} name="search" />
      <input role="combobox" aria-label="Find a node" placeholder="Find a node" spellcheck=${false} value=${text}
        aria-expanded=${text !== ""} aria-controls="found" aria-activedescendant=${found.length ? `found-${active}` : null}
        onInput=${({ target }) => setTyped({ text: target.value, active: 0 })} onKeyDown=${onKeyDown} onBlur=${clear} />
      <kbd>/</kbd>
      ${text && html`
        <ul class="menu" id="found" role="listbox">
          ${found.map(
            (node, at) => html`
              <li role="option" id=${`found-${at}`} aria-selected=${at === active} onMouseDown=${(event) => pick(event, node)}>
                ${node.name} <small>${node.title ?? (node.hidden ? "hidden factor" : "")}</small>
              </li>
            `,
          )}
          ${!found.length && html`<li class="muted">No node has that name.</li>`}
        </ul>
      `}
    </div>
  `;
}

function Downloads({ session }) {
  const menu = useRef();
  const { title } = session.network;
  const { evidence, placed } = session.state;
  const fetched = async (message) => new Blob([(await session.ask(message)).text]);
  const items = [
    ["Evidence Analysis Report", `${title}-report.html`, () => fetched({ type: "report", evidence })],
    ["Graph as an image", `${title}-graph.png`, () => session.scene.image()],
    ["Network with these positions", `${title}-arranged.json`, () => fetched({ type: "network", placed })],
  ];
  const close = () => (menu.current.open = false);
  function take(name, make) {
    close();
    session.attempt("findings", async () => download(await make(), name));
  }
  return html`
    <details ref=${menu} onKeyDown=${({ key }) => key === "Escape" && close()}
      onfocusout=${({ relatedTarget }) => menu.current.contains(relatedTarget) || close()}>
      <summary class="quiet"><${Icon} name="download" />Download</summary>
      <div class="menu" onMouseDown=${(event) => event.preventDefault()}>
        ${items.map(
          ([label, name, make]) => html`
            <button class="quiet" onClick=${() => take(name, make)}>${label} <small>.${name.split(".").at(-1)}</small></button>
          `,
        )}
      </div>
    </details>
  `;
}

export function Toolbar({ session, theme }) {
  const { title, nodes, arcs } = session.network;
  const { past, future, helping } = session.state;
  const spare = arcs.filter(([, , , isSpare]) => isSpare).length;
  const other = theme === "dark" ? "light" : "dark";
  return html`
    <header class="toolbar">
      <h1>${title}</h1>
      <span class="muted size">${count(nodes.length, "node")}, ${count(arcs.length, "arc")}${spare > 0 && ` (${spare} drawn only on hover)`}</span>
      <${Search} session=${session} />
      <${IconButton} icon="undo" label="Undo" disabled=${!past.length} onClick=${() => session.undo()} />
      <${IconButton} icon="redo" label="Redo" disabled=${!future.length} onClick=${() => session.redo()} />
      <${Downloads} session=${session} />
      <${IconButton} icon="theme" label=${`Switch to ${other}`} onClick=${() => session.set({ theme: other })} />
      <${IconButton} icon="help" label="Mouse and keys" onClick=${() => session.set({ helping: true })} />
      ${helping && html`
        <${Dialog} title="Mouse and keys" onClose=${() => session.set({ helping: false })}>
          <dl class="keys">${HELP.map(([keys, effect]) => html`<dt>${keys}</dt><dd>${effect}</dd>`)}</dl>
        <//>
      `}
    </header>
  `;
}
