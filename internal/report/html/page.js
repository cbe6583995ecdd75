"use strict";

const FIRST_PAGE = 10;
const NEXT_PAGE = 200;
const FACETS = ["action", "severity", "rule", "pool", "cluster", "status"];
const UNSET = { severity: "no severity", pool: "in no pool", cluster: "files", status: "open" };

const list = document.getElementById("findings");
const form = document.getElementById("filters");
const note = document.getElementById("filter-note");
const fields = form.elements;
const output = form.querySelector("output");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// A row is an open finding, an exempted one, one of the baseline, or an effect. Its kind says which.
const groups = all(".group").map((element) => ({
  element,
  more: element.querySelector(".more"),
  limit: FIRST_PAGE,
  rows: all("li", element).map((item) => {
    const facts = { ...element.dataset, ...item.dataset };
    const text = [facts.rule, facts.title, facts.action, facts.severity, facts.status, item.textContent].join(" ").toLowerCase();
    return { ...facts, item, text };
  }),
}));
const rows = groups.flatMap((group) => group.rows);
const quietPools = all("#clean-pools li").map((pool) => pool.dataset);
const exemptions = all("#exemptions [data-pool]").map((entry) => entry.dataset);
const sources = all("[data-source]").map(({ dataset }) => ({ cluster: dataset.source, isUnread: "unread" in dataset }));
const poolNames = new Set([...rows, ...quietPools].map((thing) => thing.pool).filter(Boolean));

// The address holds the filter, so that reload, Back and a link all mean the same. The controls only show it.
function currentFilter() {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries([...given].filter(([name]) => name === "search" || FACETS.includes(name)));
}

// A run of typing is one step of the history, and so is a run of erasing.
let lastEdit = "";

function editOf(before, after) {
  if (after.startsWith(before)) return "typing";
  return before.startsWith(after) ? "erasing" : "replacing";
}

function setFilter(filter, edit = "") {
  const address = `#${new URLSearchParams(filter)}`;
  const isSame = address === `#${new URLSearchParams(currentFilter())}`;
  history[isSame || (edit && edit === lastEdit) ? "replaceState" : "pushState"](null, "", address);
  lastEdit = edit === "replacing" ? "typing" : edit;
  showFilter();
  list.scrollIntoView();
}

// The prefix tells the empty pool name from "all pools".
const optionValue = (value) => `=${value}`;
const label = (facet, value) => value || UNSET[facet] || "none";

function offer(facet, value) {
  fields[facet].add(new Option(label(facet, value), optionValue(value)));
}

function showFilter() {
  const filter = currentFilter();
  if (fields.search.value !== (filter.search ?? "")) fields.search.value = filter.search ?? "";
  for (const facet of FACETS) {
    const value = facet in filter ? optionValue(filter[facet]) : "";
    // A link may come from another day's report.
    if (![...fields[facet].options].some((option) => option.value === value)) offer(facet, filter[facet]);
    fields[facet].value = value;
    fields[facet].hidden = !value && fields[facet].length < 3 && fields[facet] !== document.activeElement;
  }
  for (const group of groups) group.limit = FIRST_PAGE;
  render(filter);
}

const searchOf = (filter) => (filter.search ?? "").trim().toLowerCase();

// A pool's exact name means that pool, and not every name that contains it.
function matcher(filter) {
  const search = searchOf(filter);
  const words = search.split(/\s+/);
  const chosen = FACETS.filter((facet) => facet in filter);
  const isFound = poolNames.has(search)
    ? (row) => row.pool === search || row.name === search
    : (row) => words.every((word) => row.text.includes(word));
  return (row) => chosen.every((facet) => row[facet] === filter[facet]) && isFound(row);
}

// Rows past a group's limit are hidden on screen only, so a printout has every match.
function render(filter) {
  const matches = matcher(filter);
  for (const group of groups) {
    let count = 0;
    for (const row of group.rows) {
      row.item.hidden = !matches(row);
      row.item.classList.toggle("paged", !row.item.hidden && ++count > group.limit);
    }
    const rest = count - group.limit;
    group.element.hidden = count === 0;
    group.element.querySelector(".share").textContent = count < group.rows.length ? `${count} of ` : "";
    group.more.hidden = rest <= 0;
    group.more.textContent = rest > NEXT_PAGE ? `Show ${NEXT_PAGE} of ${rest} more` : `Show ${rest} more`;
  }
  const terms = Object.entries(filter).map(([name, value]) => `${name}: ${label(name, value)}`).join(", ");
  document.body.classList.toggle("filtered", terms !== "");
  note.hidden = terms === "";
  note.querySelector("span").textContent = `It shows only ${terms}.`;
  output.textContent = terms ? `${tally()} (${terms})${explain(filter)}` : rows.length > 0 ? tally() : "";
  renderHeatMap();
}

function tally() {
  const shown = (kind) => rows.filter((row) => row.kind === kind && !row.item.hidden).length;
  const open = rows.filter((row) => row.kind === "open").length;
  const parts = [open > 0 ? `${shown("open")} of ${open} match` : "No open findings"];
  if (shown("effect") > 0) parts.push(counted(shown("effect"), "effect"));
  if (shown("exempted") > 0) parts.push(`${shown("exempted")} exempted`);
  if (shown("baseline") > 0) parts.push(`${shown("baseline")} from the baseline`);
  return parts.join(", and ");
}

// A clean pool, a misspelt one and an unread cluster all match nothing.
function explain(filter) {
  const inCluster = (thing) => !("cluster" in filter) || thing.cluster === filter.cluster;
  const unread = sources.filter((source) => source.isUnread && inCluster(source)).map((source) => source.cluster);
  const sentences = [];
  if (rows.every((row) => row.item.hidden)) sentences.push(whyNone(filter, inCluster));
  if (unread.length > 0 && rows.every((row) => row.kind !== "open" || row.item.hidden)) {
    sentences.push(`Nothing is known about ${unread.join(", ")}.`);
  }
  const text = sentences.join(" ").trim();
  return text && `. ${text}`;
}

function whyNone(filter, inCluster) {
  const name = filter.pool ?? searchOf(filter);
  const isNamed = (thing) => inCluster(thing) && thing.pool === name;
  if (!name || rows.some(isNamed)) return "";
  const quiet = quietPools.filter(isNamed);
  if (quiet.length === 0) return "pool" in filter ? `No pool named ${name} was read.` : "Nothing that is listed fits this search.";
  const doubt = exemptions.some(isNamed) ? "an exemption names it" : quiet.find((pool) => pool.doubt)?.doubt;
  return doubt ? `No finding is listed for the pool ${name}, but ${doubt}.` : `The pool ${name} was read, and nothing was found in it.`;
}

function renderHeatMap() {
  const cellOf = (thing, column) => JSON.stringify([thing.cluster, thing.pool, String(column)]);
  const counts = new Map();
  groups.forEach((group, column) => {
    for (const row of group.rows.filter((row) => !row.item.hidden)) {
      counts.set(cellOf(row, column), (counts.get(cellOf(row, column)) ?? 0) + 1);
    }
  });
  for (const line of all("#heat tbody tr")) {
    let total = 0;
    for (const button of all("td button", line)) {
      const count = counts.get(cellOf(line.dataset, button.dataset.group)) ?? 0;
      button.textContent = count;
      button.hidden = count === 0;
      total += count;
    }
    line.querySelector(".sum").textContent = total;
    line.hidden = total === 0;
  }
  const buttons = shownButtons("#heat button");
  for (const map of all("#heat")) map.hidden = buttons.length === 0;
  makeTabStop(buttons.find((button) => button.tabIndex === 0) ?? buttons[0]);
}

const shownButtons = (selector, within) => all(selector, within).filter((button) => !button.hidden && !button.closest("tr").hidden);

// The whole map is one stop of the Tab key, and the arrow keys move within it.
function makeTabStop(button) {
  for (const earlier of all("#heat button[tabindex='0']")) earlier.tabIndex = -1;
  if (button) button.tabIndex = 0;
}

function steerHeatMap(map) {
  map.closest(".scroll").tabIndex = -1;
  map.addEventListener("focusin", ({ target }) => {
    makeTabStop(target);
    // The headings stick, and the browser takes what lies under them for visible.
    if (target.matches(":focus-visible")) target.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
  map.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    const cell = event.target.parentElement;
    const isVertical = event.key === "ArrowUp" || event.key === "ArrowDown";
    const line = isVertical ? shownButtons(`tr > :nth-child(${cell.cellIndex + 1}) button`, map) : shownButtons("button", cell.parentElement);
    line[line.indexOf(event.target) + step]?.focus();
  });
  map.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (!button) return;
    const filter = currentFilter();
    // With a pool, these come from the cell that was chosen before.
    if ("pool" in filter) {
      delete filter.rule;
      delete filter.action;
    }
    const { pool, cluster } = button.closest("tr").dataset;
    const { rule, action } = groups[button.dataset.group]?.element.dataset ?? {};
    setFilter({ ...filter, pool, ...(sources.length > 1 && { cluster }), ...(rule && { rule, action }) });
    output.focus({ preventScroll: true });
  });
}

function fillMenus() {
  for (const facet of FACETS) {
    const known = [...rows, ...quietPools, ...sources].map((thing) => thing[facet]);
    const values = [...new Set(known)].filter((value) => value !== undefined);
    if (facet !== "action" && facet !== "severity") values.sort();
    for (const value of values) offer(facet, value);
  }
  form.addEventListener("input", ({ target }) => {
    const filter = currentFilter();
    const edit = target === fields.search ? editOf(filter.search ?? "", target.value) : "";
    if (target.value === "") delete filter[target.name];
    else filter[target.name] = target === fields.search ? target.value : target.value.slice(1);
    setFilter(filter, edit);
  });
  form.addEventListener("reset", (event) => {
    event.preventDefault();
    setFilter({});
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  fields.search.addEventListener("change", () => (lastEdit = ""));
}

function pageGroups() {
  for (const group of groups) {
    group.more.addEventListener("click", () => {
      const next = group.element.querySelector("li.paged");
      group.limit += NEXT_PAGE;
      render(currentFilter());
      next.tabIndex = -1;
      next.focus();
    });
    // The filters stick to the top, and must not cover what has the focus.
    group.element.addEventListener("focusin", ({ target }) => {
      const covered = form.getBoundingClientRect().bottom - target.getBoundingClientRect().top;
      if (covered > 0 && !target.matches(":active")) scrollBy(0, -covered - 4);
    });
  }
}

// Following a link to a section would put its name in the filter's place.
function followLink(event) {
  event.preventDefault();
  const section = document.querySelector(event.currentTarget.hash);
  if (section.querySelector("li[hidden]") && section !== list) setFilter({});
  section.scrollIntoView();
  section.focus({ preventScroll: true });
}

fillMenus();
pageGroups();
all("#heat tbody").forEach(steerHeatMap);
for (const link of all("a")) link.addEventListener("click", followLink);
for (const event of ["popstate", "pageshow"]) {
  addEventListener(event, () => {
    lastEdit = "";
    showFilter();
  });
}
form.hidden = rows.length + quietPools.length === 0;
showFilter();
