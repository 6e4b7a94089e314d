import { Pipette } from "lucide-preact";
import { useState } from "preact/hooks";
import type { CatalogField } from "../../../src/index.ts";
import type { FieldValue, OwnAvatar } from "../ownAvatar.ts";

const LABELS: Record<string, string> = {
  height_m: "Height",
  "shoes.color": "Shoe color",
  "shoes.style": "Shoes",
  t_shirt: "T-shirt",
  "top.sleeves": "Sleeves",
  "top.neckline": "Neckline",
  "top.inner_color": "Shirt color",
  "top.tie": "Tie",
  "bottom.leggings": "Leggings",
  v_neck: "V-neck",
};
/** The fields that have an effect only for some values of another field. They are hidden otherwise. */
const CONDITIONS: Record<string, { field: string; values: FieldValue[] }> = {
  facial_hair_color: { field: "facial_hair", values: ["stubble", "moustache", "goatee", "beard"] },
  "top.inner_color": { field: "top.style", values: ["jacket", "suit_jacket", "coat"] },
  "top.tie": { field: "top.style", values: ["suit_jacket", "coat"] },
};
const HAIR_COLORS = {
  Black: "#171312",
  "Dark brown": "#38261c",
  Brown: "#66452c",
  Auburn: "#7c351f",
  Ginger: "#b35f2b",
  Blond: "#cfac6e",
  Gray: "#8f8d8a",
  White: "#e2dfd9",
};
const CLOTHING_COLORS = {
  White: "#ece9e2",
  Gray: "#83878d",
  Black: "#25262a",
  Navy: "#2a3a5c",
  Blue: "#5b88b5",
  Green: "#47705a",
  Sand: "#c7a875",
  Red: "#a63d36",
};
const PALETTES: Record<string, Record<string, string>> = {
  skin_color: {
    "Tone 1": "#f2d6c2",
    "Tone 2": "#e6bc9f",
    "Tone 3": "#d3a37f",
    "Tone 4": "#bb875f",
    "Tone 5": "#9d6b47",
    "Tone 6": "#7e5236",
    "Tone 7": "#5f3c29",
    "Tone 8": "#412a1e",
  },
  eye_color: {
    "Dark brown": "#2b1b12",
    Brown: "#5a3820",
    Hazel: "#84703a",
    Green: "#54754c",
    Blue: "#54799e",
    Gray: "#7d888f",
  },
  "hair.color": HAIR_COLORS,
  facial_hair_color: HAIR_COLORS,
};
const NUMBER_STEP = 0.01;

interface Props {
  /** The dotted name, such as "hair.style". */
  name: string;
  field: CatalogField;
  ownAvatar: OwnAvatar;
}

interface InputProps {
  name: string;
  value: FieldValue | undefined;
  onChange(value: FieldValue): void;
}

/** The control for one field of the server's catalog. */
export function AppearanceField({ name, field, ownAvatar }: Props) {
  const input: InputProps = {
    name,
    value: ownAvatar.getFieldValue(name),
    onChange: (value) => ownAvatar.setFieldValue(name, value),
  };
  const condition = CONDITIONS[name];
  const hasEffect = !condition || condition.values.includes(ownAvatar.getFieldValue(condition.field)!);
  if (input.value === undefined || !hasEffect) return null;
  switch (field.type) {
    case "number":
      return <NumberInput {...input} minimum={field.minimum} maximum={field.maximum} />;
    case "color":
      return <ColorInput {...input} />;
    case "boolean":
      return <ChoiceInput {...input} choices={[false, true]} />;
    case "choice": {
      const parentValue = field.depends_on && ownAvatar.getFieldValue(field.depends_on);
      const choices = field.values_by?.[String(parentValue)] ?? field.values;
      return choices.length > 1 ? <ChoiceInput {...input} choices={choices} /> : null;
    }
  }
}

function ChoiceInput({ name, value, choices, onChange }: InputProps & { choices: FieldValue[] }) {
  return (
    <fieldset>
      <legend>{formatLabel(name)}</legend>
      {choices.map((choice) => (
        <label key={String(choice)} class="chip">
          <input type="radio" name={name} checked={choice === value} onChange={() => onChange(choice)} />
          {formatLabel(choice)}
        </label>
      ))}
    </fieldset>
  );
}

/** The picker's value is a draft until the user commits it, so that dragging in it does not start many builds. */
function ColorInput({ name, value, onChange }: InputProps) {
  const [draft, setDraft] = useState<string | undefined>(undefined);
  const palette = PALETTES[name] ?? CLOTHING_COLORS;
  const color = draft ?? String(value);
  const isCustom = !Object.values(palette).includes(color);
  return (
    <fieldset>
      <legend>{formatLabel(name)}</legend>
      {Object.entries(palette).map(([label, swatchColor]) => (
        <label class="swatch" title={label} style={{ background: swatchColor }}>
          <input
            type="radio"
            name={name}
            aria-label={label}
            checked={swatchColor === color}
            onChange={() => onChange(swatchColor)}
          />
        </label>
      ))}
      <label
        class={isCustom ? "swatch selected" : "swatch"}
        title="Custom color"
        style={isCustom ? { background: color } : {}}
      >
        <Pipette />
        <input
          type="color"
          aria-label={`Custom ${formatLabel(name).toLowerCase()}`}
          value={color}
          onInput={(event) => setDraft(event.currentTarget.value)}
          onChange={(event) => {
            onChange(event.currentTarget.value);
            setDraft(undefined);
          }}
        />
      </label>
    </fieldset>
  );
}

/** A slider. Its value is a draft until the user releases it. */
function NumberInput({ name, value, minimum, maximum, onChange }: InputProps & { minimum: number; maximum: number }) {
  const [draft, setDraft] = useState<number | undefined>(undefined);
  const number = draft ?? Number(value);
  const text = `${number.toFixed(2)}${name.endsWith("_m") ? " m" : ""}`;
  return (
    <label class="field">
      {formatLabel(name)}: {text}
      <input
        type="range"
        min={minimum}
        max={maximum}
        step={NUMBER_STEP}
        value={number}
        aria-valuetext={text}
        onInput={(event) => setDraft(event.currentTarget.valueAsNumber)}
        onChange={(event) => {
          onChange(event.currentTarget.valueAsNumber);
          setDraft(undefined);
        }}
      />
    </label>
  );
}

function formatLabel(key: FieldValue): string {
  if (typeof key === "boolean") return key ? "Yes" : "No";
  const words = String(key).replace(/[._]/g, " ");
  return LABELS[key] ?? words.charAt(0).toUpperCase() + words.slice(1);
}
