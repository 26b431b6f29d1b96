// The table of students. Rows are made a page at a time, and text only ever goes in as textContent.
"use strict";
const PAGE = 200;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const statuses = JSON.parse(byId("statuses").textContent);
// Letters that are not a plain one under an accent, and the longer spellings of those that have two: Müller, Mueller.
const PLAIN = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ŧ: "t", ı: "i", ŋ: "n", ə: "e", ɛ: "e", ɔ: "o", ɓ: "b", ɗ: "d", ƙ: "k", ß: "ss", æ: "ae", œ: "oe", þ: "th", ς: "σ" };
const LONGER = { ä: "ae", ö: "oe", ü: "ue", ø: "oe", å: "aa", đ: "dj" };
const respelled = (text, letters) => text.toLowerCase().replace(/[^ -~]/g, (letter) => letters[letter] ?? letter);
const folded = (text) => respelled(text.replace(/['`´‘’ʻʼ]/g, "").normalize("NFKD"), PLAIN).replace(/[\p{M}\p{Cf}]/gu, "");
// "Berg, Zoë" and "Z. Berg <zoe@example.edu>" are words in any order. A dot inside an address stays.
const wordsOf = (text) => folded(text).split(/\.?(?:[\s\p{Pd},;"“”<>()、،]|$)/u).filter(Boolean);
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

function showMore(count = PAGE) {
  const rows = found.slice(shown, shown + count).map(studentRow);
  byId("rows").append(...rows);
  shown += rows.length;
  byId("more").hidden = shown === found.length;
  byId("shown").textContent = `Showing ${shown.toLocaleString("en")} of ${found.length.toLocaleString("en")}`;
  return rows;
}

function refresh() {
  const words = wordsOf(byId("find").value);
  const text = (s) => (s.text ??= folded([s.name, respelled(s.name.normalize(), LONGER), s.label, s.code, s.status].join(" ")).replace(/\p{Pd}/gu, ""));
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
addEventListener("beforeprint", () => showMore(found.length)); // paper has no button for the rest
sortBy(sorters[0]);
