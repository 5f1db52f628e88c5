for (const work of JSON.parse(document.getElementById("content").textContent)) {
  for (const { source, translation } of work.segments) {
    const row = document.querySelector("table").insertRow();
    for (const parts of [source, translation ?? []]) {
      row.insertCell().textContent = parts.map((part) => (Array.isArray(part) ? part[1] : part)).join("");
    }
  }
}
