// Shows HTML that the server has already escaped. Links to other views and buttons with a
// `data-action` are reported to Python, so that following them does not reload the app.
export default function ({ parentElement, data, setTriggerValue }) {
  let root = parentElement.querySelector(":scope > .wb");
  if (!root) {
    root = parentElement.appendChild(document.createElement("div"));
    root.className = "wb";
  }
  // Left alone when unchanged, so that a selection or an open <details> survives a rerun.
  if (root.shown !== data.html) root.innerHTML = root.shown = data.html;
  root.onclick = (event) => {
    const link = event.target.closest("a[data-view]");
    const button = event.target.closest("[data-action]");
    if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      setTriggerValue("link", link.getAttribute("href"));
    } else if (button) {
      setTriggerValue("action", [button.dataset.action, button.dataset.value]);
    }
  };
}
