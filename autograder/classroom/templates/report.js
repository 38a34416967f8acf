// Searches and sorts the table of students.
const body = document.querySelector("#students tbody");
const headings = document.querySelectorAll("#students th");
const box = document.querySelector("#students input");
const byText = new Intl.Collator(undefined, {numeric: true}).compare;

// As `searchable` in store/graded.py: without case, accents or punctuation.
const LETTERS = {ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", æ: "ae", œ: "oe", þ: "th", ß: "ss"};
const plain = text => text.normalize("NFKD").toLowerCase()
  .replace(/[łøđðħıæœþß]/g, letter => LETTERS[letter]).replace(/,/g, " ").replace(/[^\p{L}\p{N}\s]|ʼ/gu, "");

function search() {
  const words = plain(box.value).split(/\s+/);
  for (const row of body.rows) {
    row.searchable ??= plain(`${row.cells[0].textContent} ${row.cells[1].textContent} ${row.title}`);
    row.hidden = !words.every(word => row.searchable.includes(word));
  }
}
box.addEventListener("input", search);
// Going back puts the text in the box again, after this event and with none of its own.
addEventListener("pageshow", () => setTimeout(search));

headings.forEach((heading, column) => heading.addEventListener("click", () => {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const number = text => text ? parseFloat(text) : -1e9;
  const compare = heading.classList.contains("number") ? (a, b) => number(a) - number(b) : byText;
  const cell = row => row.cells[column].textContent;
  headings.forEach(other => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const rows = [...body.rows].sort((a, b) => sign * compare(cell(a), cell(b)));
  body.replaceChildren();  // moving rows that are still in the table takes quadratic time
  body.append(...rows);
}));
