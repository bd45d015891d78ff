const WIDTH = 760;
const LABELS = 270;
const BARS = 390;
const ROW = 19;
const GAP = 14;
const TOP = 40;

/**
 * Bars of the time a step takes, each scene to its own scale, as SVG.
 * @param {{ scene: string, engine: string, ms: number }[][]} tables
 * @returns {string}
 */
export function chartOf(tables) {
  let y = TOP;
  const groups = tables.map((rows) => {
    const longest = Math.max(...rows.map(({ ms }) => ms));
    const title = `<text x="16" y="${y + 12}" font-weight="600">${rows[0].scene}</text>`;
    const bars = rows.map(({ engine, ms }, row) => {
      const top = y + row * ROW;
      const width = Math.max(1, (BARS * ms) / longest);
      return (
        `<text x="${LABELS - 8}" y="${top + 12}" text-anchor="end">${engine}</text>` +
        `<rect x="${LABELS}" y="${top}" width="${width.toFixed(1)}" height="${ROW - 4}" fill="${engine.startsWith('carom') ? '#0f9d8a' : '#a3adb8'}"/>` +
        `<text x="${(LABELS + width + 6).toFixed(1)}" y="${top + 12}">${ms} ms</text>`
      );
    });
    y += rows.length * ROW + GAP;
    return [title, ...bars].join('\n');
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y}" font-family="system-ui, sans-serif" font-size="13" fill="#1c2430">
<rect width="100%" height="100%" fill="#fff"/>
<text x="16" y="22" font-size="15" font-weight="600">Time for one step (shorter is better; each scene has its own scale)</text>
${groups.join('\n')}
</svg>
`;
}
