import "./slider.css";
import type { ReactNode } from "react";
import * as Aria from "react-aria-components";

interface SliderProps {
  /** Only read out: it goes with a number field that shows the value. */
  label: string;
  value: number;
  min: number;
  max: number;
  onChange: (value: number) => void;
}

export function Slider({ label, value, min, max, onChange }: SliderProps): ReactNode {
  return (
    <Aria.Slider aria-label={label} value={value} minValue={min} maxValue={max} onChange={onChange}>
      <Aria.SliderTrack className="slider">
        <Aria.SliderFill className="slider-fill" />
        <Aria.SliderThumb className="slider-thumb" />
      </Aria.SliderTrack>
    </Aria.Slider>
  );
}
