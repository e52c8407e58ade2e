// The transport for a browser tab: messages go to the server, and work is kept in the tab's own storage.
import { mount } from "./app.js";

const STOPPED = "The explorer's server does not answer. It runs only as long as the command that started it.";

async function ask(message) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(message) };
  const response = await fetch("ask", request).catch(() => null);
  if (!response) return { error: STOPPED };
  return response.ok ? response.json() : { error: `The server said: ${await response.text()}` };
}

const session = await mount(document.body, {
  ask,
  kept: JSON.parse(sessionStorage.getItem(location.pathname)),
  keep: (work) => sessionStorage.setItem(location.pathname, JSON.stringify(work)),
  keys: document,
  dark: () => matchMedia("(prefers-color-scheme: dark)").matches,
});
if (session) document.title = `${session.network.title} · beliefnet`;
