// The board applies each step's changes, forwards and backwards. Its markup comes ready escaped.
const $ = (selector) => document.querySelector(selector);

function svg(tag, attributes = {}, parent = null) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  parent?.append(node);
  return node;
}

function html(tag, className, text, parent) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

class Board {
  constructor(root, frames, lineWidth) {
    Object.assign(this, { root, frames, lineWidth, step: -1, nodes: [], starts: [0] });
    for (const count of frames.counts) this.starts.push(this.starts.at(-1) + count);
    this.looks = frames.looks.map(([layer, markup, size, value]) => ({ layer, markup, size, value }));
    [this.look, this.x, this.y] = [0, 0, 0].map(() => new Float64Array(frames.slots));
    const group = (name = "") => svg("g", { class: name }, root);
    this.layers = [group(), group(), group(), group()];
    this.under = group("traces");
    this.layers.push(group(), group());
    this.over = group("traces");
    this.suggested = group("suggestion");
  }

  // Draws a coach's choice, from suggestion.py, until another step is shown.
  suggest(markup) {
    this.suggested.innerHTML = markup;
  }

  *changes(step) {
    const [slots, looks, xs, ys] = this.frames.changes;
    for (let slot = 0, i = this.starts[step]; i < this.starts[step + 1]; i++) {
      slot += slots[i];
      yield [slot, looks[i], xs[i], ys[i]];
    }
  }

  show(step) {
    const touched = new Set();
    while (this.step !== step) {
      const sign = step > this.step ? 1 : -1;
      for (const [slot, look, x, y] of this.changes(sign > 0 ? this.step + 1 : this.step)) {
        this.look[slot] += sign * look;
        this.x[slot] += sign * x;
        this.y[slot] += sign * y;
        touched.add(slot);
      }
      this.step += sign;
    }
    for (const slot of [...touched].sort((a, b) => a - b)) this.place(slot);
    this.under.replaceChildren();
    this.over.replaceChildren();
    this.suggested.replaceChildren();
    if (step) for (const change of this.changes(step)) this.trace(...change);
  }

  place(slot) {
    let node = this.nodes[slot];
    if (!this.look[slot]) {
      node?.remove();
      this.nodes[slot] = null;
      return;
    }
    const look = this.looks[this.look[slot]];
    if (!node) {
      node = this.nodes[slot] = svg("g", look.size ? { class: "moves" } : {});
      this.layers[look.layer].append(node);
    }
    if (node.look !== look) node.innerHTML = look.markup;
    node.look = look;
    const { unit } = this.frames;
    node.style.transform = `translate(${this.x[slot] / unit}px, ${this.y[slot] / unit}px)`;
  }

  // Draws what this step did to a token: where it came from, that it has gone, what it lost or gained.
  trace(slot, lookChange, dx, dy) {
    const { lineWidth, frames: { unit } } = this;
    const was = this.looks[this.look[slot] - lookChange], now = this.looks[this.look[slot]];
    if (!was.size) return;
    const x = this.x[slot] / unit, y = this.y[slot] / unit;
    if (!now.size) {
      const ghost = svg("g", { transform: `translate(${x} ${y})` }, this.under), r = was.size / 4;
      svg("g", { class: "ghost" }, ghost).innerHTML = was.markup;
      const d = `M${-r} ${-r}L${r} ${r}M${r} ${-r}L${-r} ${r}`;
      svg("path", { class: "cross red", d, "stroke-width": lineWidth * 1.2 }, ghost);
      return;
    }
    if (Math.hypot(dx, dy) / unit > now.size / 2) {
      const tone = this.nodes[slot].firstChild.classList[1];
      const trail = svg("g", { class: `trail ${tone}`, "stroke-width": lineWidth }, this.under);
      const [cx, cy] = [x - dx / unit, y - dy / unit];
      svg("path", { d: `M${cx} ${cy}L${x} ${y}` }, trail);
      svg("circle", { cx, cy, r: lineWidth / 2 }, trail);
    }
    const change = was.value === null || now.value === null ? 0 : now.value - was.value;
    if (change) {
      const transform = `translate(${x + now.size * 0.25} ${y + now.size * 0.05}) scale(${lineWidth * 0.27})`;
      const text = svg("text", { class: `change ${change < 0 ? "red" : "green"}`, transform }, this.over);
      text.textContent = `${change < 0 ? "−" : "+"}${+Math.abs(change).toFixed(2)}`;
    }
  }
}

// The board zooms by buttons, double click, or Ctrl with the wheel (which is also a touchpad's pinch).
function addZoom(root) {
  const box = root.viewBox.baseVal;
  const whole = { x: box.x, y: box.y, width: box.width, height: box.height };
  const under = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(root.getScreenCTM().inverse());
  const moveTo = (x, y) => {
    box.x = Math.max(whole.x, Math.min(x, whole.x + whole.width - box.width));
    box.y = Math.max(whole.y, Math.min(y, whole.y + whole.height - box.height));
  };
  const zoom = (factor, about = { x: box.x + box.width / 2, y: box.y + box.height / 2 }) => {
    const width = Math.max(whole.width / 8, Math.min(box.width / factor, whole.width));
    const ratio = width / box.width;
    box.width = width;
    box.height *= ratio;
    moveTo(about.x - (about.x - box.x) * ratio, about.y - (about.y - box.y) * ratio);
    root.classList.toggle("zoomed", width < whole.width);
  };
  let dragFrom = null;
  $("#zoom-in").onclick = () => zoom(1.6);
  $("#zoom-out").onclick = () => zoom(1 / 1.6);
  root.ondblclick = (event) => zoom(2, under(event));
  root.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(Math.exp(-event.deltaY / 200), under(event));
  }, { passive: false });
  root.onpointerdown = (event) => { dragFrom = under(event); };
  root.onpointerup = root.onpointerleave = () => { dragFrom = null; };
  root.onpointermove = (event) => {
    if (dragFrom) moveTo(box.x + dragFrom.x - under(event).x, box.y + dragFrom.y - under(event).y);
  };
  // A touch screen shows no tooltips, so the title of what is pointed at is shown on the page.
  root.onpointerover = (event) => {
    const title = event.target.closest(".token, .area")?.querySelector("title")?.textContent;
    Object.assign($("#pointed"), { hidden: !title, textContent: title ?? "" });
  };
  root.onmouseleave = () => { $("#pointed").hidden = true; };
  return zoom;
}
