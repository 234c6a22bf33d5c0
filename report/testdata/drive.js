// Uses each report in the frames as a reader would, and writes down what it shows.
addEventListener("load", () => {
  const seen = {};
  const inFrame = (name) => {
    const page = frames[name].document;
    return {
      page,
      click: (selector) => page.querySelector(selector).click(),
      enter(id, value, event) {
        page.getElementById(id).value = value;
        page.getElementById(id).dispatchEvent(new Event(event));
      },
      addresses: () => [...page.querySelectorAll("#rows .address")].map((node) => node.textContent).join(" "),
      count: () => page.getElementById("count").textContent,
    };
  };

  const sample = inFrame("sample");
  seen.opening = sample.addresses();
  sample.enter("search", "DEAD docs/b", "input");
  seen.search = sample.addresses();
  seen.occurrences = [...sample.page.querySelectorAll("#rows li")].map((node) => node.textContent).join(" ");
  sample.enter("search", "", "input");
  sample.click('[data-status="moved"]');
  seen.status = sample.addresses();
  seen.suggestion = sample.page.querySelector(".suggestion code").textContent;
  sample.click('[data-status="moved"]');
  sample.enter("drift", "changed", "change");
  seen.drift = sample.addresses();
  sample.enter("drift", "", "change");
  sample.enter("kind", "issue", "change");
  seen.kind = sample.addresses();
  sample.enter("kind", "", "change");
  sample.click('[data-facet="host"] [value="b.org"]');
  seen.host = sample.addresses();
  sample.click('[data-sort="address"] button');
  sample.click('[data-sort="address"] button');
  seen.sorted = sample.addresses();
  sample.click("#all");
  seen.everything = sample.count();

  const large = inFrame("large");
  seen.headline = large.page.querySelector("h1").textContent;
  large.click("#more");
  seen.large = large.count();
  large.enter("search", "a.org/49999", "input");
  seen.largeSearch = large.addresses();

  const hostile = inFrame("hostile");
  seen.hostile = hostile.count();
  seen.injected = String(hostile.page.querySelectorAll('img, [onerror], a:not([href^="http"])').length);
  seen.requests = String(["sample", "large", "hostile"].flatMap((name) => frames[name].performance.getEntriesByType("resource")).length);

  document.body.textContent = JSON.stringify(seen);
});
