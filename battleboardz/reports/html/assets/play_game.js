
// The panels beside the board. Names, logs and a game's words are only ever set as text.
const FOLD_ABOVE = 6;
const PRIVATE_PANELS = ["#text-board", "#caption", "#pointed", "#legend", "#sides", "#story", "#log", "#offers", "#list", "#trail", "#advice b", "#advice small"];
const hasKeyboard = matchMedia("(pointer: fine)").matches;
let choices = null, usesKeys = false;

function clearGame() {
  choices = null;
  clearBoard();
  for (const panel of PRIVATE_PANELS) $(panel).replaceChildren();
  $("#search").value = "";
}

function showGame() {
  const { board, result, hint, names, toMove, mover } = screen;
  $("#game").classList.toggle("pictured", Boolean(board));
  if (board) drawBoard(board);
  else clearBoard();
  $("#text-board").textContent = board ? "" : screen.caption;
  $("#caption").textContent = board ? screen.caption : "";
  $("#status").replaceChildren(`Turn ${screen.turn} · `);
  if (!result) html("i", `dot ${screen.tones[toMove]}`, "", $("#status"));
  html("b", "", result ? result.words : `${names[toMove]} to play`, $("#status"));
  if (screen.helpTaken) html("small", "", ` · ${screen.helpTaken}`, $("#status"));

  showTool("#hint", screen.noHints || (mover === null ? "It is not your turn." : ""));
  showTool("#undo", screen.canUndo && !screen.waiting ? "" : "There is nothing to take back now.");
  showTool("#chances", screen.noChances);
  $("#chances").ariaPressed = screen.showsChances;
  showThinking(screen.waiting ? `${names[toMove]} is thinking` : "");
  $("#result").hidden = !result;
  if (result) {
    $("#result h2").textContent = result.words;
    const help = screen.helpTaken ? `, with ${screen.helpTaken}` : "";
    $("#result p").textContent = `Ended by: ${result.reason}. Played on seed ${result.seed}${help}.`;
    const fault = screen.story.findLast(([kind]) => kind === "fault");
    Object.assign($("#last-fault"), { hidden: !fault, textContent: fault?.[3] ?? "" });
  }
  $("#advice").hidden = !hint;
  drawn?.suggest(hint?.markup ?? "");
  if (hint) {
    $("#advice span").textContent = `${hint.coach} would play`;
    $("#advice b").textContent = hint.actions.length > 4 ? `these ${hint.actions.length} orders` : hint.actions.join(", then ");
    $("#advice small").textContent = hint.actions.length > 4 ? hint.actions.join("; ") : hint.note;
  }
  showSeats();
  showStory($("#story"), screen.story);
  showLog();
  $("#search").value = "";
  showChoices(screen);
  if (result && usesKeys && !$("dialog[open]")) $("#again").focus();
}

// A tool that is off can still be pressed, and then says why.
function showTool(selector, whyNot) {
  Object.assign($(selector), { ariaDisabled: Boolean(whyNot), title: whyNot });
}

function showThinking(words) {
  $("#thinking").hidden = !words;
  $("#thinking span").textContent = words;
}

function showSeats() {
  $("#sides").replaceChildren();
  screen.seats.forEach((seat, index) => {
    const side = html("div", `side ${screen.tones[index]}`, "", $("#sides")), line = html("p", "", "", side);
    side.classList.toggle("acting", index === screen.toMove);
    side.classList.toggle("out", seat.isOut);
    html("b", "", screen.names[index], line);
    html("small", "soft", `seat ${index}${seat.isPerson ? "" : ", bot"}`, line);
    if (seat.isOut) html("span", "forfeited", "forfeited", line);
    if (seat.rank && screen.seats.length > 1) html("span", "rank", `rank ${seat.rank}`, line);
    if (seat.standing) {
      const standing = html("span", "standing", "", line);
      html("small", "soft", `${seat.measure} `, standing);
      html("b", "", seat.standing, standing);
    }
    html("div", "holdings", "", side).innerHTML = seat.holdings;
    if (seat.chance) {
      const chance = html("div", "chance", "", side);
      html("i", "", "", html("span", "", "", chance)).style.width = `${100 * seat.chance[0]}%`;
      html("b", "", `${seat.chance[1]} to win`, chance);
    }
  });
}

// The newest turn comes first, with what a seat did in a row under one heading.
function showStory(panel, story) {
  const sections = [];
  for (const [kind, turn, seat, text, more] of story) {
    const last = sections.at(-1), isUndo = kind === "undo";
    if (!last || last.turn !== turn || last.seat !== seat || last.isUndo !== isUndo) sections.push({ turn, seat, isUndo, lines: [] });
    sections.at(-1).lines.push({ kind, text, more });
  }
  panel.replaceChildren();
  if (!sections.length && panel.id === "story") html("p", "soft", "Each turn will be told here.", html("section", "", "", panel));
  for (const { turn, seat, isUndo, lines } of sections.reverse()) {
    const section = html("section", screen.tones[seat] ?? "grey", "", panel);
    if (!isUndo) {
      const heading = html("h3", "", "", section);
      html("i", "dot", "", heading);
      heading.append(`Turn ${turn}: ${screen.names[seat] ?? "the result"}`);
    }
    let earlier = section;
    if (lines.length > FOLD_ABOVE) html("summary", "", `${lines.length - 2} earlier actions`, earlier = html("details", "", "", section));
    lines.forEach(({ kind, text, more }, index) => {
      const line = html("p", kind, text.replace(/(\(-?\d+,) (?=-?\d)/g, "$1\u00a0"), index < lines.length - 2 ? earlier : section);
      if (more) html("pre", "", more, line);
    });
  }
  panel.scrollTop = 0;
}

function showLog() {
  const { lines, isWithheld } = screen.log, panel = $("#log");
  panel.hidden = !lines.length && !isWithheld;
  panel.replaceChildren();
  html("h3", "", "The bot's log", panel);
  if (isWithheld) html("p", "soft", "It could give away what is hidden, so it is shown when the game is over.", panel);
  const isShared = new Set(lines.map(([seat]) => seat)).size > 1;
  for (const [seat, text] of lines) html("pre", screen.tones[seat], isShared ? `${screen.names[seat]}: ${text}` : text, panel);
  panel.scrollTop = panel.scrollHeight;
}

function choose(clicks) {
  if (!orders) ask("choices", { clicks, text: $("#search").value }, showChoices);
}

function take(offer) {
  if (offer.action) return order("play", { text: offer.action });
  if (!offer.clicks) return toast(`${offer.label}: ${offer.note}.`);
  $("#search").value = "";
  choose(offer.clicks);
}

function addOffer(parent, offer) {
  const button = html("button", `offer ${offer.tone ?? "grey"}`, "", parent), heading = html("span", "", "", button);
  html("b", "", offer.label, heading);
  for (const key of offer.keys ?? []) html("kbd", "", key.toUpperCase(), heading);
  if (offer.note) html("small", "", offer.note, button);
  if (offer.about) html("small", "soft", offer.about, button);
  button.ariaDisabled = !offer.clicks && !offer.action;
  button.onclick = (event) => event.detail < 2 && take(offer);
  button.onpointerenter = button.onfocus = () => offer.light?.classList.add("meant");
  button.onpointerleave = button.onblur = () => offer.light?.classList.remove("meant");
}

function showChoices(reply) {
  choices = reply.choices;
  $("#choosing").hidden = !choices;
  $("#offers").replaceChildren();
  $("#list").replaceChildren();
  drawSpots();
  if (!choices) return;
  $("#trail").textContent = choices.trail.join(" › ") || screen.names[screen.mover];
  $("#prompt").textContent = choices.prompt + (choices.anywhere ? ", or click any point" : "");
  Object.assign($("#explanation"), { textContent: choices.explanation, hidden: !choices.explanation });
  $("#back").hidden = !choices.back;
  const labelled = $("#search").value.trim() ? [] : choices.offers.filter((offer) => offer.label);
  for (const offer of labelled) addOffer($("#offers"), offer);
  $("#offers").classList.toggle("wide", labelled.some((offer) => offer.about));
  for (const entry of choices.list ?? []) addOffer($("#list"), entry);
  $("#list").classList.toggle("short", (choices.list ?? []).every(({ label, note }) => label.length < 9 && !note));
  const rest = choices.list ? choices.count - choices.list.length : 0;
  if (rest) html("p", "soft", `${rest.toLocaleString()} more: type or click to narrow them.`, $("#list"));
  if (choices.list && !choices.count) html("p", "soft", "No legal action has that text.", $("#list"));
  $("#controls").scrollTop = 0;
  if (document.activeElement === $("#search") || $("dialog[open]")) return;
  if (hasKeyboard && !choices.offers.length) $("#search").focus({ preventScroll: true });
  else if (usesKeys && !$("#spots .lit")) $("#offers [aria-disabled=false]")?.focus();
}

$("#search").oninput = () => choices && choose(choices.clicks);
$("#back").onclick = () => choices?.back && choose(choices.back);
$("#follow-hint").onclick = () => screen.hint && order("follow-hint");
