//! The part of an input that says what to do with the rest.

/// Decisions drawn from the first bytes of an input. Once those are used up, each is 0.
pub struct Script<'a>(&'a [u8]);

impl<'a> Script<'a> {
    /// The size is fixed, so that a change to the script never moves the document.
    pub const SIZE: usize = 48;

    /// The script of an input, and the document that follows it.
    pub fn split(input: &'a [u8]) -> (Self, &'a [u8]) {
        let (script, document) = input.split_at(input.len().min(Self::SIZE));
        (Self(script), document)
    }

    pub fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    pub fn flag(&mut self) -> bool {
        self.byte() & 1 == 1
    }

    /// A number below `count`, or 0 if there is none.
    pub fn index(&mut self, count: usize) -> usize {
        let high = if count > 256 { self.byte() } else { 0 };
        usize::from(u16::from_be_bytes([high, self.byte()])) % count.max(1)
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.index(items.len())].clone()
    }

    /// One of `items`, unless there is none.
    pub fn choose<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items = Vec::from_iter(items);
        (!items.is_empty()).then(|| items.swap_remove(self.index(items.len())))
    }

    /// A small number, or one beside a power of two.
    pub fn number(&mut self) -> u64 {
        match self.byte() {
            small @ ..128 => small.into(),
            large => (1_u64 << (large % 64)).wrapping_mul(2).wrapping_sub((large / 64 % 2).into()),
        }
    }

    /// Up to 15 bytes of the script itself.
    pub fn literal(&mut self) -> &'a [u8] {
        let size = self.index(16).min(self.0.len());
        self.0.split_off(..size).unwrap_or_default()
    }

    /// A literal, repeated. That makes payloads of all sizes from a few bytes.
    pub fn bytes(&mut self) -> Vec<u8> {
        let count = self.pick(&[1, 2, 8, 16, 32, 64]);
        self.literal().repeat(count)
    }

    /// One of `usual`, or now and then any text.
    pub fn text(&mut self, usual: &[&str]) -> String {
        match self.index(8) {
            6 => String::from_utf8_lossy(self.literal()).into(),
            7 => String::from_utf8_lossy(&self.bytes()).into(),
            _ => self.pick(usual).into(),
        }
    }

    /// A copy of `bytes` in which a few are changed.
    pub fn damaged(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut copy = bytes.to_vec();
        for _ in 0..=self.index(3) {
            if let Some(byte) = copy.get_mut(self.index(bytes.len())) {
                *byte = byte.wrapping_add(self.byte());
            }
        }
        copy
    }
}
