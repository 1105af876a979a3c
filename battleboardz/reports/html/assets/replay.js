
// This runs the controls and the story beside the board. Whatever a bot wrote is only ever set as text.
const STEP_MS = 900;
const STEPS_IN_STORY = 8;
const ADDRESS_MS = 400; // browsers limit how often the address may change
const PLAY = "M8 5v14l11-7z", PAUSE = "M7 5h4v14H7zM13 5h4v14h-4z";

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

const data = await unpack($("#data").textContent);
const { steps, bots, names, tones, forfeits } = data;
const last = steps.length - 1;
const board = $(".board") && new Board($(".board"), data.frames, data.lineWidth);
let current = 0, timer = null, addressKeptAt = 0;

// A game's words know its seats only by number. A square's two numbers stay on one line.
const namingSeats = (text) => text
  .replace(/\b[Ss]eat (\d+)\b/g, (words, seat) => (seat in bots ? `${words} (${bots[seat]})` : words));
const withNames = (text) => (data.countsFromZero ? namingSeats(text) : text)
  .replace(/(\(-?\d+,) (?=-?\d)/g, "$1\u00a0");

const isOpening = (step, seat) => step <= data.opening && forfeits[seat] !== step;

function actor(step, seat) {
  if (seat === null) return isOpening(step, seat) ? "the random opening" : "at the same time";
  if (isOpening(step, seat)) return `the random opening, for seat ${seat}`;
  return `${forfeits[seat] < step ? "a stand-in for " : ""}${names[seat]}`;
}

function addToStory(step) {
  const [turn, seat, lines] = steps[step];
  const section = html("section", seat === null || isOpening(step, seat) ? "grey" : tones[seat], "", $("#story"));
  const heading = html("h2", "", "", section);
  html("i", "dot", "", heading);
  heading.append(step === 0 ? "The start" : `Turn ${turn}: ${actor(step, seat)}`);
  heading.onclick = () => goTo(step);
  if (!step && !current) html("p", "soft", "Press space to play, or step with ← and →.", section);
  for (const [kind, by, text, more] of lines) {
    if (more) {
      const fold = html("details", kind, "", section);
      html("summary", "", text, fold);
      html("pre", "", kind === "fault" ? more : withNames(more), fold);
      fold.open = kind === "fault" && step === current;
    } else if (kind === "choice") {
      const line = html("p", `choice ${tones[by]}`, "", section);
      html("i", "dot", "", line);
      line.append(`${actor(step, by)}: ${text}`);
    } else if (kind === "log") {
      html("pre", `log ${tones[by]}`, by === seat ? text : `${names[by]}: ${text}`, section);
    } else {
      html("p", kind, kind === "fault" ? text : withNames(text), section);
    }
  }
  for (const [words, drawing] of data.advice?.[step] ?? []) {
    const box = html("p", "advice", withNames(words), section);
    if (!drawing || step !== current) continue;
    const button = html("button", "", "Show it on the board", box);
    button.title = "The position before this step, with the coach's choice (C)";
    button.ariaPressed = "false";
    button.onclick = () => toggleAdvice(button, drawing);
  }
  if (step < last) return;
  html("p", "end", $("#result").textContent, section);
  for (const [out, when] of Object.entries(forfeits)) {
    if (when === last) continue;
    const words = `${names[out]} ranks last, since it forfeited in turn ${steps[when][0]}.`;
    html("button", "to-forfeit", words, section).onclick = () => goTo(when);
  }
}

function toggleAdvice(button, drawing) {
  const wanted = button.ariaPressed === "false";
  pause();
  for (const one of document.querySelectorAll(".advice button")) one.ariaPressed = wanted && one === button;
  board.show(wanted ? current - 1 : current);
  board.suggest(wanted ? drawing : "");
  $("#caption").textContent = wanted ? "Before this step, with the coach’s choice" : withNames(steps[current][3]);
}

function show(step) {
  step = Math.max(0, Math.min(step, last));
  const [turn, seat, lines, caption, sides] = steps[step];
  document.body.classList.toggle("gliding", Math.abs(step - current) === 1);
  current = step;
  board?.show(step);
  // A board made of text keeps its columns, so only the engine's own headline gets a name.
  $("#caption").textContent = board ? withNames(caption) : caption.replace(/^Turn \d+: seat .*/m, namingSeats);
  document.querySelectorAll("#sides .side").forEach((side, index) => {
    const isActing = index === seat || lines.some(([kind, by]) => kind === "choice" && by === index);
    side.classList.toggle("acting", isActing && !isOpening(step, seat));
    const isOut = forfeits[index] <= step;
    side.classList.toggle("out", isOut);
    side.querySelector(".forfeited").hidden = !isOut;
    side.querySelector(".rank").hidden = step < last;
    side.querySelector(".standing b").textContent = data.ahead[step][index];
    side.querySelector(".holdings").innerHTML = data.sides[sides[index]] ?? "";
  });
  const panel = $("#sides"), acting = $(".acting");
  if (acting) panel.scrollTop = acting.offsetTop - (panel.clientHeight - acting.offsetHeight) / 2;
  $("#story").replaceChildren();
  for (let told = step; told >= 0 && told > step - STEPS_IN_STORY; told--) addToStory(told);
  // A long log must not push the forfeit or the result out of sight.
  const news = $("#story section").querySelector(".fault, .end, .advice");
  $("#story").scrollTop = news ? news.offsetTop - $("#story").clientHeight / 2 : 0;
  $("#slider").value = step;
  moveCursor(step);
  $("#where").textContent = step ? `Turn ${turn} of ${steps[last][0]}` : "The start";
}

function pause() {
  clearTimeout(timer);
  timer = null;
  $("#play path").setAttribute("d", PLAY);
  document.body.style.setProperty("--glide", "200ms");
}

function advance() {
  const speed = Number($("#speed").value), stride = Math.ceil(speed / 16);
  const wait = (STEP_MS * stride) / speed;
  document.body.style.setProperty("--glide", `${Math.min(350, wait)}ms`);
  show(current + stride);
  if (current === last) return goTo(last);
  if (Date.now() - addressKeptAt > ADDRESS_MS) keepInAddress();
  timer = setTimeout(advance, wait);
}

function playOrPause() {
  if (timer) return goTo(current);
  if (current === last) show(0);
  $("#play path").setAttribute("d", PAUSE);
  advance();
}

function goTo(step) {
  pause();
  show(step);
  keepInAddress();
}

// The address keeps the step, so that a reload or a link comes back to it.
function keepInAddress() {
  addressKeptAt = Date.now();
  try {
    history.replaceState(null, "", `#${current}`);
  } catch {
    // A notebook's frame has no address, and Safari limits how often one may change.
  }
}

function changeSpeed(by) {
  const speed = $("#speed");
  speed.selectedIndex = Math.max(0, Math.min(speed.selectedIndex + by, speed.length - 1));
}

const turningPoints = data.turningPoints.map(([step]) => step);
const keys = {
  " ": playOrPause,
  ArrowLeft: (event) => goTo(current - (event.shiftKey ? 10 : 1)),
  ArrowRight: (event) => goTo(current + (event.shiftKey ? 10 : 1)),
  ArrowUp: () => changeSpeed(1),
  ArrowDown: () => changeSpeed(-1),
  Home: () => goTo(0),
  End: () => goTo(last),
  "[": () => goTo(turningPoints.findLast((step) => step < current) ?? 0),
  "]": () => goTo(turningPoints.find((step) => step > current) ?? last),
  c: () => $(".advice button")?.click(),
  "+": () => $("#zoom-in")?.click(),
  "-": () => $("#zoom-out")?.click(),
};
document.onkeydown = (event) => {
  const isForBrowser = (event.ctrlKey || event.altKey || event.metaKey) && !"[]".includes(event.key);
  if (isForBrowser || !keys[event.key] || (event.key === " " && event.target.matches("summary, .advice button"))) return;
  if (event.target.id === "view" && /^Arrow(Up|Down)$|^ $/.test(event.key)) return;
  event.preventDefault();
  keys[event.key](event);
};
$("#first").onclick = keys.Home;
$("#back").onclick = keys.ArrowLeft;
$("#play").onclick = playOrPause;
$("#next").onclick = keys.ArrowRight;
$("#last").onclick = keys.End;
$("#slider").max = last;
$("#slider").oninput = (event) => goTo(Number(event.target.value));

// Pointing at a seat dims the others, for whoever cannot tell them apart by colour.
document.querySelectorAll("#sides .side").forEach((side, seat) => {
  side.onpointerenter = side.onpointerleave = ({ type }) => {
    tones.forEach((tone) => document.body.classList.toggle(`dim-${tone}`, type === "pointerenter" && tone !== tones[seat]));
  };
});

if (board) addZoom(board.root);
const moveCursor = drawChart(data, goTo);
const followAddress = () => {
  pause();
  const place = location.hash.slice(1);
  show(place === "end" ? last : forfeits[place.split("forfeit-")[1]] ?? (parseInt(place) || 0));
};
window.onhashchange = followAddress;
followAddress();
