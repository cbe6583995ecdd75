"use strict";

const FIRST_PAGE = 10;
const NEXT_PAGE = 200;
const FACETS = ["action", "severity", "rule", "pool", "cluster", "status"];
const UNSET = { severity: "no severity", pool: "in no pool", cluster: "files", status: "no status" };

const form = document.getElementById("filters");
const fields = form.elements;
const output = form.querySelector("output");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

const groups = all(".group").map((element) => ({
  element,
  more: element.querySelector(".more"),
  limit: FIRST_PAGE,
  findings: all("li", element).map((row) => {
    const facts = { ...element.dataset, ...row.dataset };
    const text = [facts.rule, facts.title, facts.action, facts.severity, row.textContent].join(" ").toLowerCase();
    return { ...facts, row, text, isPast: element.classList.contains("past") };
  }),
}));
const findings = groups.flatMap((group) => group.findings);
const cleanPools = all("#clean-pools li").map((pool) => pool.dataset);
const sources = all("[data-source]").map(({ dataset }) => ({ cluster: dataset.source, isUnread: "unread" in dataset }));

// The address holds the filter, so that reload, Back and a link all mean the same. The controls only show it.
function currentFilter() {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries([...given].filter(([name]) => name === "search" || FACETS.includes(name)));
}

let wasTyping = false;

function setFilter(filter, isTyping = false) {
  // A word that is being typed is one step of the history.
  history[isTyping && wasTyping ? "replaceState" : "pushState"](null, "", `#${new URLSearchParams(filter)}`);
  wasTyping = isTyping;
  showFilter();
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
    fields[facet].hidden = !value && fields[facet].length < 3;
  }
  for (const group of groups) group.limit = FIRST_PAGE;
  render(filter);
}

// Rows past a group's limit are hidden on screen only, so a printout has every match.
function render(filter) {
  const words = (filter.search ?? "").toLowerCase().split(/\s+/);
  const chosen = FACETS.filter((facet) => facet in filter);
  const matches = (finding) =>
    chosen.every((facet) => finding[facet] === filter[facet]) && words.every((word) => finding.text.includes(word));
  for (const group of groups) {
    let count = 0;
    for (const finding of group.findings) {
      finding.row.hidden = !matches(finding);
      finding.row.classList.toggle("paged", !finding.row.hidden && ++count > group.limit);
    }
    const rest = count - group.limit;
    group.element.hidden = count === 0;
    group.element.querySelector(".share").textContent = count < group.findings.length ? `${count} of ` : "";
    group.more.hidden = rest <= 0;
    group.more.textContent = rest > NEXT_PAGE ? `Show ${NEXT_PAGE} of ${rest} more` : `Show ${rest} more`;
  }
  document.body.classList.toggle("filtered", Object.keys(filter).length > 0);
  output.textContent = describe(filter);
}

function describe(filter) {
  const open = findings.filter((finding) => !finding.isPast);
  const shown = findings.filter((finding) => !finding.row.hidden);
  const shownOpen = shown.filter((finding) => !finding.isPast).length;
  let text = `${shownOpen} of ${open.length} match`;
  if (shown.length > shownOpen) text += `, and ${shown.length - shownOpen} from the baseline`;
  const terms = Object.entries(filter).map(([name, value]) => `${name}: ${label(name, value)}`);
  if (terms.length > 0) text += ` (${terms.join(", ")})`;
  return shownOpen === 0 && terms.length > 0 ? `${text}. ${whyNone(filter)}`.trim() : text;
}

// A clean pool, a misspelt one and an unread cluster all match nothing.
function whyNone(filter) {
  const inCluster = (thing) => !("cluster" in filter) || thing.cluster === filter.cluster;
  const unread = sources.filter((source) => source.isUnread && inCluster(source)).map((source) => source.cluster);
  const caveat = unread.length > 0 ? `Nothing is known about ${unread.join(", ")}.` : "";
  const name = (filter.pool ?? filter.search ?? "").trim().toLowerCase();
  const isNamed = (thing) => inCluster(thing) && thing.pool.toLowerCase() === name;
  if (!name || findings.some((finding) => !finding.isPast && isNamed(finding))) return caveat;
  if (cleanPools.some(isNamed)) return `The pool ${name} was read, and nothing was found in it. ${caveat}`;
  return `No pool named ${name} was read. ${caveat}`;
}

function fillMenus() {
  for (const facet of FACETS) {
    const known = [...findings, ...cleanPools, ...sources].map((thing) => thing[facet]);
    const values = [...new Set(known)].filter((value) => value !== undefined);
    if (facet !== "action" && facet !== "severity") values.sort();
    for (const value of values) offer(facet, value);
  }
  form.addEventListener("input", ({ target }) => {
    const filter = currentFilter();
    if (target.value === "") delete filter[target.name];
    else filter[target.name] = target === fields.search ? target.value : target.value.slice(1);
    setFilter(filter, target === fields.search);
  });
  form.addEventListener("reset", (event) => {
    event.preventDefault();
    setFilter({});
  });
  form.addEventListener("submit", (event) => event.preventDefault());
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
  }
}

// The whole map is one stop of the Tab key, and the arrow keys move within it.
function steerHeatMap(map) {
  let current = map.querySelector("button");
  current.tabIndex = 0;
  map.closest(".scroll").tabIndex = -1;
  const enter = (button) => {
    current.tabIndex = -1;
    current = button;
    current.tabIndex = 0;
  };
  map.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const cell = current.parentElement;
    const isVertical = event.key === "ArrowUp" || event.key === "ArrowDown";
    const line = isVertical ? all(`tr > :nth-child(${cell.cellIndex + 1}) button`, map) : all("button", cell.parentElement);
    enter(line[line.indexOf(current) + step] ?? current);
    current.focus();
  });
  map.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (!button) return;
    enter(button);
    const { pool, cluster } = button.closest("tr").dataset;
    const { rule, action } = groups[button.dataset.group]?.element.dataset ?? {};
    setFilter({ ...currentFilter(), pool, ...(sources.length > 1 && { cluster }), ...(rule && { rule, action }) });
    document.getElementById("findings").scrollIntoView();
    output.focus({ preventScroll: true });
  });
}

// Following a link to a section would put its name in the filter's place.
document.querySelector("nav").addEventListener("click", (event) => {
  if (!event.target.hash) return;
  event.preventDefault();
  const section = document.querySelector(event.target.hash);
  section.scrollIntoView();
  section.focus({ preventScroll: true });
});

fillMenus();
pageGroups();
all("#heat tbody").forEach(steerHeatMap);
for (const event of ["popstate", "pageshow"]) {
  addEventListener(event, () => {
    wasTyping = false;
    showFilter();
  });
}
form.hidden = findings.length + cleanPools.length === 0;
showFilter();
