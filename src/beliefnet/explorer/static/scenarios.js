// Named evidence: save it, load it, and compare it side by side.
import { useLayoutEffect, useRef, useState } from "./vendor/hooks.js";
import { MEASURES, Verdict } from "./findings.js";
import { decimalsFor, fixed, percent } from "./format.js";
import { monitored } from "./monitors.js";
import { Bar, download, html, IconButton, Refusal } from "./ui.js";

const AT = "scenarios";

/** Adds a scenario from a file under a name that takes no other's place. */
function including(scenarios, [name, evidence]) {
  const namesake = scenarios.find(([other]) => other === name);
  if (!namesake) return [...scenarios, [name, evidence]];
  const isRepeat = JSON.stringify(namesake[1]) === JSON.stringify(evidence);
  return isRepeat ? scenarios : including(scenarios, [`${name} (opened)`, evidence]);
}

const base64Of = async (file) => btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));

function NodeRows({ node, answers }) {
  const mean = (answer) => fixed(answer.means[node.index], decimalsFor(node));
  const cell = (answer, at) => html`<span class="row"><${Bar} probability=${answer.probabilities[at]} text=${percent(answer.probabilities[at])} /></span>`;
  return html`
    <tbody aria-label=${node.name}>
      <tr class="group">
        <th>${node.name}</th>
        ${answers.map((answer) => html`<td class="figure">${node.values && html`<small>mean</small> ${mean(answer)}`}</td>`)}
      </tr>
      ${node.states.map(
        (label, state) => html`
          <tr>
            <td class="label">${label}</td>
            ${answers.map((answer) => html`<td data-kind=${answer.findings.get(node.name)?.kind}>${cell(answer, node.start + state)}</td>`)}
          </tr>
        `,
      )}
    </tbody>
  `;
}

function Comparison({ session }) {
  const { scenarios, answer: now } = session.state;
  const [saved, setSaved] = useState([]);
  useLayoutEffect(() => {
    session.attempt(AT, async () => setSaved(await Promise.all(scenarios.map(async ([name, evidence]) => [name, evidence, await session.answer(evidence)]))));
  }, [scenarios]);
  const answers = [now, ...saved.map(([, , answer]) => answer)];
  const remove = (name) => session.apply(AT, (state) => ({
    scenarios: state.scenarios.filter(([other]) => other !== name),
    reference: state.reference === `scenario:${name}` ? "prior" : state.reference,
  }));
  const listed = ({ findings }) => [...findings.values()].map(({ node, text }) => html`<div><b>${node}</b> ${text}</div>`);
  return html`
    <div class="scroll">
      <table class="comparison">
        <thead>
          <tr>
            <td />
            <th><div><span class="label">Now</span></div></th>
            ${saved.map(
              ([name, evidence]) => html`
                <th key=${name}>
                  <div>
                    <span class="label" title=${name}>${name}</span>
                    <button class="link" aria-label=${`Load ${name}`} onClick=${() => session.enter(() => evidence, { at: AT })}>Load</button>
                    <${IconButton} icon="close" label=${`Delete ${name}`} onClick=${() => remove(name)} />
                  </div>
                </th>
              `,
            )}
          </tr>
        </thead>
        <tbody aria-label="Measures">
          <tr><td class="label">Findings</td>${answers.map((answer) => html`<td><div class="listed">${listed(answer)}</div></td>`)}</tr>
          ${MEASURES.map(([label, write]) => html`<tr><td class="label">${label}</td>${answers.map((answer) => html`<td class="figure">${write(answer)}</td>`)}</tr>`)}
          <tr><td />${answers.map((answer) => html`<td class="figure"><${Verdict} answer=${answer} /></td>`)}</tr>
        </tbody>
        ${monitored(session.state).flat().map((name) => html`<${NodeRows} key=${name} node=${session.named.get(name)} answers=${answers} />`)}
      </table>
    </div>
  `;
}

export function Scenarios({ session }) {
  const { scenarios } = session.state;
  const [typed, setTyped] = useState("");
  const picker = useRef();
  const name = typed.trim();

  function save(event) {
    event.preventDefault();
    session.apply(AT, (state) => ({ scenarios: [...new Map(state.scenarios).set(name, state.evidence)] }));
    setTyped("");
  }
  function open({ target }) {
    const [file] = target.files;
    session.attempt(AT, async () => {
      const read = await session.ask({ type: "read_scenarios", base64: await base64Of(file) });
      session.set({ scenarios: read.scenarios.reduce(including, session.state.scenarios), refusal: null });
    });
    target.value = "";
  }
  const write = () =>
    session.attempt(AT, async () => {
      const { text } = await session.ask({ type: "write_scenarios", scenarios });
      download(new Blob([text]), `${session.network.title}-scenarios.json`);
    });

  return html`
    <div class="panel scenarios" role="tabpanel">
      <form class="line" onSubmit=${save}>
        <input aria-label="Scenario name" placeholder="Name the present evidence" value=${typed} onInput=${({ target }) => setTyped(target.value)} />
        <button class="primary" disabled=${!name}>${scenarios.some(([other]) => other === name) ? "Replace" : "Save"}</button>
        <button type="button" onClick=${() => picker.current.click()}>Open file</button>
        <button type="button" disabled=${!scenarios.length} onClick=${write}>Save to file</button>
        <input type="file" hidden ref=${picker} onChange=${open} />
      </form>
      <small>Scenarios last as long as this page. Save them to a file to keep them, or to use them from Python and the shell.</small>
      <${Refusal} session=${session} at=${AT} />
      ${scenarios.length
        ? html`<${Comparison} session=${session} />`
        : html`<p class="empty">Enter some evidence and save it under a name. Scenarios then appear here side by side.</p>`}
    </div>
  `;
}
