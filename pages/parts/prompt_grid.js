// Streamlit's grid drops what is typed on its "add row" line, and while a cell's editor opens or closes.
// Enter opens an editor on any line, so keys are held here until that editor has the focus.
if (!window.holdsGridKeys) {
  window.holdsGridKeys = true;
  const GRID = ".st-key-cases-grid canvas";
  const CELLS = ".st-key-cases-grid .dvn-scroller";
  const ENDS = ["Enter", "Tab"];
  // Cells from a spreadsheet have a tab in their first row. A quoted cell may hold line breaks.
  const COPIED_CELLS = /^("[^]*"|.*)\t/;
  const MS_TO_OPEN = 150;
  let held = [];
  let pauses = 0;

  const inGrid = (element) => element.closest(GRID);
  const isEditor = (element) => element.matches("#portal textarea") && document.querySelector(GRID);
  const press = (element, key) =>
    element.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));

  const handOver = () => {
    const focused = document.activeElement;
    if (pauses || !held.length) return;
    if (inGrid(focused)) return press(focused, "Enter");
    if (!isEditor(focused)) return (held = []);
    if (held[0] === "F2") focused.selectionStart = focused.value.length;
    const end = held.findIndex((key) => ENDS.includes(key));
    const typed = held.splice(0, end < 0 ? held.length : end).filter((key) => key !== "F2").join("");
    if (typed) document.execCommand("insertText", false, typed);
    if (held.length) press(focused, held.shift());
  };

  // The grid opens and closes editors on timers, and is ready again once that is painted.
  const pause = (ms) => {
    pauses += 1;
    const resume = () => {
      pauses -= 1;
      handOver();
    };
    setTimeout(() => setTimeout(() => requestAnimationFrame(() => setTimeout(resume))), ms);
  };

  const hold = (event) => {
    const { key, target } = event;
    const waiting = pauses || held.length;
    const shortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    const character = !shortcut && (key?.length === 1 || key === "F2");
    const ends = ENDS.includes(key) && !event.shiftKey && !event.isComposing;
    // Each key starts a timer in the editor, which discards the text if Enter overtakes it.
    if (isEditor(target) && ![...ENDS, "Escape"].includes(key)) event.stopPropagation();
    if (ends && isEditor(target) && !(held.length && event.isTrusted)) return pause(0);
    if (!event.isTrusted || ["Shift", "AltGraph", "CapsLock"].includes(key)) return;
    if (!waiting && inGrid(target) && ["Enter", " "].includes(key)) return pause(MS_TO_OPEN);

    const atEnd = held.length || (isEditor(target) && target.selectionStart === target.value.length);
    const down = key === "ArrowDown" && atEnd && !event.isComposing;
    if (down || (!waiting && character && inGrid(target))) {
      held.push(down ? "Enter" : key);
      handOver();
    } else if ((waiting && character) || (held.length && ends)) held.push(key);
    else if (held.length && key === "Backspace") held.pop();
    else return (held = []);
    event.preventDefault();
    event.stopPropagation();
  };

  // A click on the last line opens an editor. The grid takes the paste instead if it has the focus.
  const pasteCells = (event) => {
    const { target, clipboardData } = event;
    if (!isEditor(target) || !COPIED_CELLS.test(clipboardData.getData("text/plain"))) return;
    if (target.selectionEnd - target.selectionStart < target.value.length) return;
    event.preventDefault();
    press(target, "Escape");
    document.querySelector(GRID).focus();
  };

  // Once the grid sees the pointer leave, keys no longer move its selection, and typing goes astray.
  const hideLeaving = (event) => {
    const typing = inGrid(document.activeElement) || isEditor(document.activeElement);
    if (typing && !event.buttons && !event.target.closest(CELLS)) event.stopPropagation();
  };

  addEventListener("keydown", hold, true);
  addEventListener("pointermove", hideLeaving, true);
  addEventListener("paste", pasteCells, true);
  addEventListener("pointerdown", () => (held = []), true);
  addEventListener("pointerup", ({ target }) => target.closest(CELLS) && pause(MS_TO_OPEN), true);
  addEventListener("focusin", ({ target }) => isEditor(target) && queueMicrotask(handOver));
}
