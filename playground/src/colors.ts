export const colors = {
  stage: "#10132a",
  card: "#161a33",
  line: "#272c4f",
  ground: "#2f3564",
  muted: "#9ba1c9",
  ink: "#eef0ff",
  teal: "#3ee6c4",
  sky: "#4db8ff",
  violet: "#8b7bff",
  pink: "#ff5c93",
  amber: "#ffc247",
} as const;

export function channels(color: string): [red: number, green: number, blue: number] {
  const bits = parseInt(color.slice(1), 16);
  return [bits >> 16, (bits >> 8) & 255, bits & 255];
}
