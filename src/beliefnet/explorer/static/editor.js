// The dialog for numerical findings: a target mean, probabilities or a likelihood.
import { useState } from "./vendor/hooks.js";
import { decimalsFor, fixed, percent } from "./format.js";
import { without } from "./session.js";
import { Bar, Choice, Dialog, html, IconButton, NumberField, Refusal, useReply } from "./ui.js";

const METHODS = [
  ["minxent", "MinXEnt", "The nearest distribution that has this mean"],
  ["binary", "Binary", "Only the two states around this mean"],
  ["shift", "Value Shift", "Every state moves by the same amount"],
];
const FIXES = [
  [null, "No Fixing", "Later findings may move this node."],
  ["mean", "Fix Mean", "Later findings may change the shape, but the mean stays."],
  ["probabilities", "Fix Probabilities", "The node keeps this distribution whatever comes later."],
];
const HOLDS = [
  [false, "Static", FIXES[0][2]],
  [true, "Fixed", FIXES[2][2]],
];

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** Sets one share. The unlocked others make up the rest in proportion, or like `shape` if all are zero. */
function rebalanced(shares, locked, shape, state, share) {
  const isFree = (other) => other !== state && !locked[other];
  const freeOf = (numbers) => numbers.map((number, other) => (isFree(other) ? number : 0));
  const weights = [freeOf(shares), freeOf(shape)].find((candidate) => sum(candidate) > 0);
  if (!weights) return shares;
  const room = shares[state] + sum(freeOf(shares));
  const own = share > room - 1e-12 ? room : share;
  const scale = (room - own) / sum(weights);
  return shares.map((old, other) => (other === state ? own : isFree(other) ? weights[other] * scale : old));
}

function Form({ session, node, finding, flawed, children }) {
  function onSubmit(event) {
    event.preventDefault();
    session.find(node, () => finding, "editor", { editing: null });
  }
  return html`
    <form onSubmit=${onSubmit} onInput=${() => session.state.refusal && session.set({ refusal: null })}>
      ${children}
      ${!flawed && html`<${Refusal} session=${session} at="editor" />`}
      <footer>
        <button type="button" onClick=${() => session.set({ editing: null, refusal: null })}>Cancel</button>
        <button class="primary">Apply</button>
      </footer>
    </form>
  `;
}

const Explained = (choice) => html`
  <div class="explained"><${Choice} ...${choice} /><small>${choice.options.find(([value]) => value === choice.value)[2]}</small></div>
`;

const Slider = ({ label, share, onShare, most = 1, disabled, children }) => html`
  <div class="slider">
    <span class="label" title=${label}>${label}</span>
    <input type="range" min="0" max="100" aria-label=${label} value=${100 * share} disabled=${disabled}
      style=${{ "--share": `${100 * share}%` }}
      onInput=${({ target }) => onShare(target.valueAsNumber / 100)} />
    <${NumberField} aria-label=${`${label}, percent`} min="0" max=${Math.ceil(1e4 * most - 1e-6) / 100} disabled=${disabled}
      text=${String(Number((100 * share).toPrecision(4)))}
      onNumber=${(number) => Number.isFinite(number) && onShare(Math.min(1, Math.max(0, number / 100)))} />
    <span class="muted">%</span>
    ${children}
  </div>
`;

function ProbabilitiesForm({ session, node, present, current }) {
  const [shares, setShares] = useState(present?.shares ?? current);
  const [locked, setLocked] = useState(current.map((probability) => probability === 0));
  const [held, setHeld] = useState(present?.held ?? false);
  const free = shares.filter((_, state) => !locked[state]);
  return html`
    <${Form} session=${session} node=${node} finding=${{ probabilities: shares, fixed: held }}>
      <p class="muted">Drag or type what the node should show. The unlocked bars keep the sum at 100%.</p>
      <div class="sliders">
        ${node.states.map(
          (label, state) => html`
            <${Slider} label=${label} share=${shares[state]} most=${sum(free)} disabled=${locked[state] || free.length === 1}
              onShare=${(share) => setShares([...rebalanced(shares, locked, current, state, share)])}>
              <${IconButton} icon=${locked[state] ? "lock" : "unlock"} label=${`Lock ${label}`} aria-pressed=${locked[state]}
                onClick=${() => setLocked(locked.with(state, !locked[state]))} />
            <//>
          `,
        )}
      </div>
      <${Explained} label="Apply as" options=${HOLDS} value=${held} onChoose=${setHeld} />
    <//>
  `;
}

function LikelihoodForm({ session, node, present }) {
  const [weights, setWeights] = useState(present?.weights ?? node.states.map(() => 1));
  return html`
    <${Form} session=${session} node=${node} finding=${{ likelihood: weights }}>
      <p class="muted">How likely is what you saw, under each state? Only the ratios count, so these need not sum to 100%.</p>
      <div class="sliders">
        ${node.states.map(
          (label, state) => html`<${Slider} label=${label} share=${weights[state]} onShare=${(share) => setWeights(weights.with(state, share))} />`,
        )}
      </div>
    <//>
  `;
}

function MeanForm({ session, node, present, current, evidence, mean, reachable: [low, high] }) {
  const decimals = decimalsFor(node);
  const rounded = (number) => (number <= low || number >= high ? number : Math.min(high, Math.max(low, Number(number.toFixed(decimals)))));
  const [target, setTarget] = useState(present?.target ?? rounded(mean));
  const [method, setMethod] = useState(present?.method ?? "minxent");
  const [fix, setFix] = useState(present?.fix ?? null);
  const [preview, stale] = useReply(session, { type: "preview", evidence, node: node.name, mean: target });
  const along = (number) => `${(100 * (number - low)) / (high - low || 1)}%`;
  return html`
    <${Form} session=${session} node=${node} finding=${{ mean: target, method, fix }} flawed=${preview?.error}>
      <div class="target">
        <${NumberField} aria-label="Target mean" text=${String(Number(target.toPrecision(10)))}
          onNumber=${(number) => Number.isFinite(number) && setTarget(number)} />
        <div class="reach">
          <input type="range" aria-label="Target mean slider" min=${low} max=${high} step="any" value=${target}
            onInput=${({ target: { valueAsNumber: number } }) => setTarget(rounded(high - number < 1e-9 * (high - low) ? high : number))} />
          <span class="now"><span class="marker" style=${{ marginLeft: along(mean) }} /></span>
          <small>Reachable from <b>${fixed(low, decimals)}</b> to <b>${fixed(high, decimals)}</b>; without this finding, <b>${fixed(mean, decimals)}</b></small>
        </div>
      </div>
      <div class="previews" role="radiogroup" aria-label="Method" aria-busy=${stale}>
        <div class="labels">${node.states.map((label) => html`<span class="label" title=${label}>${label}</span>`)}</div>
        ${METHODS.map(
          ([name, label, meaning]) => html`
            <label>
              <b><input type="radio" name="method" aria-label=${label} checked=${name === method} onChange=${() => setMethod(name)} />${label}</b>
              <small>${meaning}</small>
              ${current.map((was, state) => {
                const probability = preview?.methods?.[name][state];
                return html`<span class="row"><${Bar} probability=${probability} before=${was} text=${probability === undefined ? "" : percent(probability)} /></span>`;
              })}
            </label>
          `,
        )}
        ${preview?.error && html`<div class="refusal" role="alert">${preview.error}</div>`}
      </div>
      <${Explained} label="Fixing" options=${FIXES} value=${fix} onChoose=${setFix} />
    <//>
  `;
}

const FORMS = {
  mean: ["Target mean", MeanForm],
  probabilities: ["Probabilities", ProbabilitiesForm],
  likelihood: ["Likelihood", LikelihoodForm],
};

export function Editor({ session, node }) {
  const finding = session.state.answer.findings.get(node.name);
  const kinds = Object.keys(FORMS).filter((kind) => kind !== "mean" || node.values);
  const [kind, setKind] = useState(kinds.includes(finding?.kind) ? finding.kind : kinds[0]);
  const evidence = without(session.state.evidence, node);
  const [start] = useReply(session, { type: "preview", evidence, node: node.name });
  const Fields = FORMS[kind][1];
  function choose(other) {
    setKind(other);
    session.set({ refusal: null });
  }
  return start && html`
    <${Dialog} title=${`Evidence on ${node.name}`} onClose=${() => session.set({ editing: null, refusal: null })}>
      <${Choice} label="Kind of finding" options=${kinds.map((name) => [name, FORMS[name][0]])} value=${kind} onChoose=${choose} />
      ${start.error
        ? html`<div class="refusal" role="alert">${start.error}</div>`
        : html`<${Fields} ...${{ session, node, evidence, ...start }} present=${finding?.kind === kind ? finding : null} />`}
    <//>
  `;
}
