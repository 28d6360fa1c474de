// MD5, as RFC 1321 gives it. Browsers have other hashes, but not this one.
"use strict";
/* exported hashLabel */

const SHIFTS = [7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21];
const SINES = Int32Array.from({ length: 64 }, (_, i) => Math.abs(Math.sin(i + 1)) * 2 ** 32);
const UTF8 = new TextEncoder();

/**
 * The first four bytes of the label's MD5, read big-endian.
 * @param {string} label
 */
function hashLabel(label) {
  const bytes = UTF8.encode(label);
  // The bytes, a one bit, zeros, and the length in bits, in whole blocks of 16 words.
  const words = Array(Math.ceil((bytes.length + 9) / 64) * 16).fill(0);
  [...bytes, 0x80].forEach((byte, i) => (words[i >> 2] |= byte << (8 * (i % 4))));
  words[words.length - 2] = bytes.length * 8;

  let state = [0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476];
  for (let block = 0; block < words.length; block += 16) {
    state = processBlock(state, words.slice(block, block + 16));
  }
  // MD5 writes its words low byte first.
  return [0, 8, 16, 24].reduce((sum, shift) => sum * 256 + ((state[0] >>> shift) & 255), 0);
}

/**
 * Mixes one block into the state, in four rounds of 16 steps.
 * @param {number[]} state
 * @param {number[]} block
 */
function processBlock(state, block) {
  let [a, b, c, d] = state;
  for (let i = 0; i < 64; i++) {
    let sum = a + SINES[i];
    if (i < 16) sum += ((b & c) | (~b & d)) + block[i];
    else if (i < 32) sum += ((b & d) | (c & ~d)) + block[(5 * i + 1) % 16];
    else if (i < 48) sum += (b ^ c ^ d) + block[(3 * i + 5) % 16];
    else sum += (c ^ (b | ~d)) + block[(7 * i) % 16];
    const shift = SHIFTS[4 * (i >> 4) + (i % 4)];
    a = d;
    d = c;
    c = b;
    b = (b + ((sum << shift) | (sum >>> (32 - shift)))) | 0;
  }
  return [a, b, c, d].map((word, i) => (word + state[i]) | 0);
}
