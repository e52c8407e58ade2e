// Everything the page knows, and the only code that changes it.

const KEPT = ["evidence", "past", "future", "scenarios", "chosen", "slots", "touched", "placed", "reference", "tab", "around", "theme", "split"];
const HISTORY = 100;
const SLOTS = 12;
const NOTICEABLE = 1e-9;

const bytes = (base64) => {
  const text = atob(base64);
  const decoded = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) decoded[at] = text.charCodeAt(at);
  return decoded;
};

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
export const without = (evidence, node) => evidence.filter(([name]) => name !== node.name);

/** Evidence is a list of [node name, finding] in order, each finding as in a scenario file. */
export class Session {
  #answers = new Map();
  #queue = Promise.resolve();

  constructor(host, network, onChange) {
    let start = 0;
    network.nodes.forEach((node, index) => {
      Object.assign(node, { index, start });
      start += node.states.length;
    });
    const named = new Map(network.nodes.map((node) => [node.name, node]));
    Object.assign(this, { host, network, named, onChange });
    this.state = {
      evidence: network.evidence,
      past: [],
      future: [],
      scenarios: network.scenarios, // [name, evidence] pairs
      chosen: network.nodes.length <= SLOTS ? [...named.keys()] : [],
      slots: [], // names of the monitors that moved most, in the order shown
      touched: null, // the name of the monitor last acted on
      placed: [], // [name, [x, y]] for each node that was dragged
      reference: "prior", // what the markers show: "prior", "previous" or "scenario:NAME"
      tab: "monitors",
      around: null, // the neighbourhood that is shown on its own
      theme: null,
      split: 0.43,
      ...host.kept,
      selected: null,
      editing: null,
      refusal: null,
    };
  }

  async start() {
    this.prior = await this.answer([]);
    this.set(await this.#answered(this.state));
  }

  set(changes) {
    this.state = { ...this.state, ...changes };
    this.onChange();
    if (KEPT.some((key) => key in changes)) {
      this.host.keep(Object.fromEntries(KEPT.map((key) => [key, this.state[key]])), changes);
    }
  }

  async ask(message) {
    const reply = await this.host.ask(message);
    if (reply.error) throw Object.assign(new Error(reply.error), { clash: reply.clash });
    return reply;
  }

  /** The engine's answer. Recent ones are remembered, for undo and for comparisons. */
  async answer(evidence) {
    const key = JSON.stringify(evidence);
    let answer = this.#answers.get(key);
    if (!answer) {
      const { arrays, findings, ...measures } = await this.ask({ type: "query", evidence });
      answer = { ...measures, findings: new Map(findings.map((finding) => [finding.node, finding])) };
      for (const [name, base64] of Object.entries(arrays)) answer[name] = new Float64Array(bytes(base64).buffer);
    }
    this.#answers.delete(key);
    this.#answers.set(key, answer);
    if (this.#answers.size > 32) this.#answers.delete(this.#answers.keys().next().value);
    return answer;
  }

  /** Runs actions one after another. One that fails changes nothing, and its reason shows at `at`. */
  attempt(at, action) {
    const refuse = ({ message, clash }) => this.set({ refusal: { at, message, clash } });
    return (this.#queue = this.#queue.then(action).catch(refuse));
  }

  /** Makes the changes that `step` derives from the state, once the engine has answered for them. */
  apply(at, step) {
    return this.attempt(at, async () => {
      const changes = step(this.state);
      if (changes) this.set({ ...changes, ...(await this.#answered({ ...this.state, ...changes })), refusal: null });
    });
  }

  /** Replaces the evidence with `edit(evidence)`, as a step that can be undone. */
  enter(edit, { at, node, also }) {
    return this.apply(at, ({ evidence, past }) => {
      const next = edit(evidence);
      if (same(next, evidence)) return also;
      const touched = at.startsWith("monitor:") ? node.name : null;
      return { evidence: next, past: [...past, evidence].slice(-HISTORY), future: [], touched, ...also };
    });
  }

  /** Puts `make(the node's present finding)` last in the evidence; null retracts. */
  find(node, make, at, also) {
    const edit = (evidence) => {
      const finding = make(this.state.answer.findings.get(node.name));
      return finding === null ? without(evidence, node) : [...without(evidence, node), [node.name, finding]];
    };
    return this.enter(edit, { at, node, also });
  }

  observe(node, state, at) {
    this.find(node, (now) => (now?.kind === "state" && now.weights[state] ? null : node.states[state]), at);
  }

  ruleOut(node, state, at) {
    const toggle = (now) => {
      const isOut = (other) => now?.kind === "not" && !now.weights[other];
      const out = node.states.filter((_, other) => isOut(other) !== (other === state));
      return out.length ? { not: out } : null;
    };
    this.find(node, toggle, at);
  }

  retract(node, at) {
    this.find(node, () => null, at);
  }

  undo() {
    this.apply("findings", ({ evidence, past, future }) =>
      past.length && { evidence: past.at(-1), past: past.slice(0, -1), future: [...future, evidence] });
  }

  redo() {
    this.apply("findings", ({ evidence, past, future }) =>
      future.length && { evidence: future.at(-1), past: [...past, evidence], future: future.slice(0, -1) });
  }

  /** Selects a node and makes sure that its monitor is on show. `from` is where it was picked. */
  select(node, from) {
    const { chosen, slots, tab } = this.state;
    const shown = chosen.includes(node.name) || (from !== "search" && slots.includes(node.name));
    this.set({
      selected: { node, from },
      chosen: shown || from === "monitor" ? chosen : [...chosen, node.name],
      tab: from === "monitor" ? tab : "monitors",
    });
  }

  choose(node, wanted) {
    this.apply("findings", ({ chosen }) => {
      const others = chosen.filter((name) => name !== node.name);
      return { chosen: wanted ? [...others, node.name] : others, touched: null };
    });
  }

  async #answered(state) {
    const { evidence, past, scenarios, reference } = state;
    const scenario = scenarios.find(([name]) => `scenario:${name}` === reference);
    const earlier = (reference === "previous" ? past.at(-1) : scenario?.[1]) ?? [];
    const answer = await this.answer(evidence);
    const before = earlier.length ? await this.answer(earlier) : this.prior;
    return { answer, before, slots: this.#slots(state, answer) };
  }

  /** The nodes that moved most, hidden factors last. A monitor that has been acted on keeps its slot. */
  #slots({ slots, chosen, touched }, { moved, findings }) {
    const shown = slots.filter((name) => !chosen.includes(name));
    const stays = (name) => name === touched || findings.has(name);
    const weight = (node) => (findings.size ? moved[node.index] : node.force);
    const ranked = this.network.nodes
      .filter(({ name }) => !chosen.includes(name) && !stays(name))
      .map((node) => ({ name: node.name, weight: weight(node), group: weight(node) > NOTICEABLE ? Number(node.hidden) : 2 }))
      .sort((one, other) => one.group - other.group || other.weight - one.weight);
    const length = Math.max(SLOTS, shown.filter(stays).length + SLOTS / 2, shown.findLastIndex(stays) + 1);
    return Array.from({ length }, (_, slot) => (stays(shown[slot]) ? shown[slot] : ranked.shift()?.name)).filter(Boolean);
  }
}
