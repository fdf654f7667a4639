"use strict";
// Users' text enters the page only as text nodes and attribute values, never as markup.
const PAGE = 10;
const byId = (id) => document.getElementById(id);
const scored = JSON.parse(byId("scored").textContent);
const shared = JSON.parse(byId("shared").textContent);

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// Offsets count code points, and JavaScript's strings do not.
function slicer(text) {
  if (!/[\ud800-\udfff]/.test(text)) return (start, end) => text.slice(start, end);
  const characters = Array.from(text);
  return (start, end) => characters.slice(start, end).join("");
}

// A mark is {start, end, colour, style, title, note}. Marks may overlap; a loud one shows on top.
function article(heading, text, marks) {
  const slice = slicer(text);
  const edges = [...new Set([0, ...marks.flatMap((m) => [m.start, m.end])])].sort((a, b) => a - b);
  const waiting = [...marks].sort((a, b) => b.start - a.start);
  const body = element("p");
  let open = [];
  edges.forEach((start, at) => {
    const end = edges[at + 1];
    open = open.filter((mark) => mark.end > start);
    while (waiting.at(-1)?.start === start) open.push(waiting.pop());
    if (!open.length) return body.append(slice(start, end));
    const top = open.find((m) => m.loud && m.style !== "underlined") ?? open.find((m) => m.loud) ?? open[0];
    const styles = open.filter((mark) => mark.colour === top.colour).map((mark) => mark.style);
    const piece = element("span", slice(start, end), [top.colour, ...styles].join(" "));
    piece.title = [...new Set(open.map((mark) => mark.title))].join("\n");
    body.append(piece);
    for (const mark of open.filter((m) => m.note && m.end === end)) {
      body.appendChild(element("span", "", mark.colour)).dataset.note = mark.note;
    }
  });
  const whole = element("article");
  whole.append(element("h3", heading), body);
  return whole;
}

function errorMarks(outcome, slice, loud) {
  const [kind, gold, predicted, confidence] = outcome;
  const said = (span) => (span ? `${slice(span[0], span[1])} (${span[2]})` : "nothing");
  const sure = confidence === null ? "" : `, confidence ${confidence}`;
  const title = `${kind}: gold ${said(gold)}, predicted ${said(predicted)}${sure}`;
  const colour = loud || kind === "right" ? kind.split(" ").at(-1) : "hidden-error";
  const marks = [[gold, "underlined"], [predicted, "shaded"]]
    .filter(([span]) => span)
    .map(([[start, end], style]) => ({ start, end, colour, style, title, loud }));
  const type = (gold ?? predicted)[2];
  const note = kind === "wrong type" ? `${type}, not ${predicted[2]}` : `${colour} ${type}`;
  if (loud) marks.reduce((a, b) => (a.end > b.end ? a : b)).note = note;
  return marks;
}

let matching = [];
function filter() {
  const kinds = [...document.querySelectorAll("#filters input:checked")].map((box) => box.value);
  const type = byId("type").value;
  const words = byId("search").value.trim().toLowerCase();
  matching = scored.flatMap((text) => {
    const slice = words && text.id.toLowerCase() !== words ? slicer(text.text) : null;
    const errors = text.outcomes.filter(([kind, gold, predicted]) => {
      const spans = [gold, predicted].filter(Boolean);
      return kinds.includes(kind)
        && (!type || spans.some((span) => span[2] === type))
        && (!slice || spans.some(([start, end]) => slice(start, end).toLowerCase().includes(words)));
    });
    return errors.length ? [{ text, errors: new Set(errors) }] : [];
  });
  const total = matching.reduce((sum, { errors }) => sum + errors.size, 0);
  byId("found").textContent = `errors: ${total}, texts: ${matching.length}`;
  byId("texts").replaceChildren();
  showMore();
}

function showMore() {
  const shown = byId("texts").childElementCount;
  for (const { text, errors } of matching.slice(shown, shown + PAGE)) {
    const slice = slicer(text.text);
    const marks = text.outcomes.flatMap((outcome) => errorMarks(outcome, slice, errors.has(outcome)));
    byId("texts").append(article(text.id, text.text, marks));
  }
  byId("more").hidden = shown + PAGE >= matching.length;
}

function showReadings() {
  const { text, readings } = shared[byId("shared-text").selectedIndex];
  const votes = new Map();
  for (const key of readings.flatMap(([, spans]) => spans.map(String))) votes.set(key, (votes.get(key) ?? 0) + 1);
  byId("readings").replaceChildren(...readings.map(([who, spans]) => article(who, text, spans.map((span) => {
    const [start, end, type] = span;
    const count = votes.get(String(span));
    const loud = count < readings.length;
    const title = `${type}: ${count} of ${readings.length} annotators`;
    return { start, end, title, loud, colour: loud ? "boundary" : "right", style: "shaded underlined", note: loud && type };
  }))));
}

byId("filters").addEventListener("input", filter);
byId("more").addEventListener("click", showMore);
filter();
if (shared.length) {
  for (const text of shared) byId("shared-text").add(new Option(`${text.id} (${text.disputed} disputed)`));
  byId("shared-text").addEventListener("change", showReadings);
  showReadings();
}
