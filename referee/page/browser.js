// Tells a browser that is too old so. It must itself run in one, so it imports nothing and keeps to ES2015.

// The newest things that the page can't do without came with these two.
if (!(window.HTMLDialogElement && Array.prototype.findLast)) {
  const sentence = document.createElement("p");
  sentence.style.padding = "1em";
  sentence.textContent =
    "This browser is too old for the referee. Update it to Safari or iOS 15.4, Chrome 108 or Firefox 121, or later.";
  document.addEventListener("DOMContentLoaded", () => {
    for (const part of Array.from(document.body.children)) part.setAttribute("hidden", "");
    document.body.appendChild(sentence);
  });
}
