// Search ignores case, accents, vowel points and the shape of quotation marks.

function fold(text) {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u00ad\u200b-\u200f]/g, "")
    .normalize("NFC")
    .toLowerCase()
    .replace(/[‘’‚]/g, "'")
    .replace(/[“”„«»]/g, '"')
    .replaceAll("ς", "σ")
    .replaceAll("ß", "ss");
}

const folded = new WeakMap();

/** A test for items, of which `textsOf` gives the searchable texts. */
function searching(query, textsOf) {
  const wanted = fold(query ?? "").trim();
  return (item) => {
    if (!wanted) return true;
    if (!folded.has(item)) folded.set(item, fold(textsOf(item).filter(Boolean).join("\n")));
    return folded.get(item).includes(wanted);
  };
}

/** Colours the phrases wherever they stand in an element of the class "text", also across placeholders. */
function highlight(phrases) {
  if (!CSS.highlights) return;
  const wanted = phrases.map((phrase) => fold(phrase ?? "").trim()).filter(Boolean);
  const found = new Highlight();
  for (const block of wanted.length ? document.querySelectorAll("#view .text") : []) {
    for (const range of rangesOf(wanted, block)) found.add(range);
  }
  CSS.highlights.set("found", found);
}

function* rangesOf(wanted, block) {
  const origins = []; // for each folded character: its node, and its start and end there
  let text = "";
  const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode());) {
    if (node.parentElement.closest("del")) continue;
    for (const { 0: letter, index } of node.data.matchAll(/\P{M}\p{M}*/gu)) {
      text += foldedLetter(letter);
      while (origins.length < text.length) origins.push([node, index, index + letter.length]);
    }
  }
  for (const phrase of wanted) {
    for (let at = text.indexOf(phrase); at >= 0; at = text.indexOf(phrase, at + phrase.length)) {
      const [startContainer, startOffset] = origins[at];
      const [endContainer, , endOffset] = origins[at + phrase.length - 1];
      yield new StaticRange({ startContainer, startOffset, endContainer, endOffset });
    }
  }
}

const letters = new Map();
const foldedLetter = (letter) => letters.get(letter) ?? letters.set(letter, fold(letter)).get(letter);
