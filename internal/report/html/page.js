// The document's text only ever reaches the page as textContent.
"use strict";
(() => {
  const byId = (id) => document.getElementById(id);

  function theme() {
    const button = byId("theme");
    const system = matchMedia("(prefers-color-scheme: dark)");
    const root = document.documentElement;
    const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
    const show = () => button.setAttribute("aria-pressed", isDark());
    button.addEventListener("click", () => {
      root.dataset.theme = isDark() ? "light" : "dark";
      show();
    });
    system.addEventListener("change", show);
    show();
    button.hidden = false;
  }

  function unfoldForPrint() {
    let closed = [];
    addEventListener("beforeprint", () => {
      closed = [...document.querySelectorAll("details:not([open])")];
      for (const fold of closed) fold.open = true;
    });
    addEventListener("afterprint", () => {
      for (const fold of closed) fold.open = false;
    });
  }

  function resources() {
    const PAGE = 25;
    const PRINTED = 1000;
    const FIELDS = ["status", "service", "region", "account", "severity", "doubt", "type", "id", "name", "address", "state", "note"];
    const { strings, rows } = JSON.parse(byId("data").textContent);
    const lower = strings.map((text) => text.toLowerCase());
    const number = (n) => n.toLocaleString("en-US");
    const filters = FIELDS.slice(0, 4)
      .map((name, field) => ({ field, select: byId(name) }))
      .filter(({ select }) => select);
    let found = rows;
    let start = 0;

    function add(parent, tag, text, className = "") {
      if (!text) return;
      parent.append(Object.assign(document.createElement(tag), { textContent: text, className }));
    }

    function draw(size = PAGE) {
      const body = byId("resources").tBodies[0];
      const shown = found.slice(start, start + size);
      body.replaceChildren();
      for (const row of shown) {
        const r = Object.fromEntries(FIELDS.map((name, field) => [name, strings[row[field]]]));
        const line = body.insertRow();
        const [status, what, where, note] = [0, 1, 2, 3].map(() => line.insertCell());
        add(status, "div", r.status, { missing: "bad", unmanaged: "strong", unchecked: "warn" }[r.status]);
        add(status, "div", r.severity, r.severity === "high" || r.severity === "critical" ? "bad" : "faint");
        add(status, "div", r.doubt, "warn");
        add(what, "code", r.id);
        add(what, "div", r.name ? `${r.type} · ${r.name}` : r.type, "faint");
        add(where, "div", r.region);
        if (byId("account")) add(where, "div", r.account, "faint");
        add(note, "code", r.address);
        add(note, "div", r.state, "faint");
        add(note, "div", r.note);
      }
      const among = found.length < rows.length ? ` that match, among ${number(rows.length)}` : "";
      byId("count").textContent = shown.length
        ? `${number(start + 1)}–${number(start + shown.length)} of ${number(found.length)}${among}`
        : `None of ${number(rows.length)} matches.`;
      // A disabled button would drop the keyboard's focus.
      byId("previous").setAttribute("aria-disabled", start === 0);
      byId("next").setAttribute("aria-disabled", start + PAGE >= found.length);
      byId("pager").hidden = found.length <= PAGE;
    }

    function filter() {
      found = rows;
      for (const { field, select } of filters) {
        const wanted = Number(select.value);
        if (wanted >= 0) found = found.filter((row) => row[field] === wanted);
      }
      for (const word of byId("search").value.toLowerCase().split(/\s+/).filter(Boolean)) {
        const has = lower.map((text) => text.includes(word));
        found = found.filter((row) => row.some((index) => has[index]));
      }
      start = 0;
      draw();
    }

    function turn(by) {
      if (start + by < 0 || start + by >= found.length) return;
      start += by;
      draw();
    }

    for (const { field, select } of filters) {
      const counts = new Map();
      for (const row of rows) counts.set(row[field], (counts.get(row[field]) ?? 0) + 1);
      select.add(new Option("All", -1));
      for (const index of [...counts.keys()].sort((a, b) => (strings[a] < strings[b] ? -1 : 1))) {
        select.add(new Option(`${strings[index] || "none"} (${number(counts.get(index))})`, index));
      }
      select.addEventListener("change", filter);
    }
    byId("search").addEventListener("input", filter);
    byId("previous").addEventListener("click", () => turn(-PAGE));
    byId("next").addEventListener("click", () => turn(PAGE));
    addEventListener("beforeprint", () => draw(PRINTED));
    addEventListener("afterprint", () => draw());
    byId("filters").hidden = false;
    filter();
  }

  theme();
  unfoldForPrint();
  if (byId("data")) resources();
})();
