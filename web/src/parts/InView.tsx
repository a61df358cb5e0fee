import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

/** What it holds is made only once the user has scrolled to it, since that sets the engine to work. */
export function InView({ children }: { children: () => ComponentChildren }): JSX.Element {
  const [box, [isSeen, setSeen]] = [useRef<HTMLDivElement>(null), useState(false)];
  useEffect(() => {
    const watcher = new IntersectionObserver((entries) => entries.some((it) => it.isIntersecting) && setSeen(true));
    if (box.current) watcher.observe(box.current);
    return () => watcher.disconnect();
  }, []);
  return (
    <div class="awaited" ref={box}>
      {isSeen && children()}
    </div>
  );
}
