// A monitor for each chosen node, then for those that moved most.
import { useLayoutEffect, useMemo, useRef } from "./vendor/hooks.js";
import { Badge } from "./findings.js";
import { decimalsFor, fixed, percent, signed } from "./format.js";
import { arrowsAmong, Bar, html, IconButton, Refusal } from "./ui.js";

const RECENT_FINDINGS = 24;
const STATES_IN_VIEW = 12;

function Moment({ label, now, before, decimals }) {
  const change = signed(now - before, decimals);
  return html`
    <span class=${label}>
      ${label} <b>${fixed(now, decimals)}</b>
      ${Number(change) !== 0 && html` <span class=${now > before ? "change up" : "change down"}>${change}</span>`}
    </span>
  `;
}

/** For a node whose states do not all fit in view. */
function MostProbable({ node: { states, start }, probabilities }) {
  const best = states.reduce((top, _, state) => (probabilities[start + state] > probabilities[start + top] ? state : top), 0);
  return html`
    <footer>
      <small class="label">Most probable: <b>${states[best]}</b></small>
      <small>${states.length} states ↕</small>
    </footer>
  `;
}

function Monitor({ session, node }) {
  const { answer, before, chosen, selected } = session.state;
  const { name, index, start } = node;
  const finding = answer.findings.get(name);
  const at = `monitor:${name}`;
  const isChosen = chosen.includes(name);
  const isLong = node.states.length > STATES_IN_VIEW;
  const picked = selected?.node === node && selected;
  const edit = () => session.set({ editing: node, refusal: null });

  const card = useRef();
  useLayoutEffect(() => {
    if (picked) card.current.scrollIntoView({ block: "nearest" });
    if (picked.from === "search") card.current.querySelector(".state").focus();
  }, [selected]);

  function onKeyDown(event) {
    const action = { e: edit, Delete: () => session.retract(node, at), Backspace: () => session.retract(node, at) }[event.key];
    if (!action || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  function State(label, state) {
    const [probability, was] = [answer.probabilities[start + state], before.probabilities[start + state]];
    const out = finding?.kind === "not" && !finding.weights[state];
    return html`
      <button class=${out ? "state out" : "state"} tabindex=${state ? -1 : 0}
        aria-pressed=${finding?.kind === "state" && finding.weights[state] > 0}
        title=${`${label}: ${Number(probability.toPrecision(6))}, was ${Number(was.toPrecision(6))}`}
        onClick=${({ shiftKey }) => (shiftKey ? session.ruleOut(node, state, at) : session.observe(node, state, at))}>
        <span class="label">${label}</span>
        <${Bar} probability=${probability} before=${was} text=${percent(probability)} />
      </button>
    `;
  }

  return html`
    <article class=${picked ? "monitor selected" : "monitor"} aria-label=${name} data-kind=${finding?.kind} ref=${card} onKeyDown=${onKeyDown}>
      ${finding && html`<${Badge} finding=${finding} worded />`}
      <header>
        <button class="name" tabindex="-1" title=${node.title ?? name} onClick=${() => session.select(node, "monitor")}>
          ${node.hidden && html`<span class="diamond" title="Hidden factor" />`}${name}
        </button>
        <${IconButton} icon="edit" label=${node.values ? "Enter a mean, probabilities or a likelihood" : "Enter probabilities or a likelihood"} onClick=${edit} />
        <${IconButton} icon="pin" label="Keep this monitor" aria-pressed=${isChosen} onClick=${() => session.choose(node, !isChosen)} />
      </header>
      ${node.values && html`
        <p class="moments">
          <${Moment} label="mean" now=${answer.means[index]} before=${before.means[index]} decimals=${decimalsFor(node)} />
          <${Moment} label="sd" now=${answer.stds[index]} before=${before.stds[index]} decimals=${decimalsFor(node)} />
        </p>
      `}
      <div class=${isLong ? "states long" : "states"}>${node.states.map(State)}</div>
      ${isLong && html`<${MostProbable} node=${node} probabilities=${answer.probabilities} />`}
      <${Refusal} session=${session} at=${at} />
    </article>
  `;
}

function Reference({ session }) {
  const { reference, scenarios } = session.state;
  const options = [["prior", "no evidence"], ["previous", "the previous step"], ...scenarios.map(([name]) => [`scenario:${name}`, name])];
  return html`
    <label class="reference">
      <span class="marker" />Compare with
      <select onChange=${({ target: { value } }) => session.apply("findings", () => ({ reference: value }))}>
        ${options.map(([value, label]) => html`<option value=${value} selected=${value === reference}>${label}</option>`)}
      </select>
    </label>
  `;
}

/** The names of the monitors on show: the chosen ones with recent findings, and the rest. */
export function monitored({ chosen, slots, answer, touched }) {
  const recent = [...[...answer.findings.keys()].slice(-RECENT_FINDINGS), touched].filter((name) => name && !slots.includes(name));
  return [[...new Set([...chosen, ...recent.sort()])], slots.filter((name) => !chosen.includes(name))];
}

/** Keeps the monitor in use under the pointer, while those above it come and go. */
function useSteady(panel, { answer, touched }) {
  const top = () => [...(panel.current?.children ?? [])].find((card) => card.ariaLabel === touched)?.getBoundingClientRect().top;
  const was = useMemo(() => (touched ? top() : undefined), [answer]);
  useLayoutEffect(() => {
    panel.current.style.borderTopWidth = "";
    if (was === undefined || top() === undefined) return;
    panel.current.scrollTop += top() - was;
    if (top() < was - 1) panel.current.style.borderTopWidth = `${was - top()}px`; // it cannot scroll any higher
  }, [answer]);
}

/** Pixels enough for the labels of nine nodes in ten, and for means with their changes. */
function cardWidth(nodes) {
  const longest = nodes.map(({ states }) => states.reduce((most, label) => Math.max(most, label.length), 0)).sort((one, other) => one - other);
  const forLabels = 165 + 6.3 * Math.min(22, longest[Math.floor(0.9 * nodes.length)]);
  return Math.max(forLabels, nodes.some(({ values }) => values) ? 268 : 225);
}

export function Monitors({ session }) {
  const width = useMemo(() => cardWidth(session.network.nodes), []);
  const panel = useRef();
  useSteady(panel, session.state);
  const [kept, moved] = monitored(session.state);
  const card = (name, key) => html`<${Monitor} key=${key} session=${session} node=${session.named.get(name)} />`;
  const children = [
    kept.length > 0 && moved.length > 0 && html`<h3 key="chosen">Chosen</h3>`,
    ...kept.map((name) => card(name, `node:${name}`)),
    moved.length > 0 && html`<h3 key="moved">${session.state.evidence.length ? "Moved most" : "Most connected"}</h3>`,
    ...moved.map(card), // keyed by slot, as filling a monitor in is much quicker than building one
  ];
  return html`
    <${Reference} session=${session} />
    <div class="panel monitors" role="tabpanel" ref=${panel} style=${{ "--card": `${width}px` }} onKeyDown=${arrowsAmong(".state")}>${children}</div>
  `;
}
