// Fits an exported SVG to the browser's width, and adds zooming, searching and tooltips.
// Names are read from attributes and written as text, never as markup.
"use strict";

const SVG = "http://www.w3.org/2000/svg";
const HTML = "http://www.w3.org/1999/xhtml";
const PADDING = 5;
const FIELD_WIDTH = 220;
const CONTROLS_HEIGHT = 28;
const LEAST_WIDTH = 280;
const LEAST_WIDTH_FOR_ONE_ROW = 760;
const CALLERS_IN_SIGHT = 2;
const SHORTEST_CULPRIT_NAME = 60;
const LEGIBLE_WIDTH = 84;
const MOST_CALLOUTS = 5;
const WIDEST_CALLOUT = 200;
const LONGEST_LINE = 6;
const COST_OF_A_ROW = 4;

const picture = document.documentElement;
const [heading, footing, body, graph, controls] = ["heading", "footing", "body", "frames", "controls"].map(byId);
const callouts = byId("callouts");
const [rulers, titles] = ["rulers", "titles"].map(byId); // Only a flame chart has them.
const fontSize = Number(picture.getAttribute("font-size"));
const pen = document.createElementNS(HTML, "canvas").getContext("2d");
const margin = graph.transform.baseVal[0].matrix.e;

// The picture as it was written. Positions of frames count in its pixels.
const { paneWidth, paneStep, panes, rootY, rowStep } = numbersOf(graph);
const firstHeight = picture.height.baseVal.value;
const rowHeight = Math.abs(rowStep);

// The callees of a node have the ids from `node` up to `end`. Shares are of each side's total.
const frames = new Map([...graph.children].map((element) => {
  const [node, end, pane, row, left, right, ...shares] = element.dataset.box.split(" ").map(Number);
  const title = element.removeChild(element.querySelector("title")).textContent;
  return [element, { element, node, end, pane, row, left, right, shares, title, ...element.dataset }];
}));

// The picture as it is now.
const now = { target: null, room: 0, paneWidth: 0, paneStep: 0 };

function byId(id) {
  return document.getElementById(id);
}

function numbersOf(element) {
  return Object.fromEntries(Object.entries(element.dataset).map(([key, value]) => [key, Number(value)]));
}

function set(element, attributes) {
  Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, value));
  return element;
}

function add(parent, namespace, name, attributes, text = "") {
  const element = set(parent.appendChild(document.createElementNS(namespace, name)), attributes);
  element.textContent = text;
  return element;
}

function fillIn(template, values) {
  return template.replace(/\{(\d)\}/g, (_, index) => values[index]);
}

// Text

function measure(text, weight = "", size = fontSize) {
  pen.font = `${weight} ${size}px sans-serif`;
  return pen.measureText(text).width;
}

function ellipsize(text, room, ...font) {
  if (measure(text, ...font) <= room) return text;
  const letters = [...text].slice(0, room / 3);
  while (letters.length > 1 && measure(`${letters.join("")}…`, ...font) > room) letters.pop();
  return letters.length > 1 ? `${letters.join("")}…` : "";
}

function wrap(text, room, ...font) {
  const lines = [];
  for (const word of text.split(" ")) {
    if (lines.length > 0 && measure(`${lines.at(-1)} ${word}`, ...font) <= room) lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return lines.map((line) => ellipsize(line, room, ...font));
}

// Frames

// A culprit gives up part of its name for its tag. Any other frame gives up its tag.
function label(frame, names, x, y, width) {
  const weight = frame.element.classList.contains("culprit") ? "bold" : "";
  const room = width - 2 * PADDING;
  const fit = (space) => names.find((name) => measure(name, weight) <= space);
  const beside = (tag) => room - measure(tag, "bold") - PADDING;
  const tags = frame.tag ? [frame.tag, frame.shortTag ?? frame.tag] : [];
  const tag = tags.find((text) => fit(beside(text)))
    ?? tags.slice(1).find((text) => weight && beside(text) >= SHORTEST_CULPRIT_NAME);
  const space = tag ? beside(tag) : room;

  add(frame.element, SVG, "text", { x: x + PADDING, y }, fit(space) ?? ellipsize(names.at(-1), space, weight));
  if (tag) add(frame.element, SVG, "text", { class: "tag", x: x + width - PADDING, y }, tag);
}

// `view` has the place of the pane's left edge in the first picture, and how much wider things are now.
function place(frame, view, row, folded = 0) {
  const cut = (x) => Math.min(Math.max((x - view.origin) * view.factor, 0), now.paneWidth);
  const [left, right] = [frame.left, frame.right].map(cut);
  // However short, what is in a chart gets a pixel.
  const isInChart = frame.right >= view.origin && left < now.paneWidth && (right > 0 || frame.left >= view.origin);
  const isShown = row >= 0 && (rulers ? isInChart : right - left >= 1);

  frame.element.setAttribute("display", isShown ? "inline" : "none");
  frame.area = null;
  if (!isShown) return -1;

  const x = frame.pane * now.paneStep + Math.round(left);
  const y = rootY + row * rowStep;
  const pixels = Math.max(Math.round(right) - Math.round(left), 1);
  const width = pixels >= 3 ? pixels - 1 : pixels;
  frame.area = { x, y, width, row };
  for (const rect of frame.element.querySelectorAll("rect")) {
    const [from, to] = rect.dataset.bar?.split(" ").map(Number).map(cut) ?? [left, right];
    const length = Math.min(Math.ceil(to - from), width);
    set(rect, rect.dataset.bar
      ? { x: x + Math.min(Math.round(from - left), width - length), y: y + rowHeight - 4, width: length }
      : { x, y, width });
  }
  frame.element.querySelectorAll("text").forEach((text) => text.remove());
  if (width > 6 * PADDING && !frame.element.classList.contains("crowd")) {
    const names = [frame.label ?? frame.name, frame.name, frame.short ?? frame.name];
    if (folded > 0) names.unshift(fillIn(controls.dataset.folded, [folded, names.at(-1)]));
    label(frame, names, x, y + rowHeight / 2 + 4, width);
  }
  return row;
}

function holds(caller, frame) {
  return caller.node <= frame.node && frame.node < caller.end;
}

// The target and its callees get the room, and its callers are folded to a few rows. Side by side, the other
// pane follows at the same scale. Returns the number of rows.
function drawGraph(target) {
  const all = [...frames.values()];
  const path = target ? all.filter((frame) => holds(frame, target)) : [];
  const widths = path.filter((frame) => frame.node === target.node).map((twin) => twin.right - twin.left);
  const factor = now.paneWidth / (target ? Math.max(...widths) : paneWidth);
  const views = [0, 1].map((pane) => ({ factor, origin: path.findLast((frame) => frame.pane === pane)?.left ?? pane * paneStep }));
  const surplus = target ? target.row - 1 - CALLERS_IN_SIGHT : 0;
  const folded = surplus > 1 ? surplus : 0;

  return 1 + all.reduce((last, frame) => {
    const isKept = !target || holds(frame, target) || holds(target, frame);
    const row = frame.row === 0 ? 0 : frame.row > folded ? frame.row - folded : -1;
    return Math.max(last, place(frame, views[frame.pane], isKept ? row : -1, row === 1 ? folded : 0));
  }, 0);
}

function overlap(first, second) {
  const end = Math.min(first.x + first.width, second.x + second.width);
  return first.row === second.row ? Math.max(0, end - Math.max(first.x, second.x)) : 0;
}

// As in the window: see fd-callouts.c.
function drawCallouts(rows) {
  const shown = [...frames.values()].filter((frame) => frame.area);
  const culprits = shown.filter((frame) => frame.element.classList.contains("culprit"))
    .sort((a, b) => b.area.width - a.area.width)
    .filter((frame, index, all) => all.findIndex((other) => other.name === frame.name) === index);
  const keptClear = culprits.map((frame) => frame.area);

  callouts.replaceChildren();
  for (const { name, short = name, pane, element, area } of culprits.slice(0, MOST_CALLOUTS).sort((a, b) => b.area.x - a.area.x)) {
    if (area.width >= Math.min(LEGIBLE_WIDTH, measure(short, "bold") + 2 * PADDING)) continue;

    const text = ellipsize(short, WIDEST_CALLOUT, "bold");
    const width = Math.ceil(measure(text, "bold")) + 2 * PADDING;
    const middle = area.x + Math.floor(area.width / 2);
    const line = (step) => ({ x: middle, width: 1, row: area.row + step });
    const isFree = (spot) => spot.x >= pane * now.paneStep && spot.x + spot.width <= pane * now.paneStep + now.paneWidth
      && spot.row < rows && !keptClear.some((other) => overlap(spot, other) > 0);
    const hanging = middle + width <= pane * now.paneStep + now.paneWidth ? middle : middle + 1 - width;
    const spots = [];
    for (let step = 0; step <= LONGEST_LINE && (step === 0 || isFree(line(step))); step++) {
      for (const x of [[area.x - 1 - width, area.x + area.width + 1], []][step] ?? [hanging]) {
        const spot = { x, width, row: area.row + step, step };
        const cost = shown.reduce((sum, frame) => sum + overlap(spot, frame.area), step * COST_OF_A_ROW);
        if (isFree(spot)) spots.push({ ...spot, cost });
      }
    }

    const [best] = spots.sort((a, b) => a.cost - b.cost);
    if (!best) continue;
    const y = area.y + best.step * rowStep;
    const stroke = element.querySelector("rect").getAttribute("fill");
    keptClear.push(best, ...Array.from({ length: best.step }, (_, step) => line(step)));
    add(callouts, SVG, "path", {
      d: `M${margin + middle + 0.5} ${area.y + (rowStep > 0 ? rowHeight - 1 : 0)}v${best.step && y - area.y - Math.sign(rowStep) * (rowHeight - 1)}`,
      stroke,
    });
    add(callouts, SVG, "rect", {
      x: margin + best.x + 0.5, y: y + 0.5, width: width - 1, height: rowHeight - 2, fill: picture.style.backgroundColor, stroke,
    });
    add(callouts, SVG, "text", { class: "culprit", x: margin + best.x + PADDING, y: y + rowHeight / 2 + 4 }, text);
  }
}

// Flame charts

function drawRuler(x, from, span) {
  const y = Number(rulers.dataset.y);
  const fill = rulers.dataset.color;
  const least = Math.max(1, span * 96 / now.paneWidth);
  const step = [1, 2, 5, 10].map((digit) => digit * 10 ** Math.floor(Math.log10(least))).find((size) => size >= least);
  const unit = Math.min(3, Math.max(0, Math.floor(Math.log10(from + span) / 3)));
  const decimals = Math.max(0, 3 * unit - Math.floor(Math.log10(step) + 1e-9));

  for (let time = Math.ceil(from / step) * step; time < from + span; time += step) {
    const offset = Math.floor((time - from) / span * now.paneWidth);
    const text = time > 0 ? `${(time / 1000 ** unit).toFixed(decimals)} ${["ns", "µs", "ms", "s"][unit]}` : "0";

    add(rulers, SVG, "rect", { x: x + offset, y: y + 4, width: 1, height: 12, fill, opacity: 0.5 });
    if (offset + measure(text) < now.paneWidth) add(rulers, SVG, "text", { x: x + offset + 4, y: y + 14, fill }, text);
  }
}

// A track's title ends in a rule that reaches the edge of its pane.
function moveTitle(mark) {
  const x = Number(mark.dataset.x ??= mark.getAttribute("x")) - margin;
  const pane = Math.floor(x / paneStep);
  const indent = x - pane * paneStep;

  set(mark, { x: margin + pane * now.paneStep + indent, display: indent < now.paneWidth ? "inline" : "none" });
  if (mark.tagName === "rect") set(mark, { width: Math.max(now.paneWidth - indent, 0) });
}

// Side by side, both panes show the same stretch of time.
function drawChart(target) {
  const left = target ? target.left - target.pane * paneStep : 0;
  const span = target ? Math.max(target.right - target.left, 0.01) : paneWidth;
  const time = (pixels) => Number(rulers.dataset.duration) * pixels / paneWidth;

  frames.forEach((frame) => place(frame, { origin: left + frame.pane * paneStep, factor: now.paneWidth / span }, frame.row));
  [...titles.children].forEach(moveTitle);
  rulers.replaceChildren();
  rulers.dataset.times.split(" ").forEach(
    (start, pane) => drawRuler(margin + pane * now.paneStep, Number(start) + time(left), time(span)));
}

// The page

// A paragraph is wrapped anew, and a drawing shrinks if it must. Returns how much taller the block has become.
function fitBlock(block, shift) {
  const { y, height } = numbersOf(block);

  if (block.dataset.text === undefined) {
    const box = block.getBBox();
    const scale = Math.min(1, now.room / Math.max(box.x + box.width - margin, 1));
    set(block, { transform: `translate(${margin * (1 - scale)} ${y * (1 - scale) + shift}) scale(${scale})` });
    return 0;
  }

  const first = block.firstElementChild;
  const size = Number(first.getAttribute("font-size"));
  const step = Math.round(rowHeight * size / fontSize);
  const lines = wrap(block.dataset.text, now.room, first.getAttribute("font-weight") ?? "", size);
  set(block, { transform: `translate(0 ${shift})` }).replaceChildren(...lines.map((line, index) => {
    const text = set(first.cloneNode(), { y: Number(first.getAttribute("y")) + index * step });
    text.textContent = line;
    return text;
  }));
  return lines.length * step - height;
}

function fitBlocks(group, shift) {
  return [...group.children].reduce((sum, block) => sum + fitBlock(block, sum), shift);
}

function fitControls(shift) {
  const isStacked = now.room < LEAST_WIDTH_FOR_ONE_ROW;

  set(controls, { transform: `translate(${margin} ${Number(controls.dataset.y) + shift})` });
  set(field.parentNode, { width: Math.min(FIELD_WIDTH, now.room - measure(controls.dataset.reset) - 2 * PADDING) });
  set(summary, isStacked ? { x: 0, y: CONTROLS_HEIGHT + 14 } : { x: FIELD_WIDTH + 12, y: 16 });
  set(reset, { x: now.room, display: now.target ? "inline" : "none" });
  return shift + (isStacked ? rowHeight : 0);
}

const firstRows = 1 + [...frames.values()].reduce(
  (last, frame) => frame.element.getAttribute("display") === "none" ? last : Math.max(last, frame.row), 0);

function draw() {
  const gap = paneStep - paneWidth;

  now.room = Math.max(Math.floor(picture.getBoundingClientRect().width), LEAST_WIDTH) - 2 * margin;
  now.paneWidth = Math.floor((now.room - gap * (panes - 1)) / panes);
  now.paneStep = now.paneWidth + gap;

  const shift = fitControls(fitBlocks(heading, 0));
  if (rulers) drawChart(now.target);
  const growth = rulers ? 0 : (drawGraph(now.target) - firstRows) * rowHeight;
  if (!rulers) drawCallouts(firstRows + growth / rowHeight);
  set(body, { transform: `translate(0 ${shift + (rowStep < 0 ? growth : 0)})` });
  set(picture, { height: firstHeight + fitBlocks(footing, shift + growth) });
}

// A scroll bar that comes or goes changes the width.
function fit() {
  const before = picture.getBoundingClientRect().width;
  draw();
  if (picture.getBoundingClientRect().width !== before) draw();
}

function zoomTo(target) {
  now.target = target?.node > 0 || (rulers && target) ? target : null;
  showTooltip(null);
  fit();
  if (controls.getBoundingClientRect().top < 0 && rowStep > 0 && !rulers) field.scrollIntoView();
}

function showTooltip(frame, event) {
  set(tooltip.parentNode, { display: frame ? "inline" : "none" });
  if (!frame) return;

  tooltip.textContent = frame.title;
  set(tooltip.parentNode, { width: Math.min(now.room, 560) });
  const { width, height } = tooltip.getBoundingClientRect();
  const page = picture.getBoundingClientRect();
  const isLow = event.clientY + 18 + height > Math.min(window.innerHeight, page.bottom);
  set(tooltip.parentNode, {
    x: Math.max(Math.min(event.clientX - page.left + 12, now.room + margin - width), 0),
    y: Math.max(event.clientY - page.top + (isLow ? -10 - height : 18), 0),
    height,
  });
}

// Searching

function matchedShares(matches) {
  const shares = [0, 0];
  let countedUntil = 0;

  for (const frame of matches.sort((a, b) => a.node - b.node)) {
    if (frame.node < countedUntil) continue;
    countedUntil = frame.end;
    frame.shares.forEach((share, side) => { shares[side] += share; });
  }
  return shares.map((share) => `${controls.dataset.partial}${(100 * share).toFixed(1)}%`);
}

function compile(pattern, flags) {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return null;
  }
}

// As in the window: see fd_search_functions(). Null if nothing matches and the pattern is not valid.
function findMatches(query) {
  const [, prefix, text] = query.match(/^(?:(lib|file):(?!:))?(.*)$/s);
  const flags = /(^|[^\\])[A-Z]/.test(text) ? "" : "i";
  const regex = compile(text, flags);
  const literal = compile(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), flags);
  const patterns = regex && !/[([+*$]/.test(text) ? [regex] : [literal, regex];

  for (const keys of { lib: [["library"]], file: [["file"]] }[prefix] ?? [["name"], ["library", "file"]]) {
    for (const pattern of patterns) {
      const matches = [...frames.values()].filter(
        (frame) => frame.node > 0 && keys.some((key) => frame[key] && pattern?.test(frame[key])));
      if (matches.length > 0) return matches;
    }
  }
  return regex && [];
}

function search(query) {
  const matches = query ? findMatches(query) : [];
  const found = new Set(matches);

  frames.forEach((frame) => frame.element.classList.toggle("match", found.has(frame)));
  graph.classList.toggle("searching", Boolean(query && matches));
  if (!matches) summary.textContent = controls.dataset.invalid;
  else summary.textContent = query ? fillIn(controls.dataset.matched, matchedShares(matches)) : controls.dataset.hint;
}

// Setting up

const field = add(add(controls, SVG, "foreignObject", { height: 24 }), HTML, "input", {
  id: "search", type: "search", placeholder: controls.dataset.placeholder, "aria-label": controls.dataset.placeholder,
  value: controls.dataset.search,
  style: `width: 100%; height: 100%; box-sizing: border-box; font: ${fontSize}px sans-serif; color: ${picture.getAttribute("fill")};
          background: none; border: 1px solid #8888; border-radius: 6px; padding: 0 8px`,
});
const summary = add(controls, SVG, "text", { id: "summary" });
const reset = add(controls, SVG, "text", { id: "reset", class: "button", "text-anchor": "end", y: 16 }, controls.dataset.reset);
const tooltip = add(add(picture, SVG, "foreignObject", { display: "none", "pointer-events": "none" }), HTML, "div", {
  id: "tooltip", role: "tooltip",
  style: `width: fit-content; padding: 6px 10px; border-radius: 6px; background: #28282c; color: white;
          line-height: 1.5; white-space: pre-wrap; overflow-wrap: anywhere`,
});

for (const block of heading.querySelectorAll("[data-frame]")) {
  const twins = [...frames.values()].filter((frame) => frame.node === Number(block.dataset.frame));
  const widest = twins.sort((a, b) => (b.right - b.left) - (a.right - a.left))[0];

  block.classList.toggle("finding", Boolean(widest));
  if (widest) block.addEventListener("click", () => zoomTo(widest));
}
graph.addEventListener("click", (event) => zoomTo(frames.get(event.target.closest(".frame"))));
graph.addEventListener("mousemove", (event) => showTooltip(frames.get(event.target.closest(".frame")), event));
graph.addEventListener("mouseleave", () => showTooltip(null));
reset.addEventListener("click", () => zoomTo(null));
field.addEventListener("input", () => search(field.value));
window.addEventListener("resize", fit);
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target !== field) zoomTo(null);
  if (event.key === "f" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    field.focus();
  }
});

picture.removeAttribute("viewBox");
picture.style.removeProperty("height");
set(picture, { width: "100%" });
search(field.value);
fit();
