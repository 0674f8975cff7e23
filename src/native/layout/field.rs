//! Where a field's bits lie.

use crate::native::fault::FieldName;

/// A run of bits. None crosses the middle of an instruction.
#[derive(Clone, Copy, Debug)]
struct Run {
    mask: u32,
    is_in_upper_half: bool,
    /// Where it starts in its half of the instruction.
    start: u8,
    /// Where it starts in the field's value.
    place: u8,
}

impl Run {
    #[inline(always)]
    fn read(&self, words: &Words) -> u64 {
        let bits = words[usize::from(self.is_in_upper_half)] >> self.start;
        (bits & u64::from(self.mask)) << self.place
    }

    #[inline(always)]
    fn write(&self, value: u64, words: &mut Words) {
        let bits = value >> self.place & u64::from(self.mask);
        words[usize::from(self.is_in_upper_half)] |= bits << self.start;
    }
}

/// The bits of an instruction, low half first.
pub type Words = [u64; 2];

/// A number that lies in some runs of bits. A field that a layout lacks has none, and so holds only 0.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    runs: [Run; 9],
    count: u8,
    /// The bits that its value can have.
    pub capacity: u64,
    pub(in crate::native) name: FieldName,
}

impl Field {
    pub const ABSENT: Self = Self::new("", "");

    /// Reads a list such as `"48-56,47"`, which starts with the value's lowest bits. `@4` after a run
    /// says that it starts at bit 4 of the value, whose bits in between are zero.
    pub const fn new(name: &str, list: &str) -> Self {
        let runs = [Run { mask: 0, is_in_upper_half: false, start: 0, place: 0 }; 9];
        let mut field = Self { runs, count: 0, capacity: 0, name: FieldName::new(name) };
        let mut rest = list.as_bytes();
        let mut place = 0;
        while !rest.is_empty() {
            let start = take_number(&mut rest);
            let last = if take(&mut rest, b'-') { take_number(&mut rest) } else { start };
            if take(&mut rest, b'@') {
                place = take_number(&mut rest);
            }
            assert!(start / 64 == last / 64 && (rest.is_empty() || take(&mut rest, b',')));
            let mask = u32::MAX >> (31 - (last - start));
            field.runs[field.count as usize] =
                Run { mask, is_in_upper_half: start >= 64, start: start % 64, place };
            field.count += 1;
            field.capacity |= (mask as u64) << place;
            place += last - start + 1;
        }
        field
    }

    pub const fn exists(&self) -> bool {
        self.count > 0
    }

    /// The bits in its value.
    pub const fn width(&self) -> u32 {
        u64::BITS - self.capacity.leading_zeros()
    }

    /// The bits of an instruction that it takes.
    pub const fn mask(&self) -> u128 {
        self.spread(u64::MAX)
    }

    #[inline(always)]
    pub fn read(&self, words: &Words) -> u64 {
        let first = self.runs[0].read(words);
        if self.count > 1 { first | self.read_later_runs(words) } else { first }
    }

    /// Few fields have any, and the code for the others is much shorter without this loop.
    #[inline(never)]
    fn read_later_runs(&self, words: &Words) -> u64 {
        self.runs[1..usize::from(self.count)].iter().fold(0, |all, run| all | run.read(words))
    }

    /// Adds `value` to `words`, without what does not fit.
    #[inline(always)]
    pub fn write(&self, value: u64, words: &mut Words) {
        self.runs[0].write(value, words);
        if self.count > 1 {
            self.write_later_runs(value, words);
        }
    }

    #[inline(never)]
    fn write_later_runs(&self, value: u64, words: &mut Words) {
        for run in &self.runs[1..usize::from(self.count)] {
            run.write(value, words);
        }
    }

    /// An instruction that holds `value` here, and zeros elsewhere.
    pub const fn spread(&self, value: u64) -> u128 {
        let mut bits = 0;
        let mut index = 0;
        while index < self.count as usize {
            let run = &self.runs[index];
            let start = run.start + 64 * run.is_in_upper_half as u8;
            bits |= ((value >> run.place & run.mask as u64) as u128) << start;
            index += 1;
        }
        bits
    }
}

pub const fn words(bits: u128) -> Words {
    [bits as u64, (bits >> 64) as u64]
}

pub const fn join(words: Words) -> u128 {
    (words[1] as u128) << 64 | words[0] as u128
}

const fn take(rest: &mut &[u8], wanted: u8) -> bool {
    match rest.split_first() {
        Some((&first, others)) if first == wanted => {
            *rest = others;
            true
        }
        _ => false,
    }
}

const fn take_number(rest: &mut &[u8]) -> u8 {
    let mut number = 0;
    while let [digit @ b'0'..=b'9', others @ ..] = *rest {
        number = 10 * number + (*digit - b'0');
        *rest = others;
    }
    number
}

/// Declares a struct of fields.
macro_rules! fields {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: Field,)*
        }

        impl $name {
            const NONE: Self = Self { $($field: Field::new(stringify!($field), ""),)* };
        }
    };
}

/// Makes an array of such structs from a table with a row for each field and a column for each
/// layout. A field with no row is as in the base.
macro_rules! columns {
    ($name:ident; $($field:ident $($cell:literal)*;)*) => {
        columns!($name from $name::NONE; $($field $($cell)*;)*)
    };
    ($name:ident from $base:expr; $($field:ident $($cell:literal)*;)*) => {{
        let mut columns = [const { $base }; [$([$($cell),*]),*][0].len()];
        let mut column = 0;
        while column < columns.len() {
            $(columns[column].$field = Field::new(stringify!($field), [$($cell),*][column]);)*
            column += 1;
        }
        columns
    }};
}

pub(super) use {columns, fields};
