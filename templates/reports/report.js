// The table of students. Rows are made a page at a time, and text only ever goes in as textContent.
"use strict";
const PAGE = 200;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const statuses = JSON.parse(byId("statuses").textContent);
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const collator = new Intl.Collator(undefined, { numeric: true });
const students = data.students.map(([name, label, code, kind, score, percent, submitted, note, link, answers, isLate]) => ({
  name, code, kind, score, percent, submitted, note, link, answers,
  label: label === name ? "" : label,
  status: isLate && kind !== "late" ? `${statuses.late}, ${statuses[kind].toLowerCase()}` : statuses[kind],
  rounded: percent === null ? "–" : `${Math.round(percent)}%`,
}));
let found = [];
let shown = 0;

function filled(template, values) {
  const row = byId(template).content.firstElementChild.cloneNode(true);
  for (const place of row.querySelectorAll("[data-show]")) place.textContent = values[place.dataset.show];
  return row;
}

function answerRow(index) {
  const [field, typed, key, verdict, mistake, note, ...earnedAndMost] = data.answers[index];
  const points = earnedAndMost.map((value) => Number((value + 1e-9).toFixed(2))).join(" / ");
  const row = filled("answer", { field, label: data.labels[field], typed, key, verdict, mistake, note, points });
  row.querySelector(".tag").classList.add(verdict);
  return row;
}

function paperRow(student) {
  const row = filled("paper", student);
  row.querySelector("tbody").append(...student.answers.map(answerRow));
  row.querySelector(student.answers.length ? ".none" : "table").remove();
  const link = row.querySelector("a");
  if (student.link) link.href = encodeURI(student.link);
  else link.remove();
  return row;
}

function studentRow(student) {
  const row = filled("student", student);
  const button = row.querySelector("button");
  row.querySelector(".tag").classList.add(student.kind);
  row.addEventListener("click", () => {
    const wasOpen = button.getAttribute("aria-expanded") === "true";
    button.setAttribute("aria-expanded", !wasOpen);
    if (wasOpen) row.nextElementSibling.remove();
    else row.after(paperRow(student));
  });
  return row;
}

function showMore() {
  const rows = found.slice(shown, shown + PAGE).map(studentRow);
  byId("rows").append(...rows);
  shown += rows.length;
  byId("more").hidden = shown === found.length;
  byId("shown").textContent = `Showing ${shown.toLocaleString("en")} of ${found.length.toLocaleString("en")}`;
  return rows;
}

function refresh() {
  const words = folded(byId("find").value).split(/\s+/).filter(Boolean);
  const text = (s) => (s.text ??= folded([s.name, s.label, s.code, s.status].join(" ")));
  found = students.filter((student) => words.every((word) => text(student).includes(word)));
  shown = 0;
  byId("rows").replaceChildren();
  showMore();
}

function sortBy(button) {
  const header = button.parentElement;
  const key = button.dataset.sort;
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of header.parentElement.children) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const isEmpty = (student) => student[key] === null || student[key] === "";
  const compare = key === "percent" ? (a, b) => a - b : collator.compare;
  students.sort((a, b) => isEmpty(a) - isEmpty(b) || sign * compare(a[key], b[key]));
  refresh();
}

const sorters = document.querySelectorAll("[data-sort]");
for (const button of sorters) button.addEventListener("click", () => sortBy(button));
byId("find").addEventListener("input", refresh);
byId("more").addEventListener("click", () => showMore()[0].querySelector("button").focus());
sortBy(sorters[0]);
