/** The project's own manual. */
import { signal } from "@preact/signals";
import { Marked } from "marked";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { Select } from "../parts/inputs";

const FIRST_PAGE = "guides.md";

const texts = import.meta.glob<string>(
  ["../../../docs/*.md", "!**/{architecture,javascript,performance,python,releasing}.md"],
  {
    query: "?raw",
    import: "default",
    eager: true,
  },
);
const pages = new Map(Object.entries(texts).map(([path, text]) => [path.slice(path.lastIndexOf("/") + 1), text]));
const titles = [...pages]
  .map(([name, text]): [string, string] => [name, /^# (.*)/.exec(text)?.[1] ?? name])
  .sort(([a], [b]) => Number(b === FIRST_PAGE) - Number(a === FIRST_PAGE));
// They come with the pages, so that they are there offline too.
const pictures = import.meta.glob<string>("../../../docs/pictures/*.png", {
  query: "?inline",
  import: "default",
  eager: true,
});
const markdown = new Marked({
  walkTokens(token) {
    if (token.type === "image") token.href = pictures[`../../../docs/${token.href}`] ?? "";
  },
});
const place = signal({ page: FIRST_PAGE, heading: "" });

const slug = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");

export default function Manual(): JSX.Element {
  const [article, { page, heading }] = [useRef<HTMLElement>(null), place.value];
  useLayoutEffect(() => {
    const all = (selector: string) => [...(article.current?.querySelectorAll<HTMLElement>(selector) ?? [])];
    for (const link of all("a")) {
      const [name, section = ""] = (link.getAttribute("href") ?? "").split("#");
      if (name && !pages.has(name)) link.replaceWith(...link.childNodes);
      link.onclick = (event) => {
        event.preventDefault();
        place.value = { page: name || page, heading: section };
      };
    }
    for (const wide of all("pre, table")) wide.tabIndex = 0;
    all("h1, h2, h3")
      .find((it) => slug(it.textContent) === heading)
      ?.scrollIntoView();
  });
  return (
    <>
      <Select
        label="Page of the manual"
        value={page}
        options={titles}
        onChange={(next) => (place.value = { page: next, heading: "" })}
      />
      <article
        class="card manual"
        ref={article}
        dangerouslySetInnerHTML={{ __html: markdown.parse(pages.get(page) ?? "", { async: false }) }}
      />
    </>
  );
}
