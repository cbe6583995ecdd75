"use strict";

const FIRST_PAGE = 10;
const NEXT_PAGE = 200;
const FACETS = ["action", "severity", "rule", "pool", "cluster", "status"];
const UNSET = { severity: "no severity", pool: "in no pool", cluster: "files", status: "no status" };

const form = document.getElementById("filters");
const fields = form.elements;

const groups = [...document.querySelectorAll(".group")].map((element) => ({
  element,
  more: element.querySelector(".more"),
  limit: FIRST_PAGE,
  findings: [...element.querySelectorAll("li")].map((row) => ({
    ...element.dataset,
    ...row.dataset,
    row,
    text: `${element.dataset.rule} ${row.textContent}`.toLowerCase(),
  })),
}));
const findings = groups.flatMap((group) => group.findings);

// The prefix tells the empty pool name from "all pools".
const optionValue = (value) => `=${value}`;

function currentFilter() {
  const words = fields.search.value.toLowerCase().split(/\s+/);
  const chosen = FACETS.filter((facet) => fields[facet].value).map((facet) => [facet, fields[facet].value]);
  return (finding) =>
    chosen.every(([facet, value]) => optionValue(finding[facet]) === value) &&
    words.every((word) => finding.text.includes(word));
}

// Rows past a group's limit are hidden on screen only, so a printout has every match.
function render() {
  const matches = currentFilter();
  let total = 0;
  for (const group of groups) {
    let count = 0;
    for (const finding of group.findings) {
      finding.row.hidden = !matches(finding);
      finding.row.classList.toggle("paged", !finding.row.hidden && ++count > group.limit);
    }
    const rest = count - group.limit;
    group.element.hidden = count === 0;
    group.more.hidden = rest <= 0;
    group.more.textContent = rest > NEXT_PAGE ? `Show ${NEXT_PAGE} of ${rest} more` : `Show ${rest} more`;
    total += count;
  }
  form.querySelector("output").textContent = `${total} of ${findings.length} match`;
}

function refilter(choice) {
  if (choice) {
    fields.search.value = "";
    for (const facet of FACETS) {
      fields[facet].value = facet in choice ? optionValue(choice[facet]) : "";
    }
  }
  for (const group of groups) group.limit = FIRST_PAGE;
  render();
}

for (const facet of FACETS) {
  const values = [...new Set(findings.map((finding) => finding[facet]))];
  if (facet !== "action" && facet !== "severity") values.sort();
  for (const value of values) fields[facet].add(new Option(value || UNSET[facet], optionValue(value)));
}

for (const group of groups) {
  group.more.addEventListener("click", () => {
    group.limit += NEXT_PAGE;
    render();
  });
}

form.addEventListener("input", () => refilter());
form.addEventListener("reset", () => refilter({}));
form.addEventListener("submit", (event) => event.preventDefault());

document.querySelector("#heat tbody").addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  refilter({ ...button.closest("tr").dataset, ...groups[button.dataset.group]?.element.dataset });
  document.getElementById("findings").scrollIntoView();
});

form.hidden = false;
render();
