// Zooming and searching in an exported SVG. Names are read from attributes and written as text, never as markup.
"use strict";

const SVG = "http://www.w3.org/2000/svg";
const HTML = "http://www.w3.org/1999/xhtml";
const PADDING = 5;
const FIELD_WIDTH = 220;
const FONT = `${document.documentElement.getAttribute("font-size")}px sans-serif`;

const graph = document.getElementById("frames");
const controls = document.getElementById("controls");
const rulers = document.getElementById("rulers"); // Only a flame chart has them.
const paneWidth = Number(graph.dataset.paneWidth);
const paneStep = Number(graph.dataset.paneStep);
const ruler = document.createElementNS(HTML, "canvas").getContext("2d");

const picture = document.documentElement;
const margin = graph.transform.baseVal[0].matrix.e;
const leastHeight = picture.height.baseVal.value;

// The callees of a node have the ids from `node` up to `end`. Shares are of each side's total.
const frames = new Map([...graph.children].map((element) => {
  const [node, end, pane, left, right, ...shares] = element.dataset.box.split(" ").map(Number);
  return [element, { element, node, end, pane, left, right, shares, ...element.dataset }];
}));

function add(parent, namespace, name, attributes, text = "") {
  const element = parent.appendChild(document.createElementNS(namespace, name));
  Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, value));
  element.textContent = text;
  return element;
}

function measure(text, weight = "") {
  ruler.font = `${weight} ${FONT}`;
  return ruler.measureText(text).width;
}

function ellipsize(text, room) {
  const letters = [...text].slice(0, room / 3);
  while (letters.length > 1 && measure(`${letters.join("")}…`) > room) letters.pop();
  return letters.length > 1 ? `${letters.join("")}…` : "";
}

function label(frame, x, width) {
  const box = frame.element.querySelector("rect");
  const y = box.y.baseVal.value + box.height.baseVal.value / 2 + 4.5;
  const room = width - 2 * PADDING;
  const names = [frame.name, frame.short ?? frame.name];
  const fit = (space) => names.find((name) => measure(name) <= space);
  const beside = frame.tag && fit(room - measure(frame.tag, "bold") - 2 * PADDING);

  add(frame.element, SVG, "text", { x: x + PADDING, y }, beside || fit(room) || ellipsize(names[1], room));
  if (beside) add(frame.element, SVG, "text", { class: "tag", x: x + width - PADDING, y }, frame.tag);
}

function place(frame, origin, factor) {
  const [left, right] = [frame.left, frame.right].map((x) => Math.min(Math.max((x - origin) * factor, 0), paneWidth));
  // However short, what is in a chart gets a pixel.
  const isShown = rulers ? frame.right >= origin && left < paneWidth && (right > 0 || frame.left >= origin) : right - left >= 1;

  frame.element.setAttribute("display", isShown ? "inline" : "none");
  if (!isShown) return;

  const x = frame.pane * paneStep + Math.round(left);
  const pixels = Math.max(Math.round(right) - Math.round(left), 1);
  const width = pixels >= 3 ? pixels - 1 : pixels;
  for (const rect of frame.element.querySelectorAll("rect")) {
    rect.setAttribute("x", x);
    rect.setAttribute("width", Math.ceil(width * (rect.dataset.part ?? 1)));
  }
  frame.element.querySelectorAll("text").forEach((text) => text.remove());
  if (width > 6 * PADDING && !frame.element.classList.contains("crowd")) label(frame, x, width);
}

function drawRuler(x, from, span) {
  const y = Number(rulers.dataset.y);
  const fill = rulers.dataset.color;
  const least = Math.max(1, span * 96 / paneWidth);
  const step = [1, 2, 5, 10].map((digit) => digit * 10 ** Math.floor(Math.log10(least))).find((size) => size >= least);
  const unit = Math.min(3, Math.max(0, Math.floor(Math.log10(from + span) / 3)));
  const decimals = Math.max(0, 3 * unit - Math.floor(Math.log10(step) + 1e-9));

  for (let time = Math.ceil(from / step) * step; time < from + span; time += step) {
    const offset = Math.floor((time - from) / span * paneWidth);
    const text = time > 0 ? `${(time / 1000 ** unit).toFixed(decimals)} ${["ns", "µs", "ms", "s"][unit]}` : "0";

    add(rulers, SVG, "rect", { x: x + offset, y: y + 4, width: 1, height: 12, fill, opacity: 0.5 });
    if (offset + measure(text) < paneWidth) add(rulers, SVG, "text", { x: x + offset + 4, y: y + 14, fill }, text);
  }
}

// Side by side, both panes show the same stretch of time.
function zoomInTime(target) {
  const left = target ? target.left - target.pane * paneStep : 0;
  const factor = target ? paneWidth / Math.max(target.right - target.left, 0.01) : 1;
  const duration = Number(rulers.dataset.duration);

  frames.forEach((frame) => place(frame, left + frame.pane * paneStep, factor));
  rulers.replaceChildren();
  rulers.dataset.times.split(" ").forEach(
    (time, pane) => drawRuler(margin + pane * paneStep, Number(time) + duration * left / paneWidth, duration / factor));
  return factor;
}

// Where the frame begins in a pane, or would if that side had it: within its callers, after all before it.
function startOf(target, pane) {
  const earlier = [...frames.values()].filter((frame) => frame.pane === pane && frame.node <= target.node);
  return earlier.reduce((x, frame) => Math.max(x, frame.end > target.node ? frame.left : frame.right), pane * paneStep);
}

// Side by side, the other pane follows to the same place at the same scale.
function zoomInGraph(target) {
  const twins = [...frames.values()].filter((frame) => frame.node === target?.node);
  const factor = target ? paneWidth / Math.max(...twins.map((twin) => twin.right - twin.left)) : 1;
  const origins = [0, 1].map((pane) => target ? startOf(target, pane) : pane * paneStep);

  frames.forEach((frame) => place(frame, origins[frame.pane], factor));
  return factor;
}

// The first and last row that have a frame in sight.
function measureRows() {
  return [...frames.keys()]
    .filter((element) => element.getAttribute("display") !== "none")
    .map((element) => element.querySelector("rect").y.baseVal.value)
    .reduce(([top, bottom], y) => [Math.min(top, y), Math.max(bottom, y)], [Infinity, -Infinity]);
}

const [firstTop, firstBottom] = measureRows();

// A zoom can reveal frames that are deeper than the picture has room for.
function makeRoom() {
  const [top, bottom] = measureRows();
  const above = Math.max(firstTop - top, 0);
  const extra = above + Math.max(bottom - firstBottom, 0);

  graph.setAttribute("transform", `translate(${margin} ${above})`);
  document.getElementById("footing").setAttribute("transform", `translate(0 ${extra})`);
  picture.setAttribute("height", leastHeight + extra);
  picture.setAttribute("viewBox", `0 0 ${picture.width.baseVal.value} ${leastHeight + extra}`);
}

function zoomTo(target) {
  const factor = rulers ? zoomInTime(target) : zoomInGraph(target);

  if (!rulers) makeRoom();
  reset.setAttribute("display", factor > 1 ? "inline" : "none");
}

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

function search(pattern) {
  let regex = null;
  try {
    regex = pattern ? new RegExp(pattern, /(^|[^\\])[A-Z]/.test(pattern) ? "" : "i") : null;
  } catch {
    summary.textContent = controls.dataset.invalid;
    return;
  }
  const matches = [...frames.values()].filter(
    (frame) => frame.element.classList.toggle("match", frame.node > 0 && Boolean(regex?.test(frame.name))));
  const shares = matchedShares(matches);

  graph.classList.toggle("searching", regex !== null);
  summary.textContent = regex ? controls.dataset.matched.replace(/\{(\d)\}/g, (_, side) => shares[side]) : controls.dataset.hint;
}

const field = add(add(controls, SVG, "foreignObject", { width: FIELD_WIDTH, height: 24 }), HTML, "input", {
  id: "search", type: "search", placeholder: controls.dataset.placeholder, "aria-label": controls.dataset.placeholder,
  value: controls.dataset.search, style: `width: 100%; height: 100%; box-sizing: border-box; font: ${FONT}`,
});
const summaryPlace = controls.dataset.stacked ? { x: 0, y: 42 } : { x: FIELD_WIDTH + 12, y: 16 };
const summary = add(controls, SVG, "text", { id: "summary", ...summaryPlace });
const reset = add(controls, SVG, "text", {
  id: "reset", class: "button", display: "none", "text-anchor": "end", y: 16,
  x: picture.width.baseVal.value - 2 * margin,
}, controls.dataset.reset);

graph.addEventListener("click", (event) => zoomTo(frames.get(event.target.closest(".frame"))));
reset.addEventListener("click", () => zoomTo(null));
field.addEventListener("input", () => search(field.value));
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target !== field) zoomTo(null);
  if (event.key === "f" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    field.focus();
  }
});
search(field.value);
