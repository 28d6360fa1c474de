/** @param {string} label */
function position(label) {
  let value = 0x811c9dc5;
  for (const byte of Buffer.from(label)) value = Math.imul(value ^ byte, 0x01000193) >>> 0;
  return value;
}

module.exports.position = position;
