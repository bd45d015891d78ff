/** Three significant digits: more would be noise. */
export const rounded = (value) => Number(value.toPrecision(3));

/** One line that is rewritten in a terminal, and plain lines in a log. */
export function progress(text) {
  process.stderr.write(process.stderr.isTTY ? `\r\x1b[K${text}` : text && `${text}\n`);
}
