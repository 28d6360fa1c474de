/** @param {string} label */
function position(label) {
  return label.split("").reduce((value, unit) => (value * 31 + unit.charCodeAt(0)) >>> 0, 0);
}

module.exports.position = position;
