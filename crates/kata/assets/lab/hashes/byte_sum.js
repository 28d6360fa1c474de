/** @param {string} label */
function position(label) {
  return Buffer.from(label).reduce((value, byte) => (value + byte) >>> 0, 0);
}

module.exports.position = position;
