// Gives a function that shows a frame on the player's board, if it has one.
function startBoard(player) {
  const overlays = player.querySelectorAll("[data-from]");
  const tokens = [...player.querySelectorAll(".token")].map((token) => {
    return { token, states: token.dataset.states.split(",").map((state) => state.split(" ").map(Number)) };
  });
  return (frame) => {
    for (const overlay of overlays) {
      overlay.classList.toggle("unseen", frame < overlay.dataset.from || frame > (overlay.dataset.to ?? frame));
    }
    for (const { token, states } of tokens) {
      const [, x, y, scale, health] = states.findLast(([from]) => from <= frame);
      token.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
      token.style.setProperty("--health", health);
      token.classList.toggle("fallen", health === 0);
    }
  };
}

// Without this script, each player shows the end of its fight.
export function startPlayer(player, firstShown = Infinity) {
  const rounds = player.dataset.rounds.split(",");
  const last = rounds.length - 1;
  const [slider, label, play, now] = ["input", "output", ".play", ".now"].map((part) => player.querySelector(part));
  const fighters = [...player.querySelectorAll("[data-health]")].map((row) => ({ row, health: row.dataset.health.split(",") }));
  // On a board it steps by lines, and this has how many have been told at each frame.
  const told = player.dataset.lines?.split(",").map(Number);
  const showBoard = startBoard(player);
  let timer = null;

  const tell = (round) => {
    const lines = player.querySelector(`.log [data-round="${round}"]`);
    now.replaceChildren(...(lines ? lines.cloneNode(true).children : []));
    now.scrollTop = 0;
  };
  const point = (frame) => {
    const before = told[rounds.indexOf(rounds[frame]) - 1] ?? 0;
    now.querySelectorAll("li").forEach((line, place) => {
      const ahead = before + place + 1 - told[frame];
      line.classList.toggle("later", ahead > 0);
      line.classList.toggle("current", ahead === 0);
      if (ahead === 0) now.scrollTop = line.offsetTop - now.clientHeight / 2;
    });
  };
  // The box is as tall as its longest round, so that nothing below it jumps from one round to the next.
  const fit = () => {
    const size = (lines) => lines.textContent.length + 40 * lines.lastChild.childElementCount;
    const longest = [...player.querySelectorAll(".log [data-round]")].sort((a, b) => size(b) - size(a)).slice(0, 12);
    now.style.height = "0";
    const heights = longest.map((lines) => {
      tell(lines.dataset.round);
      return now.scrollHeight;
    });
    now.style.height = `${Math.max(0, ...heights) + 1}px`;
    now.hidden = longest.length === 0;
    show(slider.valueAsNumber);
  };
  const show = (wanted) => {
    const frame = Math.max(0, Math.min(last, wanted));
    const position = `${(100 * rounds[frame]) / Math.max(1, rounds[last])}%`;
    slider.value = frame;
    label.textContent = `Round ${rounds[frame]}`;
    for (const { row, health } of fighters) {
      row.querySelector(".gauge b").textContent = health[frame];
      row.querySelector(".meter span").style.width = `${(100 * health[frame]) / row.dataset.peak}%`;
      row.classList.toggle("fallen", health[frame] === "0");
      for (const end of ["x1", "x2"]) row.querySelector(".cursor").setAttribute(end, position);
    }
    tell(rounds[frame]);
    if (told) point(frame);
    showBoard(frame);
  };
  const pause = () => {
    clearInterval(timer);
    timer = null;
    play.textContent = "Play";
  };
  const jump = (frame) => {
    pause();
    show(frame);
  };
  const toggle = () => {
    if (timer !== null) return pause();
    if (slider.valueAsNumber === last) show(0);
    play.textContent = "Pause";
    timer = setInterval(() => {
      show(slider.valueAsNumber + 1);
      if (slider.valueAsNumber === last) pause();
    }, told ? 700 : Math.max(60, Math.min(700, 20000 / last)));
  };

  play.addEventListener("click", toggle);
  slider.addEventListener("input", () => jump(slider.valueAsNumber));
  for (const button of player.querySelectorAll("[data-step]")) {
    button.addEventListener("click", (event) => {
      jump(slider.valueAsNumber + Number(button.dataset.step));
      // A clicked button would keep the focus, and take the next Space for another click.
      if (event.detail > 0) player.focus({ preventScroll: true });
    });
  }
  player.addEventListener("keydown", (event) => {
    // The browser's shortcuts, and the keys that scroll the log or the table, are not the player's.
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || event.target.closest("details")) return;
    const frame = { ArrowLeft: slider.valueAsNumber - 1, ArrowRight: slider.valueAsNumber + 1, Home: 0, End: last }[event.key];
    if (frame !== undefined) jump(frame);
    else if (event.key === " " && !event.target.matches("button")) toggle();
    else return;
    event.preventDefault();
  });
  for (const part of player.querySelectorAll("[hidden]")) part.hidden = false;
  show(firstShown);
  fit();
  // A change of height alone must not scroll the box back.
  let width = player.clientWidth;
  new ResizeObserver(() => {
    if (width !== player.clientWidth) requestAnimationFrame(fit);
    width = player.clientWidth;
  }).observe(player);
}

document.querySelectorAll(".player").forEach((player) => startPlayer(player));
