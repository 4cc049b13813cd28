function wireFloor(floor, time) {
  const frames = JSON.parse(floor.querySelector("script").textContent);
  const [slider, clock, button] = ["input", "output", "button"].map(tag => floor.querySelector(tag));
  let timer = null;

  const show = () => {
    const step = slider.valueAsNumber;
    clock.textContent = slider.ariaValueText = frames.labels[step];
    floor.querySelectorAll(".zone").forEach((zone, number) => {
      zone.style.background = frames.colours[frames.fullness[step][number]];
      zone.querySelector("b").textContent = frames.people[step][number].toLocaleString("en");
    });
  };
  const advance = () => {
    if (!floor.isConnected) clearInterval(timer);
    slider.value = (slider.valueAsNumber + 1) % frames.labels.length;
    show();
  };

  slider.addEventListener("input", show);
  button.addEventListener("click", () => {
    timer = timer ? clearInterval(timer) : setInterval(advance, 200);
    button.textContent = timer ? "Pause" : "Play";
  });
  if (frames.labels.includes(time)) slider.value = frames.labels.indexOf(time);
  show();
}
