for (const section of document.querySelectorAll(".beliefnet-report .bn-table:not([data-live])")) {
  section.dataset.live = "";
  const body = section.querySelector("tbody");
  const headings = [...section.querySelectorAll("th")];
  const more = section.querySelector(".bn-more");
  const collator = new Intl.Collator(undefined, { numeric: true });
  let expanded = false;

  const trim = () => {
    [...body.rows].forEach((row, place) => (row.hidden = !expanded && place >= section.dataset.brief));
  };

  more?.addEventListener("click", () => {
    expanded = !expanded;
    more.setAttribute("aria-expanded", expanded);
    more.textContent = expanded ? "Show fewer" : "Show more";
    trim();
  });

  headings.forEach((heading, column) => {
    heading.addEventListener("click", () => {
      const numeric = heading.classList.contains("bn-number");
      const was = heading.getAttribute("aria-sort");
      const rising = was ? was === "descending" : !numeric;
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", rising ? "ascending" : "descending");
      const key = (row) => (numeric ? row.cells[column].dataset.key : row.cells[column].textContent);
      const compare = numeric ? (a, b) => a - b || 0 : collator.compare;
      const keyed = [...body.rows].map((row) => [key(row), row]);
      // Empty cells go last in both directions.
      keyed.sort(([a], [b]) => (a === "") - (b === "") || (rising ? compare(a, b) : compare(b, a)));
      body.append(...keyed.map(([, row]) => row));
      trim();
    });
  });
}
