// Data flows one way: a control calls changeView, which calls draw, which reads only the view.

function draw() {
  listing = listingOf(view);
  drawControls();
  drawNotes();
  drawRankings();
  drawTable();
}

setUpControls();
setUpFacets();
setUpTable();
setUpExport();
setUpPrinting();

addEventListener("popstate", loadView);
loadView();
if (view.row > 1) focusRow(view.row);
