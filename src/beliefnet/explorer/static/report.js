// The Evidence Analysis Report: every state of every unobserved node, as a hypothesis.
import { useMemo, useState } from "./vendor/hooks.js";
import { count, percent, signed } from "./format.js";
import { arrowsAmong, html, Refusal, useReply } from "./ui.js";

const PAGE = 30;
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

const COLUMNS = [
  { heading: "Node", key: "name" },
  { heading: "State", key: "label" },
  { heading: "Prior", key: "prior", write: percent },
  { heading: "Posterior", key: "posterior", write: percent },
  { heading: "Bayes Factor", key: "factor", write: signed, meaning: "Bits by which the evidence favours this state" },
  { heading: "Local Consistency", key: "consistency", write: signed, meaning: "The Information Gain if this state were observed too" },
];

function hypotheses({ network, prior }, answer, text) {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const rows = [];
  for (const node of network.nodes) {
    if (answer.findings.has(node.name)) continue;
    node.states.forEach((label, state) => {
      if (!words.every((word) => `${node.name} ${label}`.toLowerCase().includes(word))) return;
      const at = node.start + state;
      rows.push({
        node, state, label,
        name: node.name,
        prior: prior.probabilities[at],
        posterior: answer.probabilities[at],
        factor: answer.bayes_factors[at],
        consistency: answer.local_consistencies[at],
      });
    });
  }
  return rows;
}

/** Empty cells go last in either direction. */
function sorted(rows, { key, write }, direction) {
  const compare = write ? (one, other) => (one > other) - (one < other) : byName;
  const isEmpty = (row) => Number.isNaN(row[key]);
  return rows.sort((one, other) => isEmpty(one) - isEmpty(other) || direction * compare(one[key], other[key]));
}

function Summary({ session }) {
  const [reply, stale] = useReply(session, { type: "summary", evidence: session.state.evidence });
  return html`<p class="summary" aria-busy=${stale}><b>${reply?.headline}</b> ${reply?.error ?? reply?.sentences.join(" ")}</p>`;
}

export function Report({ session }) {
  const { answer } = session.state;
  const [text, setText] = useState("");
  const [[column, direction], setOrder] = useState([COLUMNS[4], -1]);
  const [limit, setLimit] = useState(PAGE);
  const rows = useMemo(() => sorted(hypotheses(session, answer, text), column, direction), [answer, text, column, direction]);
  const shown = rows.slice(0, limit);
  const widest = shown.reduce((most, { factor }) => (Number.isFinite(factor) ? Math.max(most, Math.abs(factor)) : most), 1);

  const Heading = (own) => html`
    <th class=${own.write && "figure"} aria-sort=${own === column ? (direction > 0 ? "ascending" : "descending") : null}>
      <button title=${own.meaning} onClick=${() => setOrder([own, own === column ? -direction : own.write ? -1 : 1])}>${own.heading}</button>
    </th>
  `;
  const Row = (row) => html`
    <tr onClick=${({ shiftKey }) => session[shiftKey ? "ruleOut" : "observe"](row.node, row.state, "report")}>
      <td><button class="name" title=${row.name}>${row.node.hidden && html`<span class="diamond" />`}${row.name}</button></td>
      <td class="label" title=${row.label}>${row.label}</td>
      ${COLUMNS.slice(2).map(
        ({ key, write }) => html`
          <td class="figure">
            ${key === "factor" && html`
              <span class=${row.factor < 0 ? "balance down" : "balance up"}>
                <i style=${{ width: `${50 * Math.min(1, Math.abs(row.factor) / widest || 0)}%` }} />
              </span>
            `}<span>${write(row[key])}</span>
          </td>
        `,
      )}
    </tr>
  `;
  return html`
    <div class="panel report" role="tabpanel">
      <h3>Evidence Analysis Report</h3>
      <${Summary} session=${session} />
      <div class="line">
        <input type="search" aria-label="Search the report" placeholder="Search nodes and states" onInput=${({ target }) => setText(target.value)} />
        <small>${count(rows.length, "state")}. Click a row to observe it.</small>
      </div>
      <${Refusal} session=${session} at="report" />
      <div class="scroll">
        <table onKeyDown=${arrowsAmong("tbody .name")}>
          <thead><tr>${COLUMNS.map(Heading)}</tr></thead>
          <tbody>${shown.map(Row)}</tbody>
        </table>
        ${rows.length > limit && html`<button class="more" onClick=${() => setLimit(4 * limit)}>Show more</button>`}
      </div>
    </div>
  `;
}
