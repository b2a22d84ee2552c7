// A tree's picture with a button over each node. The page hears the number of the one that is clicked.
export default function ({ data, parentElement, setTriggerValue }) {
  let frame = parentElement.querySelector(".frame");
  if (!frame) {
    frame = parentElement.appendChild(document.createElement("div"));
    frame.className = "frame";
  }
  // Only a new sentence is drawn afresh, so that a click keeps the focus and the scrolling.
  if (frame.drawn !== data.svg) {
    const picture = document.createElement("div");
    picture.className = "picture";
    picture.style.width = `${data.width}pt`;
    picture.style.minWidth = `${data.width * 0.7}pt`;
    const image = picture.appendChild(document.createElement("img"));
    image.alt = "A tree whose nodes can be clicked";
    image.src = `data:image/svg+xml,${encodeURIComponent(data.svg)}`;
    for (const target of data.targets) {
      const button = picture.appendChild(document.createElement("button"));
      button.setAttribute("aria-label", target.text);
      for (const side of ["left", "top", "width", "height"]) button.style[side] = `${target[side] * 100}%`;
    }
    frame.replaceChildren(picture);
    frame.drawn = data.svg;
  }
  frame.querySelectorAll("button").forEach((button, number) => {
    button.setAttribute("aria-pressed", data.targets[number].chosen);
    button.onclick = () => setTriggerValue("clicked", String(number));
  });
}
