
// The board in play: the viewer's own drawing, under the places that the server says can be clicked.
const DRAG_PX = 8, FIDDLY_PX = 18, ROOMY_PX = 28;
let zoomOnce = null, drawn = null, spots = null, lights = null, ground = "", lastFrames = "";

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
    lastFrames = "";
  }
  $("#legend").innerHTML = data.legend;
  if (lastFrames === (lastFrames = JSON.stringify(data.frames))) return;
  $("#pieces").replaceChildren();
  drawn = new Board($("#pieces"), data.frames, data.lineWidth);
  lights = svg("g", { id: "lights" }); // beneath the tokens, where a light hides no number
  drawn.under.before(lights);
  drawn.show(0);
  $("#pieces").getBoundingClientRect(); // so that the pieces glide from where they were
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
  placed.sort((a, b) => Boolean(b.quiet) - Boolean(a.quiet)).forEach(addSpot);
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
