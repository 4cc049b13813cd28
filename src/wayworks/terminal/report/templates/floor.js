function wireFloor(floor, time) {
  const frames = JSON.parse(floor.querySelector("script").textContent);
  const [slider, clock, button] = ["input", "output", "button"].map(tag => floor.querySelector(tag));
  let timer = null, chosen = null;

  const show = () => {
    const step = slider.valueAsNumber;
    clock.textContent = slider.ariaValueText = frames.labels[step];
    for (const shape of floor.querySelectorAll("polygon[data-zone]")) {
      shape.style.fill = frames.colours[frames.fullness[step][shape.dataset.zone]];
    }
    for (const count of floor.querySelectorAll("b[data-zone]")) {
      count.textContent = frames.people[step][count.dataset.zone].toLocaleString("en");
    }
    if (chosen) {
      const people = frames.people[step][chosen.dataset.zone].toLocaleString("en");
      floor.querySelector(".chosen").textContent = `${chosen.textContent}: ${people}`;
    }
  };
  const advance = () => {
    if (!floor.isConnected) clearInterval(timer);
    slider.value = (slider.valueAsNumber + 1) % frames.labels.length;
    show();
  };

  slider.addEventListener("input", show);
  floor.addEventListener("click", event => {
    chosen = event.target.closest("polygon[data-zone]") ?? chosen;
    show();
  });
  button.addEventListener("click", () => {
    timer = timer ? clearInterval(timer) : setInterval(advance, 200);
    button.textContent = timer ? "Pause" : "Play";
  });
  if (frames.labels.includes(time)) slider.value = frames.labels.indexOf(time);
  show();
}
