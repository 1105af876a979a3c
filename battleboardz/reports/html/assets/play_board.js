
// The board in play: the viewer's own drawing, under the places that the server says can be clicked.
const DRAG_PX = 8, FIDDLY_PX = 18, ROOMY_PX = 28;
let zoomOnce = null, drawn = null, spots = null, lights = null, ground = "", lastFrames = "";

// Each screen has two frames, of which the first is nearly always what is drawn already.
class LiveBoard extends Board {
  // Takes over the layers of the last screen's board, and each of its shapes that is still there.
  follow(last) {
    const { layers, under, over, suggested } = last, spare = new Map();
    Object.assign(this, { layers, under, over, suggested });
    last.nodes.forEach((node, slot) => {
      const key = node && `${last.x[slot]} ${last.y[slot]} ${node.look.markup}`;
      if (spare.has(key)) node.remove();
      else if (node) spare.set(key, node);
    });
    for (const [slot, look, x, y] of this.changes(0)) {
      const key = `${x} ${y} ${this.looks[look].markup}`, node = spare.get(key);
      if (spare.delete(key)) this.nodes[slot] = Object.assign(node, { look: this.looks[look] });
    }
    for (const node of spare.values()) node.remove();
  }
}

function drawBoard(data) {
  if (data.ground !== ground) { // otherwise the zoom stays as it is
    ground = data.ground;
    $("#window").innerHTML = ground;
    const root = $("#window .board");
    root.setAttribute("role", "group");
    svg("g", { id: "pieces" }, root);
    spots = svg("g", { id: "spots" }, root);
    zoomOnce = addZoom(root);
    root.ondblclick = null; // two quick clicks are two choices
    listenToClicks(root);
    $("#game").classList.toggle("wide", root.viewBox.baseVal.width > 1.25 * root.viewBox.baseVal.height);
    $("#legend").innerHTML = data.legend;
    drawn = null;
    lastFrames = "";
  }
  if (lastFrames === (lastFrames = JSON.stringify(data.frames))) return;
  const last = drawn;
  drawn = new LiveBoard(last ? svg("g") : $("#pieces"), data.frames, data.lineWidth);
  if (last) drawn.follow(last);
  else drawn.under.before(lights = svg("g", { id: "lights" })); // beneath the tokens, to hide no number
  drawn.show(0);
  drawn.show(1);
}

function clearBoard() {
  $("#window").replaceChildren();
  $("#game").classList.remove("wide");
  drawn = spots = lights = null;
  ground = "";
}

function listenToClicks(root) {
  let pressed = null;
  root.addEventListener("pointerdown", (event) => { pressed = event; });
  root.addEventListener("click", (event) => {
    if (!choices || (pressed && Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) > DRAG_PX)) return;
    const offer = event.target.closest(".spot")?.offer;
    if (offer) return take(offer);
    if (!choices.anywhere) return choices.back && choose([]);
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(root.getScreenCTM().inverse());
    take({ action: choices.anywhere.replace("{x}", x.toFixed(2)).replace("{y}", y.toFixed(2)) });
  });
}

function outline({ x, y, size, kind }, className, parent) {
  const node = svg("g", { class: `${className} on-${kind}`, transform: `translate(${x} ${y}) scale(${size})` }, parent);
  const half = kind === "square" ? 0.47 : 0.5;
  svg("rect", { x: -half, y: -half, width: 2 * half, height: 2 * half, rx: kind === "square" ? 0.08 : half }, node);
  return node;
}

// A spot is invisible and takes the clicks. Its light lies lower, and shows where it is.
function addSpot(offer) {
  const spot = Object.assign(outline(offer.place, offer.quiet ? "spot" : "spot lit", spots), { offer });
  spot.dataset.at = `${offer.place.x},${offer.place.y}`;
  if (offer.quiet) return;
  const light = offer.light = outline(offer.place, `light ${offer.tone}`, lights);
  const words = [offer.title, offer.note].filter(Boolean).join(": ");
  for (const [name, value] of Object.entries({ role: "button", tabindex: -1, "aria-label": words })) spot.setAttribute(name, value);
  spot.onpointerover = spot.onfocus = (event) => {
    event.stopPropagation();
    light.classList.add("meant");
    Object.assign($("#pointed"), { hidden: false, textContent: words });
  };
  spot.onpointerout = spot.onblur = () => light.classList.remove("meant");
}

// The first piece picked on a fine board brings the board closer. After that the zoom is the person's.
function zoomIfFiddly(place) {
  const pixels = spots.getScreenCTM().a; // in one of the board's units
  if (pixels < FIDDLY_PX && spots.matches(".fine *")) zoomOnce?.(ROOMY_PX / pixels, place);
  zoomOnce = null;
}

function drawSpots() {
  if (!spots) return;
  spots.replaceChildren();
  lights.replaceChildren();
  $("#pointed").hidden = true;
  $("#window").classList.toggle("anywhere", Boolean(choices?.anywhere));
  $("#window").classList.toggle("choosing", Boolean(choices?.back || screen.hint));
  if (!choices) return;
  for (const place of choices.picked) outline(place, "picked", lights);
  if (choices.picked.length) zoomIfFiddly(choices.picked[0]);
  const placed = choices.offers.filter((offer) => offer.place && offer.clicks);
  // A small piece beside a large one must stay on top, and so must whatever is lit.
  placed.sort((a, b) => Boolean(b.quiet) - Boolean(a.quiet) || b.place.size - a.place.size).forEach(addSpot);
  for (const { badge, place, tone } of placed.filter((offer) => offer.badge)) {
    const scale = drawn.lineWidth * 0.23, transform = `translate(${place.x} ${place.y - place.size * 0.48}) scale(${scale})`;
    const node = svg("g", { class: `badge ${tone}`, transform }, spots), width = 9.5 * badge.length + 8;
    svg("rect", { x: -width / 2, y: -10, width, height: 20, rx: 10 }, node);
    svg("text", {}, node).textContent = badge;
  }
  spots.querySelector(".lit")?.setAttribute("tabindex", 0);
}

// An arrow key goes to the nearest lit place in its direction.
function stepAmongSpots([dx, dy]) {
  const lit = [...(spots?.querySelectorAll(".lit") ?? [])], here = document.activeElement.offer?.place;
  const from = here ?? choices?.picked.at(-1);
  if (!from) return lit[0]?.focus();
  const cost = ({ offer: { place } }) => {
    const along = (place.x - from.x) * dx + (place.y - from.y) * dy, across = (place.x - from.x) * dy - (place.y - from.y) * dx;
    return along > 0 ? along + 2 * Math.abs(across) : Infinity;
  };
  const [nearest] = lit.filter((spot) => cost(spot) < Infinity).sort((a, b) => cost(a) - cost(b));
  (nearest ?? (here ? null : lit[0]))?.focus();
}
