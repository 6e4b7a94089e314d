/** The JSON of the avatar routes, with the keys of the wire format. docs/avatar.md describes the fields. */
import type { Member } from "./messages.ts";

/** The editable description of an avatar. A color is "#rrggbb", and the `Catalog` lists the names of the styles. */
export interface Appearance {
  height_m: number;
  figure: string;
  skin_color: string;
  eye_color: string;
  age: string;
  face_shape: string;
  facial_hair: string;
  facial_hair_color: string;
  glasses: boolean;
  glasses_color: string;
  sunglasses: boolean;
  hair: { length: "none" | "short" | "medium" | "long" | "covered"; style: string; color: string };
  top: {
    style: string;
    sleeves: "none" | "short" | "long";
    color: string;
    neckline: string;
    inner_color: string;
    tie: boolean;
  };
  bottom: { type: "trousers" | "shorts" | "skirt" | "dress"; style: string; color: string; leggings: boolean };
  shoes: { style: string; color: string };
}

type MergePatch<Target> = {
  [Key in keyof Target]?: (Target[Key] extends object ? MergePatch<Target[Key]> : Target[Key]) | null;
};

/** Any subset of an `Appearance`. A null value removes the owner's edit of that field or group. */
export type AppearancePatch = MergePatch<Appearance>;

/** The values that one field of an `Appearance` accepts. */
export type CatalogField =
  | { type: "number"; minimum: number; maximum: number }
  | { type: "color" }
  | { type: "boolean" }
  | { type: "choice"; values: string[]; depends_on?: string; values_by?: Record<string, string[]> };

export interface Catalog {
  /** The fields by dotted name, such as "hair.style", in display order. */
  fields: Record<string, CatalogField>;
}

/** The state of the token's own avatar. */
export interface AvatarStatus {
  /** The SHA-256 of the stored avatar, or null if there is none. */
  hash: string | null;
  /** The SHA-256 of the avatar that the room sees, which may be the placeholder. */
  visible_hash: string;
  quality: Member["avatar_quality"];
  shape: Member["avatar_shape"];
  /** The parts of the body that the cameras did not capture. */
  unseen: string[];
  placeholder_chosen: boolean;
  deleted: boolean;
  building: boolean;
  /** True if the avatar comes from `uploadAvatarFile`. */
  is_uploaded: boolean;
  edits: AppearancePatch;
}
