
// The chart shows who is ahead: the margin between two seats, or else each seat against the median.
function drawChart({ ahead: standing, tones, turningPoints, steps, names }, goTo) {
  // A set-up would dwarf the rest, so the chart is level until every seat has had a step.
  const beginsWithRound = steps[1]?.[1] === null;
  const ahead = standing.map((row, step) => (step < tones.length && !beginsWithRound ? standing[0] : row));
  const chart = $("#chart"), root = $("#chart svg"), last = Math.max(1, ahead.length - 1);
  const duel = tones.length === 2;
  const medians = ahead.map((row) => {
    if (row.length === 1) return 0; // a seat that plays alone is shown against nothing
    const sorted = row.toSorted((a, b) => a - b);
    return (sorted[(row.length - 1) >> 1] + sorted[row.length >> 1]) / 2;
  });
  const series = duel ? [ahead.map(([a, b]) => a - b)] : tones.map((_, seat) => ahead.map((row, step) => row[seat] - medians[step]));
  let [low, high] = series.flat().reduce(([a, b], value) => [Math.min(a, value), Math.max(b, value)], [0, 0]);
  const span = high - low || 1;
  low -= span * 0.08;
  high += span * 0.35;
  const height = (value) => (100 * (high - value)) / (high - low);
  const through = (values) => values.map((value, step) => `${step} ${height(value).toFixed(2)}`).join("L");
  root.setAttribute("viewBox", `0 0 ${last} 100`);
  if (duel) {
    [Math.max, Math.min].forEach((side, seat) => {
      const d = `M0 ${height(0)}L${through(series[0].map((value) => side(value, 0)))}V${height(0)}z`;
      svg("path", { class: `lead ${tones[seat]}`, d }, root);
    });
  } else {
    series.forEach((values, seat) => svg("path", { class: tones[seat], d: `M${through(values)}` }, root));
  }
  svg("path", { class: "level", d: `M0 ${height(0)}H${last}` }, root);

  turningPoints.forEach(([step, seat, words], index) => {
    const button = html("button", tones[seat], "", $("#turning-points"));
    html("i", "pin", index + 1, button);
    const label = html("span", "", "", button);
    html("span", "soft", `Turn ${steps[step][0]} `, label);
    html("b", "", `${names[seat]} `, label);
    label.append(words);
    button.onclick = () => goTo(step);
    const pin = html("i", `pin ${tones[seat]}`, index + 1, chart);
    pin.title = `${names[seat]} ${words}`;
    pin.step = step;
    pin.style.left = `${(100 * step) / last}%`;
    pin.style.top = `${height(series[duel ? 0 : seat][step])}%`;
  });

  const pointedAt = (event) => {
    const { left, width } = chart.getBoundingClientRect();
    return event.target.step ?? Math.round(((event.clientX - left) / width) * last);
  };
  chart.onpointerdown = chart.onpointermove = (event) => {
    if (event.buttons === 1) goTo(pointedAt(event));
  };
}
