
// This shows the screen that the server has sent, and runs the menu and the keys.
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STORY_ON_COVER = 5;

function showCover() {
  const name = screen.names[screen.mover];
  $("#cover .panel").className = `panel ${screen.tones[screen.mover] ?? "grey"}`;
  $("#cover h1").textContent = name ? `Pass to ${name}` : "The bots are playing";
  Object.assign($("#uncover"), { hidden: !name, textContent: `Show ${name}'s screen` }).focus();
  showStory($("#public-story"), screen.story.slice(-STORY_ON_COVER));
}

function showTrouble() {
  $("#trouble pre").textContent = screen.trouble;
  $("#undo-trouble").hidden = !screen.canUndo;
}

function show() {
  for (const one of document.querySelectorAll(".screen")) one.hidden = one.id !== screen.screen;
  if (screen.screen !== "game") clearGame();
  $("#preview").replaceChildren();
  if (screen.screen !== "game" && screen.screen !== "cover") closeDialogs();
  ({ "set-up": showSetUp, game: showGame, cover: showCover, trouble: showTrouble })[screen.screen]?.();
  showMenu();
}

function showMenu() {
  const { saved, noSaving = "Lift the cover first.", mover } = screen, note = $("#saved");
  $("#save-replay").disabled = $("#save-test").disabled = $("#test-turn").disabled = Boolean(noSaving);
  $("#resign").disabled = screen.screen !== "game" || mover === null;
  $("#test-turn").placeholder = screen.turn ?? "";
  note.hidden = !saved && !noSaving;
  note.replaceChildren(noSaving);
  if (!saved) return;
  const isReplay = saved.endsWith(".html");
  note.append(isReplay ? "Saved as " : "Saved. Run it with ");
  if (isReplay) Object.assign(html("a", "", saved, note), { href: "replay", target: "_blank", rel: "noopener" });
  else html("code", "", saved, note);
}

function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
}

function openDialog(id) {
  closeDialogs();
  $(`#${id}`).showModal();
  // With `autofocus`, the browser would also try it as the page loads.
  $(`#${id} [data-focused]`)?.focus();
}

async function useTool(id) {
  const tool = $(`#${id}`);
  if (tool.ariaDisabled === "true") return toast(tool.title);
  if (id !== "hint" || orders) return order(id);
  showThinking("The coach is thinking");
  await order(id);
  if (!screen.waiting) showThinking("");
}

document.addEventListener("click", ({ target }) => {
  const { opens, orders: what, closes } = target.closest("button")?.dataset ?? {};
  if (what || closes !== undefined) closeDialogs();
  if (opens) openDialog(opens);
  if (what) order(what);
});
for (const id of ["hint", "undo", "chances"]) $(`#${id}`).onclick = () => useTool(id);
$("#menu").onclick = () => openDialog("menu-dialog");
$("#again").onclick = () => order("quit");
$("#undo-trouble").onclick = () => order("undo");
$("#uncover").onclick = (event) => event.detail < 2 && order("uncover");
$("#save-replay").onclick = () => order("save-replay");
$("#save-test").onclick = () => order("save-test", { turn: Math.floor($("#test-turn").value) || null });

const toolKeys = {
  h: () => useTool("hint"),
  u: () => useTool("undo"),
  w: () => useTool("chances"),
  p: () => $("#follow-hint").click(),
  "/": () => $("#search").focus(),
  "+": () => drawn && $("#zoom-in").click(),
  "-": () => drawn && $("#zoom-out").click(),
};

function stepAmongButtons(by) {
  const stops = [...$("#choosing").querySelectorAll(".offer, #search")];
  stops.at((stops.indexOf(document.activeElement) + by) % stops.length)?.focus();
}

function pressInGame(key) {
  const focus = document.activeElement, isTyping = focus === $("#search");
  const offer = choices?.offers.find((one) => one.keys?.includes(key));
  if (key === "Escape") {
    if (!isTyping) return $("#back").click();
    if (!focus.value) focus.blur();
    focus.value = "";
    return choices && choose(choices.clicks);
  }
  if (key === "Enter") return isTyping ? focus.value.trim() && order("play", { text: choices?.enter ?? focus.value }) : take(focus.offer);
  if (key in DIRECTIONS) {
    const isOnBoard = !focus.closest("#choosing") && $("#spots .lit");
    return isOnBoard ? stepAmongSpots(DIRECTIONS[key]) : stepAmongButtons(DIRECTIONS[key][0] + DIRECTIONS[key][1]);
  }
  return offer ? take(offer) : toolKeys[key]?.();
}

// Whether the key is the game's, and not the browser's or that of whatever has the focus.
function isForGame(key, focus) {
  if (/^F[1-4]$/.test(key) || key === "Escape") return true;
  if (focus === $("#search")) return ["Enter", "ArrowDown", "ArrowUp"].includes(key);
  if (key === "Enter") return Boolean(focus.offer);
  return key in DIRECTIONS ? !focus.closest("aside, #text-board") : key.length === 1 && key !== " ";
}

document.onkeydown = (event) => {
  usesKeys = true;
  if (event.ctrlKey || event.altKey || event.metaKey || screen.screen === "closed") return;
  const focus = document.activeElement;
  const key = event.key === " " && focus.offer ? "Enter" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.repeat && key === "Enter") return event.preventDefault(); // a held key must not play on, or lift a cover
  if (key === "F12" || (key === "F10" && screen.screen !== "set-up")) {
    event.preventDefault();
    openDialog(key === "F12" ? "exit-dialog" : "menu-dialog");
  } else if (screen.screen === "game" && !$("dialog[open]") && isForGame(key, focus)) {
    event.preventDefault();
    lastQuestion.then(() => pressInGame(key)); // a quick second key waits for the first one's answer
  }
};
document.onpointerdown = () => { usesKeys = false; };

receive(await (await fetch("screen")).json());
if (screen.waiting) order("advance");
noteBusy();
