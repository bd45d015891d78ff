/**
 * Three significant digits: more would be noise.
 * @param {number} value
 * @returns {number}
 */
export const rounded = (value) => Number(value.toPrecision(3));

/**
 * One line that is rewritten in a terminal, and plain lines in a log.
 * @param {string} text
 * @returns {void}
 */
export function progress(text) {
  process.stderr.write(process.stderr.isTTY ? `\r\x1b[K${text}` : text && `${text}\n`);
}
