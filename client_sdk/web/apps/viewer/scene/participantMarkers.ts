import { Vector3 } from "three";
import { PELVIS_JOINT } from "../../../src/body/pose.ts";
import type { Participant } from "../../../src/index.ts";
import type { Crowd, ThreeAvatar } from "../../../src/three/index.ts";
import { FloorRing } from "./floorRing.ts";
import type { SceneView } from "./sceneView.ts";
import { layOutTags, type TagBox } from "./tagLayout.ts";

/** The height of the top of the head above the head joint. */
const CROWN_HEIGHT_M = 0.2;
const TAG_MARGIN_PX = 6;
const TAG_HEIGHT_PX = 22;

interface Marker {
  tag: HTMLElement;
  /** It is cached, because measuring it forces a layout. */
  tagWidthPx: number;
  speakingRing: FloorRing;
}

/** A name tag above each avatar, and a ring on the floor around each speaker. Names are only assigned as text. */
export class ParticipantMarkers {
  /** The parent of the tags, which must cover the canvas. */
  readonly element = Object.assign(document.createElement("div"), { id: "tags", ariaHidden: "true" });

  private readonly sceneView: SceneView;
  private readonly markers = new Map<Participant, Marker>();

  constructor(sceneView: SceneView) {
    this.sceneView = sceneView;
    document.fonts.addEventListener("loadingdone", () => this.markers.forEach((marker) => (marker.tagWidthPx = 0)));
  }

  /** Call this after rendering, which updates the matrices of the camera and the bones. */
  update(crowd: Crowd | undefined): void {
    const avatars = new Map([...(crowd?.avatars ?? [])].filter(([, avatar]) => avatar.visible));
    for (const participant of this.markers.keys()) {
      if (!avatars.has(participant)) this.removeMarker(participant);
    }
    this.element.hidden = !this.sceneView.meetingGroup.visible;
    if (!crowd || this.element.hidden) return;

    const tags = [];
    for (const [participant, avatar] of avatars) {
      const marker = this.markers.get(participant) ?? this.addMarker(participant);
      const isSpeaking = participant.speaking && crowd.room.connected;
      const [, floorY] = participant.place;
      marker.speakingRing.setPoint(isSpeaking ? avatar.bones[PELVIS_JOINT].position.clone().setY(floorY) : undefined);
      marker.tag.classList.toggle("speaking", isSpeaking);
      marker.tag.classList.toggle("local", participant === crowd.room.me);
      setTagText(marker, participant === crowd.room.me ? `${participant.name} (you)` : participant.name);
      const boxes = this.projectBoxes(avatar, marker.tagWidthPx);
      if (boxes) tags.push({ element: marker.tag, isSpeaking, ...boxes });
      else marker.tag.style.visibility = "hidden";
    }
    tags.sort((a, b) => Number(b.isSpeaking) - Number(a.isSpeaking) || b.tagBox.top - a.tagBox.top);
    const preferredBoxes = tags.map(({ tagBox }) => tagBox);
    const headBoxes = tags.map(({ headBox }) => headBox);
    const boxes = layOutTags(preferredBoxes, this.sceneView.canvasSize.width, headBoxes);
    tags.forEach(({ element, tagBox }, index) => positionTag(element, boxes[index], tagBox));
  }

  /** Return the boxes of an avatar's head and of a tag directly above it, or undefined if the head is out of view. */
  private projectBoxes(avatar: ThreeAvatar, tagWidthPx: number): { headBox: TagBox; tagBox: TagBox } | undefined {
    const position = new Vector3().setFromMatrixPosition(avatar.head.matrixWorld);
    const joint = this.sceneView.projectToCanvas(position);
    const crown = this.sceneView.projectToCanvas(position.setY(position.y + CROWN_HEIGHT_M));
    if (!joint || !crown) return undefined;
    const headSizePx = joint.distanceTo(crown);
    const tagTop = crown.y - TAG_MARGIN_PX - TAG_HEIGHT_PX;
    return {
      headBox: { left: crown.x - headSizePx / 2, top: crown.y, width: headSizePx, height: headSizePx },
      tagBox: { left: crown.x - tagWidthPx / 2, top: tagTop, width: tagWidthPx, height: TAG_HEIGHT_PX },
    };
  }

  /** With `dir="auto"`, the ellipsis replaces the end of a right-to-left name, and not its beginning. */
  private addMarker(participant: Participant): Marker {
    const tag = Object.assign(document.createElement("div"), { className: "tag", dir: "auto" });
    const marker = { tag, tagWidthPx: 0, speakingRing: new FloorRing("speaker") };
    this.element.append(tag);
    this.sceneView.meetingGroup.add(marker.speakingRing);
    this.markers.set(participant, marker);
    return marker;
  }

  private removeMarker(participant: Participant): void {
    const { tag, speakingRing } = this.markers.get(participant)!;
    tag.remove();
    speakingRing.removeFromParent();
    this.markers.delete(participant);
  }
}

function setTagText(marker: Marker, text: string): void {
  if (marker.tag.textContent === text && marker.tagWidthPx) return;
  marker.tag.textContent = text;
  marker.tag.title = text;
  marker.tagWidthPx = marker.tag.offsetWidth;
}

/** Move a tag to `box`, or hide it if that is undefined. A raised tag has a leader line down to `preferredBox`. */
function positionTag({ style }: HTMLElement, box: TagBox | undefined, preferredBox: TagBox): void {
  style.visibility = box ? "visible" : "hidden";
  if (!box) return;
  style.translate = `${Math.round(box.left)}px ${Math.round(box.top)}px`;
  style.setProperty("--leader-left", `${Math.round(preferredBox.left + preferredBox.width / 2 - box.left)}px`);
  style.setProperty("--leader-height", `${Math.round(Math.max(preferredBox.top - box.top, 0))}px`);
}
