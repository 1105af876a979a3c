// The chart under the replay shows one view at a time: the win chances, who is ahead by the game's
// own measure, or a value that a bot recorded. A view has lines of [step, value], a level that they
// are drawn against, and for two sides an area on each side of that level.
function chartViews({ chances, ahead: standing, tones, steps, recorded = [] }, seatTones, measure) {
  const duel = tones.length === 2, views = [];
  const lines = (rows) => (duel ? [0] : tones.map((_, side) => side))
    .map((side) => ({ tone: tones[side], points: rows.map((row, step) => [step, row[side]]) }));
  if (chances.length) {
    views.push({ name: "Win chances", lines: lines(chances), level: duel ? 50 : 0, range: [0, 100], duel });
  }
  if (measure) {
    // A set-up would dwarf the rest, so the chart is level until every seat has had a step.
    const beginsWithRound = steps[1]?.[1] === null;
    const margins = standing.map((own, step) => {
      const row = step < tones.length && !beginsWithRound ? standing[0] : own;
      const sorted = row.toSorted((a, b) => a - b), { length } = row;
      const against = length === 1 ? 0 : duel ? row[1] : (sorted[(length - 1) >> 1] + sorted[length >> 1]) / 2;
      return row.map((value) => value - against);
    });
    views.push({ name: measure, lines: lines(margins), level: 0, duel });
  }
  for (const [key, bySeat] of recorded) {
    const own = Object.entries(bySeat).map(([seat, points]) => ({ tone: seatTones[seat], seat, points }));
    views.push({ name: `Recorded: ${key}`, lines: own, isRecorded: true });
  }
  return views;
}

function drawView({ lines, level, range, duel, isRecorded }, tones, pins, last) {
  const root = $("#chart svg"), start = range ?? (isRecorded ? [Infinity, -Infinity] : [level, level]);
  const [least, most] = lines.flatMap((line) => line.points)
    .reduce(([a, b], [, value]) => [Math.min(a, value), Math.max(b, value)], start);
  const span = most - least || Math.abs(most) || 1;
  const height = (value) => 94 - (88 * (value - least)) / span;
  const through = (points) => points.map(([step, value]) => `${step} ${height(value).toFixed(2)}`).join("L");
  root.replaceChildren();
  root.setAttribute("viewBox", `0 0 ${last} 100`);
  if (duel) {
    [Math.max, Math.min].forEach((limit, side) => {
      const own = lines[0].points.map(([step, value]) => [step, limit(value, level)]);
      svg("path", { class: `lead ${tones[side]}`, d: `M0 ${height(level)}L${through(own)}V${height(level)}z` }, root);
    });
  } else {
    for (const { tone, points } of lines) svg("path", { class: tone, d: `M${through(points)}h0` }, root);
  }
  for (const value of range ?? []) svg("path", { class: "bound", d: `M0 ${height(value)}H${last}` }, root);
  if (!isRecorded) svg("path", { class: "level", d: `M0 ${height(level)}H${last}` }, root);
  $("#range").textContent = isRecorded ? `from ${least} to ${most}` : "";
  for (const pin of pins) {
    pin.hidden = Boolean(isRecorded);
    if (!isRecorded) pin.style.top = `${height(lines[duel ? 0 : pin.side].points[pin.step][1])}%`;
  }
}

function addPins({ turningPoints, tones, steps, names }, last, goTo) {
  const signs = { mistake: "?", luck: "" };
  let numbered = 0;
  return turningPoints.map(([step, side, words, kind], index) => {
    const button = html("button", tones[side], "", $("#turning-points")), sign = signs[kind] ?? ++numbered;
    html("i", `pin ${kind}`, sign, button);
    const label = html("span", "", "", button);
    html("span", "soft", `Turn ${steps[step][0]} `, label);
    html("b", "", `${names[side]} `, label);
    label.append(words);
    button.onclick = () => goTo(step);
    const pin = html("i", `pin ${kind} ${tones[side]}`, sign, $("#chart"));
    pin.style.left = `${(100 * step) / last}%`;
    pin.classList.toggle("second", turningPoints[index - 1]?.[0] === step);
    return Object.assign(pin, { title: `${names[side]} ${words}`, step, side });
  });
}

// Draws the chart, and returns the function that moves its cursor and its reading to a step.
function drawChart(data, goTo) {
  const sides = { ...data, ...data.teams }, last = Math.max(1, data.steps.length - 1);
  const chart = $("#chart"), menu = $("#view");
  const views = chartViews(sides, data.tones, menu.dataset.measure), pins = addPins(sides, last, goTo);
  let current = 0;
  const showStep = (step) => {
    const view = views[menu.selectedIndex], reading = $("#reading");
    const say = (tone, words) => html("i", "dot", "", html("span", tone, "", reading)).after(words);
    current = step;
    $("#cursor").style.left = `${(100 * step) / last}%`;
    reading.replaceChildren();
    if (view?.range) sides.chances[step].forEach((chance, side) => say(sides.tones[side], `${Math.round(chance)}%`));
    for (const { tone, seat, points } of view?.isRecorded ? view.lines : []) {
      say(tone, `${data.names[seat]} ${points.findLast(([at]) => at <= step)?.[1] ?? "–"}`);
    }
  };
  chart.hidden = $("#chart-head").hidden = !views.length;
  if (!views.length) return showStep;
  for (const { name } of views) html("option", "", name, menu);
  menu.disabled = views.length === 1;
  menu.onchange = () => {
    drawView(views[menu.selectedIndex], sides.tones, pins, last);
    showStep(current);
  };
  menu.onchange();
  chart.onpointerdown = chart.onpointermove = (event) => {
    const { left, width } = chart.getBoundingClientRect();
    if (event.buttons === 1) goTo(event.target.step ?? Math.round(((event.clientX - left) / width) * last));
  };
  return showStep;
}
