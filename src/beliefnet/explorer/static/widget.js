// The transport for a notebook: messages go to the kernel, and work is kept in the widget's model.

// anywidget loads this file from a blob, where a relative import has no base; so each module gets a blob too.
function link(sources, path, urls) {
  const resolve = (relative) => new URL(relative, `file:///${path}`).pathname.slice(1);
  const linked = () =>
    sources[path].replace(/from ?"(\.\/[^"]+)"/g, (_, relative) => `from "${link(sources, resolve(relative), urls)}"`);
  return (urls[path] ??= URL.createObjectURL(new Blob([linked()], { type: "text/javascript" })));
}

async function render({ model, el }) {
  const sources = model.get("_sources");
  const urls = {};
  const { mount } = await import(link(sources, "app.js", urls));
  Object.values(urls).forEach(URL.revokeObjectURL);

  const shadow = el.appendChild(document.createElement("div")).attachShadow({ mode: "open" });
  const styles = Object.keys(sources).filter((path) => path.endsWith(".css"));
  shadow.appendChild(document.createElement("style")).textContent = styles.map((path) => sources[path]).join("");
  const root = shadow.appendChild(document.createElement("div"));
  root.className = "cell";
  root.style.height = `${model.get("_height")}px`;
  shadow.host.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the keys
  root.addEventListener("beforeinput", (event) => event.stopPropagation()); // or it cancels Enter in a field

  const waiting = new Map();
  model.on("msg:custom", ({ id, reply }) => {
    waiting.get(id)?.(reply);
    waiting.delete(id);
  });
  const session = await mount(root, {
    ask: (message) =>
      new Promise((resolve) => {
        const id = Math.random(); // every view of this widget hears every reply
        waiting.set(id, resolve);
        model.send({ id, message });
      }),
    kept: { ...model.get("_kept"), evidence: model.get("_evidence") },
    keep({ evidence, ...rest }, changes) {
      if ("evidence" in changes) model.set("_evidence", evidence);
      model.set("_kept", rest);
      model.save_changes();
    },
    keys: root,
    dark: () => document.body.dataset.jpThemeLight === "false" || document.body.classList.contains("vscode-dark"),
  });
  const follow = () => session?.enter(() => model.get("_evidence"), { at: "findings" });
  model.on("change:_evidence", follow);
  follow(); // a later cell may have run while this one was opening
}

export default { render };
