
// The set-up screen edits a form, which the server previews and checks.
let form = null;

function showSetUp() {
  form = structuredClone(screen.form);
  $("#about").textContent = screen.about;
  $("#seat-fields").replaceChildren();
  $("#option-fields").replaceChildren();
  form.seats.forEach(addSeatField);
  screen.options.forEach(addOptionField);
  showStarters();
  showPreview(screen);
  $("#start").focus({ preventScroll: true });
}

const playerName = (seat, index) => seat.name.trim() || (seat.player ? screen.players[seat.player] : `Player ${index + 1}`);

function addSeatField(seat, index) {
  const row = html("div", "seat-field", "", $("#seat-fields"));
  const name = Object.assign(html("input", "", "", row), { value: seat.name, maxLength: 40, ariaLabel: `Name ${index + 1}` });
  const player = Object.assign(html("select", "", "", row), { ariaLabel: `Player ${index + 1}` });
  for (const one of screen.players) html("option", "", one, player);
  player.selectedIndex = seat.player;
  const team = screen.teams.findIndex((seats) => seats.includes(index));
  if (team >= 0) html("small", "soft", `team ${team + 1}`, row);
  name.oninput = player.onchange = () => {
    Object.assign(seat, { name: name.value, player: player.selectedIndex });
    name.placeholder = playerName({ ...seat, name: "" }, index);
    showStarters();
  };
  name.placeholder = playerName({ ...seat, name: "" }, index);
}

function showStarters() {
  const starters = [[null, "At random"], ...form.seats.map((seat, index) => [index, playerName(seat, index)])];
  $("#first").hidden = form.seats.length < 2;
  addSegments($("#first .segments"), "first", starters, form.first, (first) => { form.first = first; });
}

function addSegments(parent, name, entries, chosen, onPick) {
  parent.replaceChildren();
  for (const [value, words] of entries) {
    const label = html("label", "", "", parent);
    Object.assign(html("input", "", "", label), { type: "radio", name, checked: value === chosen, onchange: () => onPick(value) });
    html("span", "", words, label);
  }
}

function addOptionField({ name, label, help, choices, low, high }) {
  const field = html("fieldset", "", "", $("#option-fields")), value = form.options[name];
  const set = (picked) => {
    form.options[name] = picked;
    ask("preview", { form }, showPreview, showSetUpError);
  };
  html("legend", "", label, field);
  if (choices.length || typeof value === "boolean") {
    const words = (choice) => String(choice).replaceAll("_", " ").replace(/^./, (letter) => letter.toUpperCase());
    const entries = choices.length ? choices.map((choice) => [choice, words(choice)]) : [[false, "No"], [true, "Yes"]];
    addSegments(html("div", "segments", "", field), `option ${name}`, entries, value, set);
  } else {
    field.className = "number";
    const input = Object.assign(html("input", "", "", field), { type: "number", value, min: low ?? "", max: high ?? "", step: "any", ariaLabel: label });
    input.onchange = () => set(input.value === "" ? "" : Number(input.value));
  }
  html("small", "soft", help, field);
}

function showSetUpError(words) {
  Object.assign($("#set-up-error"), { textContent: words, hidden: !words });
}

function showPreview({ preview }) {
  showSetUpError("");
  $("#preview").hidden = !preview;
  $("#preview").innerHTML = preview ? preview.ground + preview.legend : "";
  if (preview) new Board($("#preview .board"), preview.frames, preview.lineWidth).show(1);
  if (preview?.isExample) html("p", "soft", "This is an example: your game is dealt when it starts.", $("#preview"));
}

$("#set-up").onsubmit = (event) => {
  event.preventDefault();
  order("start", { form }, showSetUpError);
};
