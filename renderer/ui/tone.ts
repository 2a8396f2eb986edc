/** Set as `data-tone`. It always comes with words or an icon that say the same. */
export type Tone = "neutral" | "calm" | "amber" | "red";
