// The measures of the evidence, and its findings in order.
import { useLayoutEffect, useRef } from "./vendor/hooks.js";
import { count, fixed, jointProbability, signed } from "./format.js";
import { html, Icon, IconButton, Refusal } from "./ui.js";

export const KINDS = {
  state: { glyph: "=", word: "observed" },
  not: { glyph: "≠", word: "ruled out" },
  likelihood: { glyph: "λ", word: "likelihood" },
  probabilities: { glyph: "%", word: "probabilities" },
  mean: { glyph: "μ", word: "target mean" },
};

export const Badge = ({ finding: { kind, held }, worded }) => html`
  <span class="badge" title=${KINDS[kind].word}>
    <b>${KINDS[kind].glyph}</b>${worded && `${KINDS[kind].word}${held ? ", fixed" : ""}`}${held && html`<${Icon} name="lock" />`}
  </span>
`;

export const Verdict = ({ answer: { tone, findings } }) =>
  html`<span class=${`verdict ${tone}`}>${tone !== "neutral" ? tone : findings.size > 1 ? "independent" : findings.size ? "no conflict" : "no evidence"}</span>`;

export const MEASURES = [
  ["Joint probability", (answer) => jointProbability(answer.log_loss), "How probable the findings are together"],
  ["Log-Loss", (answer) => `${fixed(answer.log_loss, 2)} bits`, "How surprising the findings are: −log₂ of their joint probability"],
  ["Information Gain", (answer) => `${signed(answer.information_gain)} bits`, "Positive if the findings agree, negative if they conflict"],
];

const SUPPORT = "Information Gain with this finding, less that without it. Negative if it conflicts with the others.";

function Finding({ session, finding, position, widest }) {
  const node = session.named.get(finding.node);
  const { support } = finding;
  const earlier = (evidence) => evidence.toSpliced(position - 1, 2, evidence[position], evidence[position - 1]);
  const open = () => (["state", "not"].includes(finding.kind) ? session.select(node, "list") : session.set({ editing: node, refusal: null }));
  return html`
    <li class=${session.state.refusal?.clash?.includes(node.name) ? "clashing" : ""}>
      <${Badge} finding=${finding} />
      <button class="name" title=${`${node.name} ${finding.text}`} onClick=${open}><b>${node.name}</b> ${finding.text}</button>
      <span class=${support < 0 ? "balance down" : "balance up"}><i style=${{ width: `${(50 * Math.abs(support)) / widest}%` }} /></span>
      <span class="figure" title=${SUPPORT}>${signed(support)}</span>
      <${IconButton} icon="up" label=${`Enter ${node.name} earlier`} disabled=${!position} onClick=${() => session.enter(earlier, { at: "findings" })} />
      <${IconButton} icon="close" label=${`Retract ${node.name}`} onClick=${() => session.retract(node, "findings")} />
    </li>
  `;
}

export function Findings({ session }) {
  const { answer } = session.state;
  const findings = [...answer.findings.values()];
  const widest = Math.max(1, ...findings.map(({ support }) => Math.abs(support)));
  const list = useRef();
  const shown = useRef(0);
  useLayoutEffect(() => {
    if (findings.length > shown.current) list.current.scrollTop = list.current.scrollHeight;
    shown.current = findings.length;
  }, [findings.length]);
  return html`
    <section class="evidence" aria-label="Evidence">
      <div class="measures" role="status">
        ${MEASURES.map(([label, write, meaning]) => html`<div title=${meaning}><small>${label}</small><b>${write(answer)}</b></div>`)}
        <${Verdict} answer=${answer} />
      </div>
      ${findings.length
        ? html`
            <div class="heading">
              <h3>${count(findings.length, "finding")}</h3>
              <h3 title=${SUPPORT}>Support</h3>
              <button class="link" onClick=${() => session.enter(() => [], { at: "findings" })}>Retract all</button>
            </div>
            <ol ref=${list}>
              ${findings.map((finding, position) => html`<${Finding} key=${finding.node} ...${{ session, finding, position, widest }} />`)}
            </ol>
          `
        : html`
            <ul class="hints">
              <li><b>Click</b> a state in a monitor to observe it, and again to retract it.</li>
              <li><b>Shift-click</b> a state to rule it out.</li>
              <li><${Icon} name="edit" /> enters a target mean, probabilities or a likelihood.</li>
            </ul>
          `}
      <${Refusal} session=${session} at="findings" />
    </section>
  `;
}
