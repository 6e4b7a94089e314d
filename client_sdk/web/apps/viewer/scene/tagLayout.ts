/** A rectangle on the canvas, in CSS pixels. */
export interface TagBox {
  left: number;
  top: number;
  width: number;
  height: number;
}

const GAP_PX = 3;
/** A tag rises by at most this many rows. A line then connects it to its head. */
const MAX_ROW_OFFSET = 2.5;

/**
 * Position name tags so that none overlap, and none crosses an edge of the view.
 *
 * @param preferredBoxes - The box of each tag above its head, in order of priority.
 * @param headBoxes - The heads, which no tag may cover.
 * @returns The box of each tag, or undefined for a tag that does not fit.
 */
export function layOutTags(
  preferredBoxes: TagBox[],
  viewWidthPx: number,
  headBoxes: TagBox[] = [],
): (TagBox | undefined)[] {
  const boxes: (TagBox | undefined)[] = [];
  for (const preferred of preferredBoxes) {
    const left = Math.max(GAP_PX, Math.min(preferred.left, viewWidthPx - preferred.width - GAP_PX));
    const preferredTop = Math.max(preferred.top, 0);
    const minTop = Math.max(preferredTop - MAX_ROW_OFFSET * (preferred.height + GAP_PX), 0);
    let box: TagBox | undefined = { ...preferred, left, top: preferredTop };
    while (box) {
      const candidate: TagBox = box;
      const obstacle = [...boxes, ...headBoxes].find((other) => other && isOverlapping(candidate, other));
      if (!obstacle) break;
      const top = obstacle.top - candidate.height - GAP_PX;
      box = top >= minTop ? { ...candidate, top } : undefined;
    }
    boxes.push(box);
  }
  return boxes;
}

function isOverlapping(a: TagBox, b: TagBox): boolean {
  const isHorizontalOverlap = a.left < b.left + b.width + GAP_PX && b.left < a.left + a.width + GAP_PX;
  return isHorizontalOverlap && a.top < b.top + b.height && b.top < a.top + a.height;
}
