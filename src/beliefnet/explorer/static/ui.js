// Small parts that every panel uses. Preact writes all values as text, never as markup.
import { h } from "./vendor/preact.js";
import { useLayoutEffect, useRef, useState } from "./vendor/hooks.js";
import htm from "./vendor/htm.js";

export const html = htm.bind(h);

const ICONS = {
  close: "M4 4l8 8M12 4l-8 8",
  download: "M8 2v8M4.5 7L8 10.5 11.5 7M3 13.5h10",
  edit: "M2 5h6M12 5h2M2 11h2M8 11h6M10 3a2 2 0 100 4 2 2 0 000-4M6 9a2 2 0 100 4 2 2 0 000-4",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  help: "M5.5 6a2.5 2.5 0 114 2c-1 .7-1.5 1-1.5 2.2M8 13v.1",
  lock: "M4 7.5h8v6H4zM5.5 7.5V5a2.5 2.5 0 015 0v2.5",
  minus: "M3 8h10",
  pin: "M6 2.5h4v4l2 3H4l2-3zM8 9.5V14",
  plus: "M3 8h10M8 3v10",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 000 7h3",
  search: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9M10.5 10.5l3 3",
  theme: "M13.5 9.5a5.7 5.7 0 11-7-7 4.6 4.6 0 007 7z",
  undo: "M5.5 3l-3 3 3 3M2.5 6H10a3.5 3.5 0 010 7H7",
  unlock: "M4 7.5h8v6H4zM5.5 7.5V4a2.5 2.5 0 015 0",
  up: "M8 13V3M4 7l4-4 4 4",
};

export const Icon = ({ name }) => html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;

export const IconButton = ({ icon, label, ...rest }) =>
  html`<button type="button" class="quiet square" title=${label} aria-label=${label} ...${rest}><${Icon} name=${icon} /></button>`;

/** A state's probability as a bar and a figure, with a marker for where it was. */
export const Bar = ({ probability, before, text }) => html`
  <span class="track">
    ${probability > 0 && html`<span class="bar" style=${{ width: `${100 * probability}%` }} />`}
    ${Math.abs(probability - before) > 1e-9 && html`<span class="marker" style=${{ marginLeft: `${100 * before}%` }} />`}
  </span>
  <span class=${probability > 0 ? "figure" : "figure zero"}>${text}</span>
`;

/** Why the last action was refused, if it was taken at this place. */
export function Refusal({ session, at }) {
  const { refusal } = session.state;
  const element = useRef();
  useLayoutEffect(() => element.current?.scrollIntoView({ block: "nearest" }), [refusal]);
  if (refusal?.at !== at) return null;
  return html`
    <div class="refusal" role="alert" ref=${element}>
      <span>${refusal.message}</span>
      <${IconButton} icon="close" label="Dismiss" onClick=${() => session.set({ refusal: null })} />
    </div>
  `;
}

/** One of a few options, given as [value, label] pairs. */
export const Choice = ({ label, options, value, onChoose }) => html`
  <div class="choice" role="radiogroup" aria-label=${label}>
    ${options.map(
      ([option, text]) => html`
        <label><input type="radio" name=${label} checked=${option === value} onChange=${() => onChoose(option)} />${text}</label>
      `,
    )}
  </div>
`;

/** Shows `text`, but leaves what is being typed alone. */
export function NumberField({ text, onNumber, ...rest }) {
  const [typed, setTyped] = useState(null);
  function onInput({ target }) {
    setTyped(target.value);
    onNumber(target.valueAsNumber);
  }
  return html`<input type="number" step="any" required value=${typed ?? text} onInput=${onInput} onBlur=${() => setTyped(null)} ...${rest} />`;
}

export function Dialog({ title, onClose, children }) {
  const dialog = useRef();
  useLayoutEffect(() => {
    const opener = dialog.current.getRootNode().activeElement;
    dialog.current.showModal();
    const field = dialog.current.querySelector("[type=number]:enabled");
    field?.focus();
    field?.select();
    return () => queueMicrotask(() => opener?.focus({ preventScroll: true }));
  }, []);
  return html`
    <dialog ref=${dialog} aria-label=${title} closedby="any" onClose=${onClose}>
      <h2>${title}</h2>
      ${children}
      <${IconButton} icon="close" label="Close" onClick=${onClose} />
    </dialog>
  `;
}

/** The reply to `message`, and whether it is still that of an earlier one. Asks one at a time, latest first. */
export function useReply(session, message) {
  const wanted = JSON.stringify(message);
  const [got, setGot] = useState({});
  const busy = useRef(false);
  useLayoutEffect(() => {
    if (busy.current || got.asked === wanted) return;
    busy.current = true;
    session.host.ask(message).then((reply) => {
      busy.current = false;
      setGot({ asked: wanted, reply });
    });
  }, [wanted, got]);
  return [got.reply, got.asked !== wanted];
}

/** On an up or down arrow, moves focus among the elements of the handler's own that match `selector`. */
export const arrowsAmong = (selector) => (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || !event.target.matches(selector)) return;
  const all = [...event.currentTarget.querySelectorAll(selector)];
  all[all.indexOf(event.target) + step]?.focus();
  event.preventDefault();
};

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
