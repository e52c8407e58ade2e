// The page's frame. A host brings the transport: ask, kept, keep, keys and dark.
import { render } from "./vendor/preact.js";
import { Editor } from "./editor.js";
import { Findings } from "./findings.js";
import { Graph } from "./graph.js";
import { Monitors } from "./monitors.js";
import { Report } from "./report.js";
import { Scenarios } from "./scenarios.js";
import { Session } from "./session.js";
import { Toolbar } from "./toolbar.js";
import { html } from "./ui.js";

const TABS = {
  monitors: ["Monitors", Monitors],
  report: ["Report", Report],
  scenarios: ["Scenarios", Scenarios],
};

function Tabs({ session }) {
  const { tab, scenarios } = session.state;
  const Panel = TABS[tab][1];
  return html`
    <section class="side">
      <nav role="tablist">
        ${Object.entries(TABS).map(
          ([name, [label]]) => html`
            <button role="tab" aria-selected=${name === tab} onClick=${() => session.set({ tab: name, refusal: null })}>
              ${label}${name === "scenarios" && scenarios.length > 0 && html` <span class="tally">${scenarios.length}</span>`}
            </button>
          `,
        )}
      </nav>
      <${Panel} session=${session} />
    </section>
  `;
}

function Divider({ session }) {
  const { split } = session.state;
  const moveTo = (share) => session.set({ split: Math.min(0.75, Math.max(0.3, share)) });
  function onPointerMove({ target, pointerId, clientX }) {
    const { left, width } = target.parentElement.getBoundingClientRect();
    if (target.hasPointerCapture(pointerId)) moveTo((clientX - left) / width);
  }
  return html`
    <div class="divider" role="separator" tabindex="0" aria-label="Width of the graph" aria-orientation="vertical"
      aria-valuenow=${Math.round(100 * split)} onPointerMove=${onPointerMove}
      onPointerDown=${({ target, pointerId }) => target.setPointerCapture(pointerId)}
      onKeyDown=${({ key }) => moveTo(split + ({ ArrowLeft: -0.05, ArrowRight: 0.05 }[key] ?? 0))} />
  `;
}

function App({ session }) {
  const { editing, split } = session.state;
  const theme = session.state.theme ?? (session.host.dark() ? "dark" : "light");
  return html`
    <div class="explorer" data-theme=${theme} tabindex="-1">
      <${Toolbar} session=${session} theme=${theme} />
      <main style=${{ "--split": `${100 * split}%` }}>
        <${Graph} session=${session} theme=${theme} />
        <${Findings} session=${session} />
        <${Divider} session=${session} />
        <${Tabs} session=${session} />
      </main>
      ${editing && html`<${Editor} session=${session} node=${editing} />`}
    </div>
  `;
}

function onShortcut(event, session, root) {
  const [target] = event.composedPath();
  if (target.closest("dialog, input:not([type=checkbox])")) return;
  const key = `${event.ctrlKey || event.metaKey ? "mod+" : ""}${event.key.toLowerCase()}`;
  const action = {
    "mod+z": () => (event.shiftKey ? session.redo() : session.undo()),
    "mod+y": () => session.redo(),
    "/": () => root.querySelector(".search input").focus(),
    "?": () => session.set({ helping: true }),
    escape: () => session.set({ refusal: null, selected: null }),
  }[key];
  if (!action) return;
  action();
  if (key !== "escape") event.preventDefault();
}

function draw(session, root) {
  const focused = () => root.getRootNode().activeElement;
  const before = focused();
  const wasInside = root.contains(before);
  render(html`<${App} session=${session} />`, root);
  // An element that is moved or removed loses the focus, and then no key would work.
  if (wasInside && !root.contains(focused())) (before.isConnected ? before : root.firstChild).focus({ preventScroll: true });
}

/** Shows the explorer in `root` and returns its session, or shows why it cannot. */
export async function mount(root, host) {
  render(html`<p class="notice">Opening the network…</p>`, root);
  try {
    const network = await host.ask({ type: "open" });
    if (network.error) throw new Error(network.error);
    const session = new Session(host, network, () => draw(session, root));
    await session.start();
    host.keys.addEventListener("keydown", (event) => onShortcut(event, session, root));
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", session.onChange);
    return session;
  } catch (error) {
    render(html`<p class="notice" role="alert">${error.message}</p>`, root);
    return null;
  }
}
