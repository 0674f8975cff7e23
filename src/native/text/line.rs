//! One line of text, built without allocating.

/// More than the longest instruction takes.
const CAPACITY: usize = 1024;

pub struct Line {
    /// Spaces from `length` on.
    bytes: [u8; CAPACITY],
    length: usize,
}

impl Line {
    pub fn new() -> Self {
        Self { bytes: [b' '; CAPACITY], length: 0 }
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.length]
    }

    pub fn clear(&mut self) {
        self.bytes[..self.length].fill(b' ');
        self.length = 0;
    }

    pub fn length(&self) -> usize {
        self.length
    }

    #[inline]
    pub fn byte(&mut self, byte: u8) {
        self.bytes[self.length % CAPACITY] = byte;
        self.length += 1;
    }

    /// Words are a few letters long, for which a call to copy them costs more than a loop.
    #[inline]
    pub fn word(&mut self, word: &str) {
        for byte in word.bytes() {
            self.byte(byte);
        }
    }

    /// Leaves at least one space, and enough to reach `column`.
    #[inline]
    pub fn tab(&mut self, column: usize) {
        self.length = column.max(self.length + 1);
    }

    #[inline]
    pub fn decimal(&mut self, number: impl Into<u64>) {
        let number = number.into();
        if number < 10 {
            return self.byte(b'0' + number as u8);
        }
        let end = self.length + number.ilog10() as usize + 1;
        let mut rest = number;
        for digit in self.bytes[self.length..end].iter_mut().rev() {
            *digit = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        self.length = end;
    }

    pub fn signed(&mut self, number: i64) {
        if number < 0 {
            self.byte(b'-');
        }
        self.decimal(number.unsigned_abs());
    }

    /// `0x` and at least `fewest` digits.
    pub fn hex(&mut self, number: u64, fewest: u32) {
        self.word("0x");
        self.hex_digits(number, fewest);
    }

    pub fn hex_digits(&mut self, number: u64, fewest: u32) {
        let count = (u64::BITS - number.leading_zeros()).div_ceil(4).max(fewest);
        for place in (0..count).rev() {
            self.byte(b"0123456789ABCDEF"[(number >> (4 * place) & 0xf) as usize]);
        }
    }
}

impl std::fmt::Write for Line {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.word(text);
        Ok(())
    }
}
