"use strict";
// Without this script, each player shows the end of its fight.
for (const player of document.querySelectorAll(".player")) {
  const rounds = player.dataset.rounds.split(",");
  const last = rounds.length - 1;
  const [slider, label, play, now] = ["input", "output", ".play", ".now"].map((part) => player.querySelector(part));
  const fighters = [...player.querySelectorAll("[data-health]")].map((row) => ({ row, health: row.dataset.health.split(",") }));
  let timer = null;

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
    const lines = player.querySelector(`.log [data-round="${rounds[frame]}"]`);
    now.replaceChildren(...(lines ? lines.cloneNode(true).children : []));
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
    }, Math.max(60, Math.min(700, 20000 / last)));
  };

  play.addEventListener("click", toggle);
  slider.addEventListener("input", () => jump(slider.valueAsNumber));
  for (const button of player.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => jump(slider.valueAsNumber + Number(button.dataset.step)));
  }
  player.addEventListener("keydown", (event) => {
    const frame = { ArrowLeft: slider.valueAsNumber - 1, ArrowRight: slider.valueAsNumber + 1, Home: 0, End: last }[event.key];
    if (frame !== undefined) jump(frame);
    else if (event.key === " " && !event.target.matches("button, summary")) toggle();
    else return;
    event.preventDefault();
  });
  player.querySelector(".controls").hidden = now.hidden = false;
  show(last);
}
