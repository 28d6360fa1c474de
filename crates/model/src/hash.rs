//! Maps a label to a position.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use md5::{Digest, Md5};
use sha1::Sha1;

/// A position on the ring, big-endian. Narrow hashes are padded with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position(pub [u8; 20]);

impl Position {
    /// Returns the first 32 bits.
    pub fn to_u32(self) -> u32 {
        let [a, b, c, d, ..] = self.0;
        u32::from_be_bytes([a, b, c, d])
    }

    pub fn from_u32(value: u32) -> Self {
        let mut bytes = [0; 20];
        bytes[..4].copy_from_slice(&value.to_be_bytes());
        Position(bytes)
    }

    /// Returns the number in the first `width` bytes, modulo `divisor`.
    pub fn get_remainder(self, width: usize, divisor: usize) -> usize {
        let digits = self.0[..width].iter();
        digits.fold(0, |remainder, &byte| (remainder * 256 + usize::from(byte)) % divisor)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Algorithm {
    Md5,
    Sha1,
    /// `str::hash` into the standard library's `DefaultHasher`, big-endian. No stage uses it.
    DefaultHasher,
}

/// Which bytes of which digest make a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hash {
    pub algorithm: Algorithm,
    pub start: usize,
    pub width: usize,
    pub little_endian: bool,
}

impl Hash {
    /// The first four bytes of MD5, big-endian.
    pub const MD5: Hash =
        Hash { algorithm: Algorithm::Md5, start: 0, width: 4, little_endian: false };

    pub fn digest_length(self) -> usize {
        match self.algorithm {
            Algorithm::Md5 => 16,
            Algorithm::Sha1 => 20,
            Algorithm::DefaultHasher => 8,
        }
    }

    pub fn get_position(self, label: &str) -> Position {
        let range = self.start..self.start + self.width;
        let mut position = [0; 20];
        let bytes = &mut position[..self.width];
        match self.algorithm {
            Algorithm::Md5 => bytes.copy_from_slice(&Md5::digest(label)[range]),
            Algorithm::Sha1 => bytes.copy_from_slice(&Sha1::digest(label)[range]),
            Algorithm::DefaultHasher => {
                let digest = BuildHasherDefault::<DefaultHasher>::new().hash_one(label);
                bytes.copy_from_slice(&digest.to_be_bytes()[range]);
            }
        }
        if self.little_endian {
            bytes.reverse();
        }
        Position(position)
    }

    /// Returns `keys` with their positions, sorted by position.
    pub fn sort_keys(self, keys: Vec<String>) -> Vec<(Position, String)> {
        let mut pairs: Vec<_> =
            keys.into_iter().map(|key| (self.get_position(&key), key)).collect();
        pairs.sort_unstable();
        pairs
    }
}
