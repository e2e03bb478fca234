// Each section below the first screen has a figure, and one thing to try on it.
import { find } from "./find.js";

/**
 * The button plays its lines from the figure's `mark try`, as often as it is pressed.
 * @param {HTMLElement} section
 */
export function connectSection(section) {
  const [figure, button] = [find(section, "zoo-scope"), find(section, "button")];
  // A figure that cannot load says why in its own place.
  const isReady = () => figure.ready.then(() => true, () => false);

  // `autoplay` would start with the first pixel in sight, and be over before the reader has arrived.
  const arrival = new IntersectionObserver(
    async (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      arrival.disconnect();
      if ((await isReady()) && !matchMedia("(prefers-reduced-motion: reduce)").matches) figure.play();
    },
    { rootMargin: "-35% 0px" },
  );
  arrival.observe(figure);

  button.addEventListener("click", async () => {
    arrival.disconnect();
    if (!(await isReady())) return;
    figure.seek("try");
    figure.exec(button.value.replaceAll(";", "\n"), { play: true });
    section.classList.add("tried");
    figure.scrollIntoView({ block: "nearest" });
  });
}
