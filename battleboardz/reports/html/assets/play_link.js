
// The link to the server, which holds the game. Each request names the screen that it was made on.
const PACE_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 700;
const WAYS_OUT = ["quit", "exit"];
let screen = { version: 0 }, newest = 0, shownAt = 0, orders = 0, questions = 0, lastQuestion = Promise.resolve(), toastTimer;

function toast(words) {
  const home = $("dialog[open]") ?? document.body; // nothing outside an open dialog can be seen
  Object.assign(home.appendChild($("#toast")), { textContent: words, hidden: !words });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => { $("#toast").hidden = true; }, 6000);
}

function noteBusy() {
  document.body.setAttribute("aria-busy", Boolean(orders || questions));
}

async function send(request) {
  try {
    const body = JSON.stringify({ version: Math.max(screen.version, WAYS_OUT.includes(request.do) ? newest : 0), ...request });
    const reply = await fetch("request", { method: "POST", headers: { "Content-Type": "application/json" }, body });
    return await reply.json();
  } catch {
    return { error: "The server does not answer. If bbz play is still running, reload this page." };
  }
}

function receive(next) {
  if (next.version <= screen.version) return;
  screen = next;
  shownAt = performance.now();
  show();
}

// A bot moves when the page asks it to, and its move is held back until the last has been seen.
async function order(what, details = {}, onError = toast) {
  if (orders && !WAYS_OUT.includes(what)) return;
  orders++;
  noteBusy();
  toast("");
  const reply = await send({ do: what, ...details });
  if (what === "advance" && !reply.error) {
    newest = reply.version;
    await new Promise((done) => setTimeout(done, shownAt + (screen.story?.length ? PACE_MS : 0) - performance.now()));
  }
  orders--;
  if (reply.error) onError(reply.error);
  else receive(reply);
  if (screen.waiting && !reply.error) order("advance");
  noteBusy();
}

// Only the answer to the latest question is used. `lastQuestion` settles once it has been.
function ask(what, details, use, onError = toast) {
  const { version } = screen;
  questions++;
  noteBusy();
  const question = lastQuestion = send({ do: what, ...details }).then((reply) => {
    questions--;
    if (reply.screen) {
      receive(reply); // another tab has played on
      if (screen.waiting) order("advance");
    } else if (question === lastQuestion && version === screen.version) {
      if (reply.error) onError(reply.error);
      else use(reply);
    }
    noteBusy();
  });
}
